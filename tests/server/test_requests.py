import base64
import io

import pytest
import soundfile

from sisheng.audio.samples import as_pcm
from tests.server.process import Server
from tests.server.talk import (
    PROMPT,
    attempt,
    column,
    connect,
    eventually,
    pcm,
    receive,
    send,
    start,
    until,
)


def sound(answer):
    return soundfile.read(io.BytesIO(base64.b64decode(answer["wav"])), dtype="float32")


async def ask(socket, kind, **fields):
    await send(socket, kind, id=7, **fields)
    answer = await receive(socket)
    assert answer["id"] == 7
    return answer


@pytest.mark.parametrize("repeats", [1, 500])
async def test_a_prompt_is_read_without_an_attempt(socket, repeats):
    reading = await ask(socket, "read", prompt="你好。" * repeats)
    assert (reading["type"], reading["attempt"]) == ("reading", 0)
    assert column(reading, "marked") == ["nǐ", "hǎo"] * repeats
    assert column(reading, "spoken") == [2, 3] * repeats


async def test_a_melody_is_in_the_range_of_the_voice(socket):
    low, high = ({"mean_st": st, "spread_st": 3, "seconds": 30} for st in (82, 94))
    slow = await ask(socket, "melody", prompt=PROMPT, voice=low, speed=0.5)
    quick = await ask(socket, "melody", prompt=PROMPT, voice=high)
    samples, rate = sound(quick)
    assert len(quick["spans"]) == 4
    assert quick["spans"][-1][1] <= len(samples) / rate < len(sound(slow)[0]) / rate
    top_hz = [max(filter(None, answer["hz"])) for answer in (slow, quick)]
    assert top_hz[1] / top_hz[0] == pytest.approx(2, rel=0.1)


async def test_a_correction_is_heard_as_the_right_tones(socket):
    await attempt(socket, pcm("qu4 nian4 mai3 che1"), 333, prompt=PROMPT, keep_audio=True)
    correction = await ask(socket, "correct")
    assert correction["changed"] == [False, True, False, False]
    samples, rate = sound(correction)
    *_, result = await attempt(socket, as_pcm(samples), prompt=PROMPT, sample_rate=rate)
    assert column(result, "tone") == [4, 2, 3, 1]


async def test_a_correction_asked_just_before_the_next_start_still_comes(socket):
    await attempt(socket, pcm("ma1"), prompt="妈", keep_audio=True)
    await send(socket, "correct", id="a", tones=[4])
    await start(socket)
    assert (await until(socket, "correction"))[-1]["changed"] == [True]


async def test_audio_is_kept_only_when_asked_and_only_until_the_next_start(socket):
    assert (await ask(socket, "correct"))["code"] == "no_audio"
    await attempt(socket, pcm("ma1"), prompt="妈")
    assert "keep_audio" in (await ask(socket, "correct"))["message"]
    await attempt(socket, bytes(7 * 2**20), 2**20, sample_rate=192000, keep_audio=True)
    assert "too long" in (await ask(socket, "correct"))["message"]
    await attempt(socket, pcm("ma1"), prompt="妈", keep_audio=True)
    assert (await ask(socket, "correct", tones=[1, 2]))["code"] == "bad_input"
    await start(socket)
    await until(socket, "ready")
    assert (await ask(socket, "correct"))["code"] == "no_audio"


@pytest.mark.parametrize(
    ("kind", "fields", "code"),
    [
        ("read", {"prompt": "hello there"}, "bad_prompt"),
        ("read", {}, "bad_message"),
        ("melody", {"prompt": "好" * 201}, "bad_prompt"),
        ("melody", {"prompt": "好", "speed": 0}, "bad_input"),
        ("correct", {"tones": [6]}, "bad_message"),
        ("sing", {}, "bad_message"),
    ],
)
async def test_an_error_repeats_the_id(socket, kind, fields, code):
    assert (await ask(socket, kind, **fields))["code"] == code


async def test_many_requests_at_once_are_all_answered(socket):
    for number in range(20):
        await send(socket, "melody", id=number, prompt="好")
    assert [(await receive(socket))["id"] for _ in range(20)] == list(range(20))


def helpers(server):
    return [process for process in server.family() if process.nice() > server.family()[0].nice()]


async def test_a_stuck_helper_holds_up_no_attempt_and_a_dead_one_is_replaced(server, socket):
    await ask(socket, "melody", prompt="好")
    stuck = helpers(server)
    for helper in stuck:
        helper.suspend()
    try:
        await send(socket, "melody", id=1, prompt="好")
        events = await attempt(socket, pcm(), prompt=PROMPT)
    finally:
        for helper in stuck:
            helper.resume()
    assert column(events[-1], "verdict") == ["correct"] * 4
    assert (await receive(socket))["type"] == "melody"
    for helper in stuck:
        helper.kill()
    await eventually(lambda: not any(helper.is_running() for helper in stuck))
    assert (await ask(socket, "melody", prompt="好"))["type"] == "melody"


async def test_a_long_correction_holds_up_no_long_prompt_and_no_short_correction():
    with Server() as server:
        async with connect(server) as slow, connect(server) as quick:
            await attempt(slow, pcm("ma1"), prompt="妈", keep_audio=True)
            await ask(slow, "correct")
            await attempt(slow, pcm() * 5, 2**20, prompt=f"{PROMPT}。" * 5, keep_audio=True)
            before = helpers(server)
            await ask(slow, "correct")
            (busy,) = set(helpers(server)) - set(before)
            busy.suspend()
            await send(slow, "correct")
            await attempt(quick, pcm(), prompt=PROMPT * 17, keep_audio=True)
            assert (await ask(quick, "correct"))["type"] == "correction"
            busy.resume()
            assert (await receive(slow))["type"] == "correction"
