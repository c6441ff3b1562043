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
from sisheng.server.refusals import server_full, shutting_down
from sisheng.server.scheduler import Scheduler
from sisheng.server.settings import Settings

LINGER_S = 20
CHECK_LINGER_S = 600  # uploads come one by one, and its engine takes seconds to load
_COMPILE = "import sisheng, sys; sisheng.Engine(*sys.argv[1:])"


class Service:
    engine: Engine

    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self.limits, self.metrics, self.scheduler = settings.limits, metrics, Scheduler(metrics)
        self.helpers = Helpers(
            Helper(mandarin.warm_up), Helper(jobs.load_sound), Helper(), Helper()
        )
        self.compiling = not engine_mark().exists()
        self.stopping = self.time_is_up = False
        self.settings = settings
        self._clients: set[Callable[[], None]] = set()
        self._rests: list[asyncio.TimerHandle] = []

    @cached_property
    def loading(self) -> asyncio.Task[None]:
        """Begun at first use, since a mounted app is not told when its host starts."""
        return asyncio.create_task(self._load())

    async def _load(self) -> None:
        models, second = self.settings.models, self.settings.second_hearing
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
        limit = self.limits.connections_per_worker * self.settings.workers
        if sum(self.metrics.each("connections")) >= limit:
            raise server_full()

    @contextmanager
    def visitor(self, check_stop: Callable[[], None] | None = None) -> Iterator[None]:
        """A connection or an upload. A stop waits for it, and the helpers stay while it lasts."""
        self._clients.add(own := check_stop or (lambda: None))
        try:
            yield
        finally:
            self._clients.discard(own)
            for rest in self._rests:
                rest.cancel()
            later, check = asyncio.get_running_loop().call_later, self.helpers.check
            self._rests = [
                later(CHECK_LINGER_S if one is check else LINGER_S, self._stop_if_idle, one)
                for one in self.helpers
            ]

    def _stop_if_idle(self, helper: Helper) -> None:
        if not self._clients:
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
