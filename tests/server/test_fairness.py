"""The service runs on the tests' own loop here, so that delay can be counted in rounds of work."""

import asyncio
import gc
import os
import re
import socket as sockets
import threading
from contextlib import AsyncExitStack
from types import SimpleNamespace

import psutil
import pytest
import uvicorn
from websockets.frames import Frame, Opcode

from sisheng.cli.hosting import pacing
from sisheng.cli.hosting.worker import configure
from sisheng.pipeline.session import Session
from sisheng.pipeline.settling import Settler
from sisheng.server import create_app, hearings, outbox, scheduler, service
from sisheng.server.conversation import Conversation
from sisheng.server.settings import Settings
from tests.server.talk import (
    PROMPT,
    attempt,
    column,
    connect,
    eventually,
    kinds,
    pcm,
    receive,
    send,
    start,
    until,
)


@pytest.fixture
async def local(monkeypatch, request):
    batches, step = [], Session.step
    watched = staticmethod(lambda sessions: batches.append(len(sessions)) or step(sessions))
    monkeypatch.setattr(Session, "step", watched)
    listener = sockets.create_server(("127.0.0.1", 0))
    # Accepted sockets inherit these, so the kernel does not hide megabytes of back-pressure.
    listener.setsockopt(sockets.SOL_SOCKET, sockets.SO_SNDBUF, 2**14)
    listener.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 2**17)
    port = listener.getsockname()[1]
    app = create_app(getattr(request, "param", None))
    ours = app.state.service
    await ours.loading
    server = uvicorn.Server(configure(app, Settings(), lifespan="off"))
    running = asyncio.create_task(server.serve([listener]))
    url = f"ws://127.0.0.1:{port}/v1/stream"
    yield SimpleNamespace(stream_url=url, port=port, batches=batches, metrics=ours.metrics)
    await ours.stop(0)
    server.should_exit = True
    await running
    for helper in ours.helpers:
        helper.stop(wait=True)


def frame(opcode, data):
    return Frame(opcode, data).serialize(mask=True)


async def deaf(local, stack, **fields):
    """A client in mid-attempt that reads nothing, and vanishes at the end."""
    sock = sockets.socket()
    sock.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 2**12)
    sock.connect(("127.0.0.1", local.port))
    socket = await connect(local, sock=sock, ping_interval=None, max_queue=None)
    stack.callback(socket.transport.abort)
    await start(socket, **fields)
    await receive(socket)
    socket.transport.pause_reading()
    return socket


async def test_waiting_streams_are_stepped_as_one_batch(local):
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(connect(local)) for _ in range(12)]
        for client in clients:
            await start(client)
            await receive(client)
        await asyncio.sleep(0.1)
        local.batches.clear()
        for client in clients:
            client.transport.write(frame(Opcode.BINARY, bytes(3200)))
        for client in clients:
            await until(client, "pitch")
    assert local.batches == [12]


def work_done(local):
    """The rounds so far, and the seconds of audio in them."""
    rounds = re.search(r"round_seconds_count (\d+)", local.metrics.text())[1]
    return int(rounds), local.metrics.own("audio_seconds_total")


FLOODS = {
    "audio": (Opcode.BINARY, bytes(2**16)),
    "single bytes": (Opcode.BINARY, b"\0"),
    "pings": (Opcode.PING, b"?"),
    "bad json": (Opcode.TEXT, b"{"),
    "starts": (Opcode.TEXT, b'{"type":"start","sample_rate":16000,"prompt":"ma1"}'),
}


@pytest.mark.parametrize("kind", FLOODS)
async def test_a_live_speaker_waits_no_turn_behind_floods(local, kind):
    unit = frame(*FLOODS[kind])
    flood = unit * (2**23 // len(unit))
    audio = pcm("qu4")
    async with AsyncExitStack() as stack:
        flooders = [await deaf(local, stack) for _ in range(8)]
        speaker = await stack.enter_async_context(connect(local))
        await start(speaker, prompt="去")
        await receive(speaker)
        for flooder in flooders:
            flooder.transport.write(flood)
        for at in range(0, 12 * 3200, 3200):
            await asyncio.sleep(0.1)
            rounds, audio_s = work_done(local)
            await speaker.send(audio[at : at + 3200])
            await until(speaker, "pitch")
            # One round may be under way, and the answer takes the shared loop a few more to read.
            assert work_done(local)[0] - rounds <= 6
            assert work_done(local)[1] - audio_s < 10
        await send(speaker, "end")
        assert column((await until(speaker, "result"))[-1], "verdict") == ["correct"]
        # The floods wait at their senders, and not in the server's memory.
        assert all(flooder.transport.get_write_buffer_size() > 0 for flooder in flooders)


async def test_clients_ahead_of_real_time_share_the_spare_slice_evenly(local, monkeypatch):
    # Nothing is spared until all four recordings have arrived, or the first would have a lead.
    spare_s, arrived = scheduler.SPARE_S, asyncio.Barrier(4)
    monkeypatch.setattr(scheduler, "SPARE_S", 0)

    async def upload():
        async with connect(local, max_queue=None) as client:
            await start(client)
            await client.send(bytes(30 * 32000))
            await send(client, "end")
            await until(client, "pitch")
            await arrived.wait()
            monkeypatch.setattr(scheduler, "SPARE_S", spare_s)
            await until(client, "result")
            return local.metrics.own("audio_seconds_total")

    done_at_s = await asyncio.gather(*(upload() for _ in range(4)))
    assert min(done_at_s) > 4 * 30 - 20 * scheduler.SPARE_S


async def test_a_slow_reader_loses_pitch_but_no_verdict(local, monkeypatch):
    monkeypatch.setattr(outbox, "LAGGING_BYTES", 2**10)
    monkeypatch.setattr(outbox, "STALLED_BYTES", 2**13)
    audio = pcm(tail=0.3) * 60
    async with AsyncExitStack() as stack:
        slow = await deaf(local, stack, prompt=f"{PROMPT}。" * 60)
        for at in range(0, len(audio), 2**16):
            slow.transport.write(frame(Opcode.BINARY, audio[at : at + 2**16]))
        await eventually(lambda: local.metrics.own("pitch_dropped_total") > 0)
        async with connect(local) as other:
            for _ in range(3):  # long enough for the slow one's audio too, if it were still heard
                await attempt(other, bytes(len(audio) // 2), 2**20)
        assert local.metrics.own("audio_seconds_total") < 2.4 * len(audio) / 32000
        slow.transport.resume_reading()
        await send(slow, "end")
        *events, result = await until(slow, "result")
    assert [event for event in events if event.get("final")] == result["syllables"]
    assert len(result["syllables"]) == 240
    assert result["seconds"] == pytest.approx(len(audio) / 32000, abs=0.01)


async def test_a_finished_attempt_is_freed_without_the_collector(local):
    def sessions():
        return sum(type(each) is Session for each in gc.get_objects())

    gc.collect()
    before = sessions()
    gc.disable()
    try:
        async with connect(local) as socket:
            for _ in range(5):
                await attempt(socket, pcm(), prompt=PROMPT)
            assert sessions() <= before + 1
    finally:
        gc.enable()


async def test_clients_that_vanish_leave_nothing_behind(local):
    def count():
        gc.collect()
        return sum(
            type(thing) in (Conversation, Session, pacing.PacedWebSocket)
            for thing in gc.get_objects()
        )

    before = count()
    for stage in range(30):
        socket = await connect(local)
        if stage % 3:
            await start(socket, prompt=PROMPT)
            await socket.send(bytes(64000))
        if stage % 3 == 2:
            await until(socket, "pitch")
        socket.transport.abort()
    await eventually(lambda: local.metrics.own("sockets") == 0)
    assert local.metrics.own("attempts") == local.metrics.own("connections") == 0
    await eventually(lambda: count() <= before)


async def test_a_fault_in_one_stream_closes_that_one_alone(local, caplog, monkeypatch):
    follow = Settler.follow

    def fail_without_a_prompt(settler, *arguments):
        if not settler._expected:
            raise ZeroDivisionError("private detail")
        return follow(settler, *arguments)

    monkeypatch.setattr(Settler, "follow", fail_without_a_prompt)
    async with connect(local) as unlucky, connect(local) as other:
        for socket, prompt in (unlucky, None), (other, PROMPT):
            await start(socket, prompt=prompt)
            await receive(socket)
        for socket in unlucky, other:
            socket.transport.write(frame(Opcode.BINARY, bytes(3200)))
        *_, error = await until(unlucky, "error")
        await unlucky.wait_closed()
        await other.send(pcm())
        await send(other, "end")
        assert column((await until(other, "result"))[-1], "verdict") == ["correct"] * 4
    assert 2 in local.batches
    assert (error["code"], unlucky.close_code) == ("internal", 1011)
    assert "private" not in error["message"]
    assert "private" in caplog.text


async def test_a_helper_starts_when_needed_and_ends_without_clients(local, monkeypatch):
    def helpers():
        children = psutil.Process().children()
        return [p for p in children if p.status() != "zombie" and p.nice() > 0]

    monkeypatch.setattr(service, "LINGER_S", 0.1)
    async with connect(local) as socket:
        assert helpers() == []
        await send(socket, "read", prompt="好" * 100)
        await until(socket, "reading")
        async with connect(local):
            pass
        await asyncio.sleep(0.3)
        assert [os.getsid(helper.pid) for helper in helpers()] == [os.getsid(0)]
    await eventually(lambda: not helpers())


async def test_a_request_that_never_ends_is_dropped_and_a_stream_is_not(local, monkeypatch):
    monkeypatch.setattr(pacing, "REQUEST_S", 0.5)
    async with connect(local) as socket:
        reader, writer = await asyncio.open_connection("127.0.0.1", local.port)
        writer.write(b"GET / HTTP/1.1\r\nHost: 127")
        assert await asyncio.wait_for(reader.read(), 30) == b""
        writer.close()
        assert kinds(await attempt(socket, b""))[-1] == "result"


async def test_a_busy_second_hearing_holds_up_no_live_verdict(local, monkeypatch):
    """A recording that is sent at once has as long as it would take to say."""
    monkeypatch.setattr(hearings, "PATIENCE_S", 0)
    monkeypatch.setattr(hearings, "FULL_S", 0)
    free = threading.Event()
    hearings.THREAD.submit(free.wait, 60)
    async with connect(local) as socket:
        await start(socket, prompt=PROMPT)
        await socket.send(pcm("qu4 nian2", gap=0.5, lead=8) + pcm("mai3 che1"))
        live = []
        while not any(event["index"] == 3 for event in live):
            live.append((await until(socket, "syllable"))[-1])
        assert not any(event["final"] for event in live)
        await send(socket, "end")
        await asyncio.sleep(0.1)
        free.set()
        *events, result = await until(socket, "result")
    assert [event for event in events if event.get("final")] == result["syllables"]
    assert column(result, "verdict") == ["correct"] * 4
    assert local.metrics.own("second_hearings_skipped_total") == 0


async def test_a_live_speaker_waits_for_the_thread_no_longer_than_its_patience(local, monkeypatch):
    monkeypatch.setattr(hearings, "PATIENCE_S", -60)  # so the recording counts as spoken live
    monkeypatch.setattr(hearings, "FULL_S", 0)
    free, words = threading.Event(), "qu4 nian2 mai3 che1 qu4 nian2"
    busy = hearings.THREAD.submit(free.wait, 30)
    try:
        async with connect(local) as socket:
            *events, result = await attempt(socket, pcm(words, gap=0.5), prompt=words)
        assert not busy.done()
    finally:
        free.set()
    assert column(result, "verdict") == ["correct"] * 6
    assert [event for event in events if event.get("final")] == result["syllables"]
    assert local.metrics.own("second_hearings_skipped_total") >= 4


async def test_on_a_full_core_a_result_does_not_wait_for_others_hearings(local, monkeypatch):
    free = threading.Event()
    monkeypatch.setattr(hearings, "PATIENCE_S", 60)  # so the recording counts as spoken live
    monkeypatch.setattr(hearings.Hearings, "_full_until", float("inf"))
    monkeypatch.setattr(hearings.Hearings, "_newest", hearings.THREAD.submit(free.wait, 60))
    try:
        async with connect(local) as socket:
            result = (await attempt(socket, pcm("qu4 nian2 mai3 che1"), prompt=PROMPT))[-1]
    finally:
        free.set()
    assert column(result, "verdict") == ["correct"] * 4
    assert local.metrics.own("second_hearings_skipped_total") >= 1
