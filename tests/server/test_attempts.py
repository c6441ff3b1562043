import asyncio

import numpy as np
import pytest

from tests.recordings import say
from tests.server.process import Server
from tests.server.talk import (
    PROMPT,
    SAID,
    attempt,
    column,
    connect,
    kinds,
    nothing_more,
    pcm,
    receive,
    send,
    start,
    until,
)


@pytest.mark.parametrize("rate", [16000, 44100])
async def test_a_real_recording_gets_the_right_verdicts(socket, rate):
    events = await attempt(socket, pcm(rate=rate), prompt=PROMPT, sample_rate=rate)
    assert column(events[-1], "tone") == [4, 2, 3, 1]
    assert column(events[-1], "verdict") == ["correct"] * 4


async def test_a_wrong_tone_is_caught_with_a_hint(socket):
    *_, result = await attempt(socket, pcm("qu4 nian2 mai4 che1"), prompt=PROMPT)
    assert column(result, "verdict") == ["correct", "correct", "wrong", "correct"]
    assert result["syllables"][2]["tone"] == 4
    assert result["syllables"][2]["hint"].keys() == {"code", "text"}


async def test_events_come_in_the_documented_order(socket):
    ready, *middle, result = await attempt(socket, pcm(), prompt=PROMPT)
    assert ready["type"] == "ready"
    assert column(ready, "pinyin") == ["qu", "nian", "mai", "che"]
    assert set(kinds(middle)) == {"pitch", "syllable"}
    assert {event["attempt"] for event in [ready, *middle, result]} == {1}
    assert [event for event in middle if event.get("final")] == result["syllables"]
    frames = 0
    for event in middle:
        if event["type"] == "pitch":
            assert event["start"] == pytest.approx(frames * event["step"])
            frames += len(event["hz"])
    assert frames == pytest.approx(result["seconds"] * 100, abs=2)


async def test_verdicts_come_before_the_audio_ends(socket):
    await start(socket, prompt=PROMPT)
    assert (await receive(socket))["type"] == "ready"
    await socket.send(pcm("qu4"))
    assert (await until(socket, "syllable"))[-1]["verdict"] == "correct"


@pytest.mark.parametrize("chunk_bytes", [33, 641, 10**6])
async def test_any_chunks_give_what_the_python_api_gives(engine, socket, chunk_bytes):
    session = engine.session(prompt=PROMPT)
    expected = (session.feed(say(SAID)) + session.finish())[-1].to_dict()
    *_, result = await attempt(socket, pcm(), chunk_bytes, prompt=PROMPT)
    for field in ("tone", "verdict", "start", "end"):
        assert column(result, field) == column(expected, field)


async def test_a_message_may_come_in_fragments(socket):
    await socket.send(['{"type":"start",', '"sample_rate":16000.0,"prompt":"去年', '买车"}'])
    audio = pcm()
    await socket.send([audio[:1001], b"", audio[1001:]])
    await send(socket, "end")
    assert column((await until(socket, "result"))[-1], "tone") == [4, 2, 3, 1]


async def test_free_speech_has_tones_and_no_verdicts(socket):
    ready, *_, result = await attempt(socket, pcm())
    assert ready["syllables"] == []
    assert column(result, "index") == [0, 1, 2, 3]
    assert column(result, "verdict") == [None] * 4


async def test_a_start_in_mid_attempt_finishes_the_one_before(socket):
    await start(socket, prompt=PROMPT)
    await socket.send(pcm() + b"\x01")  # an odd byte must not shift the next attempt's samples
    first = await attempt(socket, pcm("ma3"), prompt="马")
    second = await until(socket, "result")
    assert column(first[-1], "verdict") == ["correct"] * 4
    assert column(second[-1], "verdict") == ["correct"]
    assert {event["attempt"] for event in first} == {1}
    assert {event["attempt"] for event in second} == {2}
    assert kinds(first + second).count("ready") == 2


async def test_auto_end_gives_one_result_and_what_trails_is_ignored(socket):
    await start(socket, prompt=PROMPT, auto_end=True)
    await socket.send(pcm(tail=3))
    assert column((await until(socket, "result"))[-1], "verdict") == ["correct"] * 4
    await socket.send(pcm())
    await send(socket, "end")
    await send(socket, "end")
    assert await nothing_more(socket)


async def test_an_attempt_without_audio_misses_every_syllable(socket):
    events = await attempt(socket, b"", prompt="你好")
    assert kinds(events).count("ready") == 1
    assert column(events[-1], "verdict") == ["missed", "missed"]


async def test_audio_or_end_before_any_start_is_an_error(socket):
    await socket.send(bytes(640))
    await send(socket, "end")
    for _ in range(2):
        error = await receive(socket)
        assert (error["type"], error["code"], error["attempt"]) == ("error", "no_attempt", 0)
    assert (await attempt(socket, b""))[-1]["attempt"] == 1


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"prompt": "hello there"}, "bad_prompt"),
        ({"prompt": "好" * 2001}, "bad_prompt"),
        ({"prompt": "\ud83d"}, "bad_message"),
        ({"sample_rate": "fast"}, "bad_message"),
        ({"strictness": float("nan")}, "bad_message"),
        ({"voice": {"mean_st": 1e9, "spread_st": 1, "seconds": 1}}, "bad_message"),
    ],
)
async def test_a_refused_start_is_numbered_and_leaves_the_connection_open(socket, fields, code):
    await start(socket, **fields)
    await socket.send(pcm("ma1"))
    await send(socket, "end")
    error, ready, *_ = await attempt(socket, b"")
    assert (error["type"], error["code"], error["attempt"]) == ("error", code, 1)
    assert (ready["type"], ready["attempt"]) == ("ready", 2)


async def test_a_bad_message_does_not_disturb_the_attempt(socket):
    audio = pcm()
    await start(socket, prompt=PROMPT)
    await socket.send(audio[:20000])
    for text in ["{", "[]", '{"type":"dance"}', "[" * 10**5]:
        await socket.send(text)
    await socket.send(audio[20000:])
    await send(socket, "end")
    events = await until(socket, "result")
    assert [event["code"] for event in events if "code" in event] == ["bad_message"] * 4
    assert column(events[-1], "verdict") == ["correct"] * 4


async def test_the_voice_carries_over_within_a_connection_only(server, socket):
    async def learned_s(connection, **fields):
        return (await attempt(connection, pcm(), **fields))[-1]["voice"]["seconds"]

    first_s = await learned_s(socket)
    assert await learned_s(socket) > first_s
    assert await learned_s(socket, voice=None) == first_s
    async with connect(server) as other:
        assert await learned_s(other) == first_s
        assert await learned_s(other, voice={"mean_st": 84, "spread_st": 3, "seconds": 9}) > 9


async def test_streams_in_one_batch_keep_their_own_answers(server):
    async def speak(tone):
        async with connect(server) as socket:
            *_, result = await attempt(socket, pcm(f"qu4 ma{tone}"), prompt="qu4 ma1")
            return result["syllables"][1]["tone"]

    tones = [1, 2, 3, 4] * 5
    assert await asyncio.gather(*map(speak, tones)) == tones


async def test_a_second_hearing_gives_what_it_gives_in_python(engine):
    audio = pcm("qu4 nian2", gap=0.5) + pcm("mai4 che1")
    session = engine.session(prompt=PROMPT)
    expected = (session.feed(np.frombuffer(audio, "<i2")) + session.finish())[-1].to_dict()
    with Server() as server:
        async with connect(server) as socket:
            *events, result = await attempt(socket, audio, prompt=PROMPT)
        assert (server.stop(), server.log) == (0, "")
    assert [event for event in events if event.get("final")] == result["syllables"]
    assert column(result, "verdict") == ["correct", "correct", "wrong", "correct"]
    assert np.allclose(*(column(each, "probabilities") for each in (result, expected)), atol=1e-4)
