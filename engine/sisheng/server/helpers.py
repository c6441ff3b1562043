"""Other processes, for work that would hold the GIL and so stall the live streams.

Each starts when it is first needed, yields the core to the streams, and stops once the server has
had no clients for a while.
"""

import asyncio
import faulthandler
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple

from sisheng.processes import background_process

JOB_TIMEOUT_S = 120
SHORT_PROMPT_BYTES = 150


def _in_time(job: Callable[..., Any], *arguments: object) -> Any:
    faulthandler.dump_traceback_later(JOB_TIMEOUT_S, exit=True)
    try:
        return job(*arguments)
    finally:
        faulthandler.cancel_dump_traceback_later()


class Helper:
    """Runs module-level functions one at a time, after `warm_up`."""

    def __init__(self, warm_up: Callable[[], object] = int) -> None:
        self._warm_up = warm_up
        self._pool: ProcessPoolExecutor | None = None

    def prepare(self) -> ProcessPoolExecutor:
        if self._pool is None:
            self._pool = background_process()
            self._pool.submit(self._warm_up)
        return self._pool

    async def run(self, job: Callable[..., Any], *arguments: object) -> Any:
        pool = self.prepare()
        # It may have been killed through no fault of this job, which is safe to repeat.
        with suppress(BrokenProcessPool):
            return await asyncio.wrap_future(pool.submit(_in_time, job, *arguments))
        self._pool = None if self._pool is pool else self._pool
        return await asyncio.wrap_future(self.prepare().submit(_in_time, job, *arguments))

    def stop(self, wait: bool = False) -> None:
        if self._pool:
            self._pool.shutdown(wait)
        self._pool = None


class Helpers(NamedTuple):
    """One for each size of job, so that a short one never waits behind a long one."""

    text: Helper
    sound: Helper
    check: Helper
    long: Helper

    def speaking(self, prompt: str) -> Helper:
        return self.sound if len(prompt.encode()) <= SHORT_PROMPT_BYTES else self.long
