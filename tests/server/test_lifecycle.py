import asyncio
import os
import signal
import subprocess
import sys
from contextlib import AsyncExitStack

import numpy as np
import psutil
import pytest

from tests.server.process import Server
from tests.server.talk import (
    PATIENCE_S,
    PROMPT,
    attempt,
    column,
    connect,
    eventually,
    get,
    kinds,
    metric,
    pcm,
    send,
    start,
    until,
    until_closed,
)

SERVE = [sys.executable, "-m", "sisheng", "serve"]


def refuses(server):
    try:
        return get(server, "/healthz").status == 503
    except OSError:
        return True


def all_gone(processes):
    try:
        return all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in processes)
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--port BUSY", "already in use"),
        ("--port BUSY --workers 2", "already in use"),
        ("--allow-origin school.example", "https://"),
        ("--allow-origin *", "one site"),
        ("--tls-cert missing.pem", "missing.pem"),
        ("--tls-key missing.pem", "--tls-cert"),
        ("--clips missing", "folder"),
        ("--token 密码", "ASCII"),
        ("--models missing", "missing"),
        ("--models missing --workers 2", "missing"),
    ],
)
def test_a_failed_start_is_one_sentence(server, options, cause):
    options = options.replace("BUSY", str(server.port)).split()
    command = [*SERVE, "--no-open", "--port", "0", *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)
    assert (done.returncode, done.stdout) == (1, "")
    (sentence,) = done.stderr.splitlines()
    assert cause in sentence


async def test_the_browser_is_opened_with_the_token_from_the_environment(tmp_path):
    opened = tmp_path / "opened"
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o755)
    environment = {**os.environ, "BROWSER": str(browser), "SISHENG_TOKEN": "a/b"}
    process = await asyncio.create_subprocess_exec(
        *SERVE, "--port", "0", env=environment, stdout=subprocess.PIPE
    )
    try:
        url = (await process.stdout.readline()).decode().split()[-1].partition("#")[0]
        await eventually(lambda: opened.exists() and opened.read_text())
        assert opened.read_text() == f"{url}#token=a%2Fb\n"
    finally:
        process.kill()
        await process.wait()


@pytest.mark.parametrize("workers", [1, 2])
async def test_sigterm_lets_a_running_attempt_finish(workers):
    audio = pcm()
    with Server("--workers", workers, process_group=0) as server:
        async with connect(server) as speaking, connect(server) as waiting:
            await start(speaking, prompt=PROMPT, keep_audio=True)
            await speaking.send(audio[:30000])
            await until(speaking, "pitch")
            family = server.family()
            os.killpg(server.process.pid, signal.SIGTERM)  # as a service manager does
            assert [error["code"] for error in await until_closed(waiting)] == ["shutting_down"]
            await eventually(lambda: refuses(server))
            await speaking.send(audio[30000:])
            await send(speaking, "end")
            *_, result, error = await until_closed(speaking)
        assert column(result, "verdict") == ["correct"] * 4
        assert (error["code"], speaking.close_code) == ("shutting_down", 1001)
        assert (server.process.wait(PATIENCE_S), server.log) == (0, "")
        await eventually(lambda: all_gone(family))


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("number", "grace_s"), [(signal.SIGTERM, 0.2), (signal.SIGINT, 1000)])
async def test_ctrl_c_or_the_end_of_the_grace_gives_the_result_so_far(number, grace_s, workers):
    with Server("--grace-seconds", grace_s, "--workers", workers) as server:
        async with connect(server) as socket:
            await start(socket, prompt=PROMPT)
            await socket.send(pcm("qu4"))
            await until(socket, "syllable")
            server.process.send_signal(number)
            events = await until_closed(socket)
        assert kinds(events)[-2:] == ["result", "error"]
        assert column(events[-2], "verdict") == ["correct", "missed", "missed", "missed"]
        assert (server.process.wait(PATIENCE_S), server.log) == (0, "")


async def test_workers_share_the_clients_and_a_dead_one_is_replaced():
    with Server("--workers", 2) as server:
        async with AsyncExitStack() as stack:
            sockets = [await stack.enter_async_context(connect(server)) for _ in range(20)]
            assert sum(metric(server, "connections")) == 20
            assert min(metric(server, "connections")) > 0
            victim = next(p for p in server.family()[1:] if len(p.net_connections("tcp")) > 1)
            victim.suspend()
            await asyncio.sleep(1)  # so that it dies with a health check unanswered
            victim.kill()
            await eventually(lambda: sum(metric(server, "restarts_total")) == 1)
            alive = [socket for socket in sockets if socket.close_code is None]
            assert 0 < len(alive) == sum(metric(server, "connections")) < 20
            *_, result = await attempt(alive[0], pcm(), prompt=PROMPT)
            assert column(result, "tone") == [4, 2, 3, 1]
            for _ in range(200):
                await stack.enter_async_context(connect(server))
                if min(metric(server, "connections")) > 0:
                    break
                await asyncio.sleep(0.3)
            assert min(metric(server, "connections")) > 0
        assert "replacing" in server.log
        family = server.family()
        server.process.kill()
        await eventually(lambda: all_gone(family))


async def test_threads_and_memory_stay_flat_over_a_thousand_attempts():
    audio = pcm("ma1", 48000, lead=0.1, tail=0.1)
    with Server() as server:
        worker, marks = server.family()[0], []
        for attempts in 500, 1000:
            for _ in range(attempts // 10):
                async with connect(server) as socket:
                    for _ in range(10):
                        fields = {"sample_rate": 48000, "prompt": "妈", "keep_audio": True}
                        *_, result = await attempt(socket, audio, 2**15, **fields)
            marks.append((worker.num_threads(), worker.num_fds(), worker.memory_info().rss))
        assert column(result, "verdict") == ["correct"]
    threads, files, memory = np.subtract(marks[1], marks[0])
    assert threads <= 0
    assert files <= 1  # the last connection may still be closing
    assert memory < 4e6


@pytest.mark.parametrize("workers", [1, 2])
async def test_a_request_at_the_moment_of_a_stop_is_answered(workers):
    """One that was left hanging would keep its sender waiting out the whole grace."""
    with Server("--workers", workers, "--grace-seconds", 1000) as server:
        async with connect(server) as speaking:
            await start(speaking)
            await until(speaking, "ready")
            asking = [asyncio.to_thread(get, server, "/healthz") for _ in range(60)]
            asking.insert(20, asyncio.to_thread(server.process.terminate))
            answers = await asyncio.gather(*asking, return_exceptions=workers > 1)
            assert not any(isinstance(answer, TimeoutError) for answer in answers)
            await send(speaking, "end")
            assert kinds(await until_closed(speaking))[-2:] == ["result", "error"]
