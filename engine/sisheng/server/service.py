"""What the connections of one process have in common, from its start to its stop."""

import asyncio
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from subprocess import DEVNULL, Popen

from sisheng import mandarin
from sisheng.audio.resample import Resampler
from sisheng.compiling import engine_mark
from sisheng.engine import Engine
from sisheng.server import jobs
from sisheng.server.helpers import Helper, Helpers
from sisheng.server.metrics import Metrics
from sisheng.server.refusals import RefusalError, shutting_down
from sisheng.server.scheduler import Scheduler
from sisheng.server.settings import Settings

LINGER_S = 20
_COMPILE = "import sisheng, sys; sisheng.Engine(*sys.argv[1:])"


class Service:
    engine: Engine

    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self.limits, self.metrics, self.scheduler = settings.limits, metrics, Scheduler(metrics)
        self.helpers = Helpers(Helper(mandarin.warm_up), Helper(jobs.load_sound), Helper(int))
        self.compiling = not engine_mark().exists()
        self.stopping = self.time_is_up = False
        self._settings = settings
        self._clients: set[Callable[[], None]] = set()
        self._rest: asyncio.TimerHandle | None = None

    @cached_property
    def loading(self) -> asyncio.Task[None]:
        """Begun at first use, since a mounted app is not told when its host starts."""
        return asyncio.create_task(self._load())

    async def _load(self) -> None:
        models, second = self._settings.models, self._settings.second_hearing
        if self.compiling:  # elsewhere, so that the page stays quick and the compiler's memory goes
            command = [sys.executable, "-P", "-c", _COMPILE, *([str(models)] if models else [])]
            compiler = await asyncio.to_thread(Popen, command, stderr=DEVNULL)
            try:
                await asyncio.to_thread(compiler.wait)
            finally:
                compiler.kill()
        # Dictionaries first: the engine then reuses the memory that reading them has freed.
        await asyncio.to_thread(mandarin.warm_up)
        self.engine = await asyncio.to_thread(Engine, models, second_hearing=second)
        await asyncio.to_thread(Resampler, 48000)  # so that no attempt waits for FFmpeg to load
        self.compiling = False

    def check_room(self) -> None:
        if self.stopping:
            raise shutting_down()
        limit = self.limits.connections_per_worker * self._settings.workers
        if sum(self.metrics.each("connections")) >= limit:
            raise RefusalError("full", "The server is full: try again in a moment.")

    @contextmanager
    def client(self, check_stop: Callable[[], None]) -> Iterator[None]:
        self._clients.add(check_stop)
        self.metrics.add("connections")
        self.metrics.add("connections_total")
        try:
            yield
        finally:
            self._clients.discard(check_stop)
            self.metrics.add("connections", -1)
            self.rest_later()

    def rest_later(self) -> None:
        """Stop the helpers in a while, if there is no client then."""
        if self._rest:
            self._rest.cancel()
        self._rest = asyncio.get_running_loop().call_later(LINGER_S, self._stop_helpers)

    def _stop_helpers(self) -> None:
        for helper in () if self._clients else self.helpers:
            helper.stop()

    async def stop(self, grace_s: float) -> None:
        """Take no more connections or attempts, and give the running ones `grace_s`."""
        self.stopping = True
        for time_is_up, wait_s in (False, grace_s), (True, 3):
            self.time_is_up |= time_is_up
            for check_stop in list(self._clients):
                check_stop()
            until = asyncio.get_running_loop().time() + wait_s
            while self._clients and asyncio.get_running_loop().time() < until:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
