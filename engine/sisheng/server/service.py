"""One worker process: an engine, and the sockets that it serves."""

import asyncio
import gc
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from http import HTTPStatus

import numpy as np
from websockets.http11 import Request, Response

from sisheng import mandarin
from sisheng.audio.resample import resample
from sisheng.engine import Engine
from sisheng.protocol import STREAM_PATH
from sisheng.server.access import Access
from sisheng.server.conversation import Conversation, Shared
from sisheng.server.listener import tls_context
from sisheng.server.metrics import Metrics
from sisheng.server.refusals import HttpError, internal_error
from sisheng.server.scheduler import Scheduler
from sisheng.server.settings import Settings
from sisheng.server.sidecar import Sidecar
from sisheng.server.site import Site
from sisheng.server.wire import Wire

REQUEST_TIMEOUT_S = 10
SEND_TIMEOUT_S = 60
LAST_WORDS_S = 3
# Sockets that are not, or no longer, WebSockets. One more drops the oldest.
MAX_PLAIN_SOCKETS = 1000
ACCEPTS_PER_ROUND = 8
STEP_BACK_S = 0.005


def serve(
    settings: Settings, listener: socket.socket, metrics: Metrics, on_ready: Callable[[], None]
) -> None:
    """Serve until SIGTERM, which lets attempts finish, or SIGINT, which finishes them now."""
    # Dictionaries first: the engine then reuses the memory that reading them has freed.
    mandarin.warm_up()
    engine = Engine(settings.models)

    async def main() -> None:
        service = Service(settings, engine, metrics)
        loop = asyncio.get_running_loop()

        def on_signal(number: int, _: object) -> None:
            grace_s = settings.limits.grace_s if number == signal.SIGTERM else 0
            loop.call_soon_threadsafe(service.stop, grace_s)

        signal.signal(signal.SIGTERM, on_signal)
        signal.signal(signal.SIGINT, on_signal)
        # A full collection would otherwise walk all that is loaded, while every stream waits.
        gc.freeze()
        on_ready()
        await service.run(listener)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    asyncio.run(main())


@cache
def _load_resampler() -> None:
    """Browsers send 44.1 or 48 kHz. The first connection waits for this, and so no attempt does."""
    resample(np.zeros(480, np.float32), 48000)


class Service:
    def __init__(self, settings: Settings, engine: Engine, metrics: Metrics) -> None:
        self._settings = settings
        self._metrics = metrics
        self._tls = tls_context(settings)
        self._access = Access(settings)
        self._conversations: set[Conversation] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._plain: dict[asyncio.Task[None], None] = {}  # oldest first
        self._stopping = asyncio.Event()
        sidecar = Sidecar(lambda: bool(self._conversations))
        self._site = Site(settings.clips, self._access, metrics, sidecar)
        self._shared = Shared(engine, Scheduler(engine, metrics), sidecar, metrics, settings.limits)

    async def run(self, listener: socket.socket) -> None:
        sidecar = asyncio.create_task(self._shared.sidecar.work())
        accepting = asyncio.create_task(self._accept(listener))
        await self._stopping.wait()
        accepting.cancel()
        await asyncio.wait([accepting])
        listener.close()
        while self._conversations:  # noqa: ASYNC110 (brief, and simpler than one more event)
            await asyncio.sleep(0.02)
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=LAST_WORDS_S)
        sidecar.cancel()
        await asyncio.wait([sidecar])

    def stop(self, grace_s: float) -> None:
        """Take no more connections or attempts, and give the running ones `grace_s`."""
        stop_by = time.monotonic() + grace_s
        self._shared.stop_by = min(stop_by, self._shared.stop_by or stop_by)
        self._stopping.set()
        for conversation in self._conversations:
            conversation.call()

    async def _accept(self, listener: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        while True:
            for _ in range(ACCEPTS_PER_ROUND):
                try:
                    sock, _ = await loop.sock_accept(listener)
                except OSError:  # out of descriptors, or the peer has already left
                    await asyncio.sleep(0.05)
                    continue
                self._metrics.add("sockets")
                task = loop.create_task(self._handle(sock))
                self._tasks.add(task)
                task.add_done_callback(self._forget)
                # Workers share the listener, so a fuller one leaves the next client to the others.
                if self._metrics.own("sockets") > min(self._metrics.each("sockets")):
                    await asyncio.sleep(STEP_BACK_S)
            await asyncio.sleep(0)

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        self._plain.pop(task, None)
        self._metrics.add("sockets", -1)

    def _count_as_plain(self, task: asyncio.Task[None]) -> None:
        self._plain[task] = None
        if len(self._plain) > MAX_PLAIN_SOCKETS:
            oldest = next(iter(self._plain))
            del self._plain[oldest]
            oldest.cancel()

    async def _handle(self, sock: socket.socket) -> None:
        task = asyncio.current_task()
        assert task
        self._count_as_plain(task)
        wire = Wire(self._settings.limits.message_bytes)
        # OSError covers timeouts and failed TLS handshakes, which are the peer's affair.
        with suppress(OSError):
            try:
                async with asyncio.timeout(REQUEST_TIMEOUT_S):
                    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    loop = asyncio.get_running_loop()
                    await loop.connect_accepted_socket(lambda: wire, sock, ssl=self._tls)
                    request = await wire.request
                if request:
                    wire.respond(await self._answer(request, wire))
                if wire.open:
                    self._plain.pop(task, None)
                    await self._converse(wire)
                    self._count_as_plain(task)
                async with asyncio.timeout(SEND_TIMEOUT_S):
                    await wire.gone.wait()
            finally:
                wire.abort()

    async def _answer(self, request: Request, wire: Wire) -> Response:
        path = request.path.partition("?")[0]
        try:
            self._access.check_site(request.headers)
            if self._shared.stop_by:
                message = "The server is shutting down."
                raise HttpError("shutting_down", message, HTTPStatus.SERVICE_UNAVAILABLE)
            if path == STREAM_PATH and request.method == "GET":
                self._access.check_token(request.headers)
                self._check_room()
                if "Upgrade" in request.headers:
                    _load_resampler()
                    return wire.handshake(request)
            return await self._site.answer(request, path)
        except HttpError as error:
            if error.code in ("forbidden", "unauthorized"):
                self._metrics.add("denied_total")
            elif error.status == HTTPStatus.SERVICE_UNAVAILABLE:
                self._metrics.add("unavailable_total")
            return self._site.refuse(request, error)
        except Exception as error:
            fault = internal_error(error)
            status = HTTPStatus.INTERNAL_SERVER_ERROR
            return self._site.refuse(request, HttpError(fault.code, str(fault), status))

    def _check_room(self) -> None:
        limit = self._settings.limits.connections_per_worker * self._settings.workers
        if sum(self._metrics.each("connections")) >= limit:
            message = "The server is full: try again in a moment."
            raise HttpError("full", message, HTTPStatus.SERVICE_UNAVAILABLE)

    async def _converse(self, wire: Wire) -> None:
        conversation = Conversation(wire, self._shared)
        self._conversations.add(conversation)
        self._metrics.add("connections")
        self._metrics.add("connections_total")
        try:
            await conversation.run()
        finally:
            self._conversations.discard(conversation)
            self._metrics.add("connections", -1)
