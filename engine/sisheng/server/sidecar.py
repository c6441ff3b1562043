"""A second process for work that would hold the GIL, and so stall the live streams.

It starts when it is first needed, yields the core to the streams, and is stopped once the server
has no clients. Jobs and their outcomes travel as pickles over its standard input and output.
"""

import asyncio
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from sisheng.errors import SishengError

JOB_TIMEOUT_S = 120
LINGER_S = 20
_SIZE_BYTES = 8

Outcome = TypeVar("Outcome")


def _packed(value: object) -> bytes:
    data = pickle.dumps(value)
    return len(data).to_bytes(_SIZE_BYTES) + data


class Sidecar:
    """Runs module-level functions one at a time, in the order of asking."""

    def __init__(self, has_clients: Callable[[], bool]) -> None:
        self._has_clients = has_clients
        self._jobs: asyncio.Queue[tuple[Any, asyncio.Future[Any]]] = asyncio.Queue()
        self._process: asyncio.subprocess.Process | None = None
        self._prepared: set[Callable[[], None]] = set()

    def run(self, job: Callable[..., Outcome], *arguments: object) -> "asyncio.Future[Outcome]":
        """A job whose future is cancelled before its turn is not run."""
        outcome: asyncio.Future[Outcome] = asyncio.Future()
        self._jobs.put_nowait(((job, arguments), outcome))
        return outcome

    def prepare(self, warm_up: Callable[[], None]) -> None:
        """Run `warm_up` once in the life of the process, ahead of the jobs that need it."""
        if warm_up not in self._prepared:
            self._prepared.add(warm_up)
            self.run(warm_up)

    async def work(self) -> None:
        """Serve the queue until cancelled."""
        try:
            while True:
                try:
                    async with asyncio.timeout(LINGER_S if self._process else None):
                        call, outcome = await self._jobs.get()
                except TimeoutError:
                    if not self._has_clients():
                        await self._stop()
                    continue
                if not outcome.cancelled():
                    await self._settle(call, outcome)
        finally:
            await self._stop()

    async def _settle(self, call: object, outcome: "asyncio.Future[Any]") -> None:
        try:
            async with asyncio.timeout(JOB_TIMEOUT_S):
                try:
                    value = await self._exchange(call)
                except (OSError, EOFError):
                    # It may have been killed through no fault of this job, which is safe to repeat.
                    await self._stop()
                    value = await self._exchange(call)
        except (OSError, EOFError) as error:
            await self._stop()
            value = RuntimeError(f"The sidecar process died or hung: {type(error).__name__}")
        if outcome.cancelled():
            return
        if isinstance(value, Exception):
            outcome.set_exception(value)
        else:
            outcome.set_result(value)

    async def _exchange(self, call: object) -> Any:
        if self._process is None or self._process.returncode is not None:
            pipe = asyncio.subprocess.PIPE
            self._process = await asyncio.create_subprocess_exec(
                sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe
            )
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(_packed(call))
        size = int.from_bytes(await self._process.stdout.readexactly(_SIZE_BYTES))
        return pickle.loads(await self._process.stdout.readexactly(size))

    async def _stop(self) -> None:
        process, self._process = self._process, None
        self._prepared.clear()
        if process:
            # `process.kill` would reap one that has just died, and asyncio then logs a warning.
            if process.returncode is None:
                with suppress(OSError):
                    os.kill(process.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
            await process.communicate()


def _main() -> None:
    # A terminal or a service manager signals the whole group, but the server still needs us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)
    # Whatever a library prints must stay out of the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while size := int.from_bytes(sys.stdin.buffer.read(_SIZE_BYTES)):
        try:
            job, arguments = pickle.loads(sys.stdin.buffer.read(size))
            value = job(*arguments)
        except SishengError as error:
            value = error
        except Exception:
            value = RuntimeError(traceback.format_exc())
        answers.write(_packed(value))
        answers.flush()


if __name__ == "__main__":
    with suppress(BrokenPipeError):
        _main()
