"""One process of `sisheng serve`: its app under uvicorn, from loading to a graceful stop."""

import asyncio
import gc
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from multiprocessing.queues import SimpleQueue
from socket import socket
from typing import Any, cast

import uvicorn

from sisheng.cli.hosting.pacing import PacedWebSocket, TimedHttp
from sisheng.processes import when_orphaned
from sisheng.server.metrics import MetricsTable
from sisheng.server.refusals import as_refusal
from sisheng.server.settings import Settings

STOP_SIGNALS = [
    getattr(signal, f"SIG{n}") for n in ("INT", "TERM", "BREAK") if hasattr(signal, f"SIG{n}")
]


def configure(app: Any, settings: Settings, **options: Any) -> uvicorn.Config:
    fixed: dict[str, Any] = {
        "http": TimedHttp,
        "h11_max_incomplete_event_size": 2**16,
        "ws": PacedWebSocket,
        # The app refuses a message over its limit in words, so uvicorn's own lies well above.
        "ws_max_size": 4 * settings.limits.message_bytes + 2**20,
        "ws_per_message_deflate": False,
        "ws_ping_timeout": None,  # a pong may be far behind in a client's upload
        "proxy_headers": False,
        "server_header": False,
        "log_config": None,
        "log_level": "critical",  # below that, any client can fill the log
        "timeout_graceful_shutdown": 1,
        "timeout_worker_healthcheck": 60,
        "ssl_certfile": settings.tls_cert,
        "ssl_keyfile": settings.tls_key,
    }
    return uvicorn.Config(app, workers=settings.workers, **fixed | options)


class _SecondDoor(uvicorn.Server):
    capture_signals = cast("Any", nullcontext)


@dataclass
class Worker:
    """Makes the app. `news` gets "compiling", then "ready" or an error. `local` is a further
    socket, on which the app is served with no TLS."""

    settings: Settings
    table: MetricsTable
    news: SimpleQueue
    local: socket | None = None

    def __call__(self) -> Any:
        from sisheng.server.app import create_app

        return create_app(self.settings, self.table.claim(), self._lifespan, any_host=False)

    @asynccontextmanager
    async def _lifespan(self, app: Any) -> AsyncIterator[None]:
        service, loop = app.state.service, asyncio.get_running_loop()
        # uvicorn drops its WebSockets when it stops, so it hears of a signal once they are done.
        stop_uvicorn = cast("Callable[..., None]", signal.getsignal(signal.SIGTERM))

        def stop(number: int, _: object = None) -> None:
            grace_s = 0 if number == signal.SIGINT else service.limits.grace_s
            stopped = asyncio.run_coroutine_threadsafe(service.stop(grace_s), loop)
            stopped.add_done_callback(lambda _: stop_uvicorn(signal.SIGTERM, None))

        def loaded(task: asyncio.Task[None]) -> None:
            if not task.cancelled():
                gc.freeze()  # or a full collection would walk all that, while every stream waits
                error = cast("Exception | None", task.exception())
                self.news.put(str(as_refusal(error)) if error else "ready")

        for number in STOP_SIGNALS:
            signal.signal(number, stop)
        when_orphaned(lambda: stop(signal.SIGTERM))
        if service.compiling:
            self.news.put("compiling")
        service.loading.add_done_callback(loaded)
        async with self._local_door(app):
            yield
        service.loading.cancel()
        await asyncio.gather(*(asyncio.to_thread(h.stop, True) for h in service.helpers))

    @asynccontextmanager
    async def _local_door(self, app: Any) -> AsyncIterator[None]:
        if not self.local:
            yield
            return
        plain = {"lifespan": "off", "ssl_certfile": None, "ssl_keyfile": None}
        door = _SecondDoor(configure(app, self.settings, **plain))
        serving = asyncio.create_task(door.serve([self.local]))
        yield
        door.should_exit = True
        await serving
