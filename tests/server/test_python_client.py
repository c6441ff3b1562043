import asyncio
import subprocess
import sys

import pytest
import soundfile

from sisheng.client import ServerError, connect
from sisheng.errors import DeviceError
from sisheng.events import Pitch, Ready, Result, Syllable
from tests.recordings import say
from tests.server.process import Server
from tests.server.talk import PATIENCE_S, PROMPT, ROOT, SAID, pcm


@pytest.fixture
async def client(server):
    async with connect(server.url) as connected:
        yield connected


def test_the_example_runs(server, tmp_path):
    soundfile.write(tmp_path / "said.wav", say("qu4 nian2 mai4 che1", 44100), 44100)
    example = [sys.executable, ROOT / "examples/feedback.py"]
    output = subprocess.check_output([*example, server.url, tmp_path / "said.wav", PROMPT])
    assert output.decode() == "0 4 correct\n1 2 correct\n2 4 wrong\n3 1 correct\n"


def test_the_client_loads_no_models():
    code = "import sys, sisheng.client; print({'numba', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


async def test_events_arrive_while_the_audio_is_still_coming(client):
    heard, first, second = asyncio.Event(), say("qu4"), say("nian2", tail=3)

    async def microphone():
        yield first
        await asyncio.wait_for(heard.wait(), PATIENCE_S)
        yield second
        await asyncio.wait_for(asyncio.Future(), PATIENCE_S)

    events = []
    async for event in client.stream(microphone(), sample_rate=16000, prompt="去年", auto_end=True):
        events.append(event)
        if isinstance(event, Syllable):
            heard.set()
    assert {type(event) for event in events} == {Ready, Pitch, Syllable, Result}
    assert [syllable.verdict for syllable in events[-1].syllables] == ["correct"] * 2


async def test_a_failing_microphone_raises_and_gives_no_result(client):
    samples = say("qu4")

    def microphone():
        yield samples
        raise DeviceError("The microphone is gone.")

    with pytest.raises(DeviceError):
        await client.check(microphone(), sample_rate=16000, prompt=PROMPT)
    result = await client.check(say(SAID), sample_rate=16000, prompt=PROMPT)
    assert (result.attempt, [syllable.tone for syllable in result.syllables]) == (2, [4, 2, 3, 1])


async def test_requests_and_refusals(client):
    with pytest.raises(ServerError) as refused:
        await client.check(pcm(), sample_rate=16000, prompt="hello there")
    assert refused.value.code == "bad_prompt"
    await client.check(pcm("ma4"), sample_rate=16000, prompt="马", keep_audio=True)
    reading, melody, correction = await asyncio.gather(
        client.read("马"), client.melody("马"), client.correct()
    )
    assert reading[0].traditional == "馬"
    assert melody.wav[:4] == correction.wav[:4] == b"RIFF"
    assert correction.changed == [True]


async def test_the_cause_of_a_close_is_raised():
    with Server("--max-attempt-seconds", 1) as server:
        async with connect(server.stream_url) as client:
            assert (await client.check(pcm(), sample_rate=16000)).seconds == 1
            with pytest.raises(ServerError, match="1 seconds at most"):
                await client.read("好")
    with pytest.raises(ServerError, match="Cannot connect"):
        async with connect(server.url):
            pass
