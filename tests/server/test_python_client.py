import asyncio
import subprocess
import sys

import pytest
import soundfile
from websockets.asyncio.server import serve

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


@pytest.mark.parametrize("news", ['{"type":"applause","attempt":1}', '{"type":"pitch"}', "<html>"])
async def test_an_unknown_event_is_passed_over_and_a_broken_one_is_raised(news):
    async def later_server(socket):
        await socket.recv()
        await socket.send(news)
        await socket.send('{"type":"result","attempt":1,"syllables":[],"voice":null,"new":1}')
        await socket.wait_closed()
        closed.set()

    closed = asyncio.Event()
    async with serve(later_server, "127.0.0.1", 0) as server:
        address = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with connect(address) as client, asyncio.timeout(PATIENCE_S):
            if "applause" in news:
                assert (await client.check(b"", sample_rate=16000)).syllables == []
            else:
                with pytest.raises(ServerError, match="cannot be read"):
                    await client.check(b"", sample_rate=16000)
                await closed.wait()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_this_computer_is_not_reached_through_a_proxy(server, monkeypatch, host):
    asked = []
    async with await asyncio.start_server(
        lambda _, w: asked.append(w.close()), "127.0.0.1"
    ) as proxy:
        for name in "http_proxy", "https_proxy":
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        async with connect(f"ws://{host}:{server.port}") as client:
            assert len(await client.read("好")) == 1
    assert asked == []
