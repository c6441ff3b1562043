import asyncio
import os
import signal
import subprocess
import sys
from contextlib import AsyncExitStack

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


@pytest.mark.parametrize(("number", "grace_s"), [(signal.SIGTERM, 0.2), (signal.SIGINT, 1000)])
async def test_ctrl_c_or_the_end_of_the_grace_gives_the_result_so_far(number, grace_s):
    with Server("--grace-seconds", grace_s) as server:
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
