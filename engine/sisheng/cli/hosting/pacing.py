"""Limits on a socket that uvicorn lacks, as the protocol classes that its settings take."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, cast

from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

REQUEST_S = 10
CLOSING_S = 60
SLICE_BYTES = 2**12
TURN_S = 0.001
UNREAD_BYTES = 2**20


def _count_socket(config: Config, change: int) -> None:
    config.loaded_app.state.service.metrics.add("sockets", change)


class TimedHttp(H11Protocol):
    """Ends a connection that has not made its request in time, or does not read the answer."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        _count_socket(self.config, 1)
        self._timer = self.loop.call_later(REQUEST_S, self._expire, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        _count_socket(self.config, -1)
        super().connection_lost(exc)

    def _expire(self, transport: asyncio.Transport) -> None:
        if transport.get_protocol() is self:  # or it has become a WebSocket
            self._timer = self.loop.call_later(CLOSING_S, transport.abort)
            self.shutdown()


class _Valve:
    """A transport as uvicorn sees it. Pausing only sets `shut`, which spares two system calls."""

    def __init__(self, transport: asyncio.Transport, on_open: Callable[[], None]) -> None:
        self.real, self._on_open, self.shut = transport, on_open, False
        self.closed: asyncio.TimerHandle | None = None  # ends the wait for the client's own close

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def pause_reading(self) -> None:
        self.shut = True

    def resume_reading(self) -> None:
        self.shut = False
        self._on_open()

    def is_closing(self) -> bool:
        return bool(self.closed) or self.real.is_closing()

    def write(self, data: bytes) -> None:
        if not self.is_closing():
            self.real.write(data)

    def close(self) -> None:
        """Closing with input unread would reset the connection, and lose our last words."""
        if not self.is_closing():
            self.closed = asyncio.get_running_loop().call_later(CLOSING_S, self.real.abort)
            self.real.resume_reading()
            self.real.write_eof() if self.real.can_write_eof() else self.real.close()


class PacedWebSocket(WebSocketsSansIOProtocol):
    """Parses a flood of frames a slice at a time, so that the rest waits in the sender's socket."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._valve = _Valve(cast("asyncio.Transport", transport), self._go_on)
        self._backlog, self._planned = bytearray(), False
        super().connection_made(cast("asyncio.Transport", self._valve))

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        _count_socket(self.config, -1)
        if self._valve.closed:
            self._valve.closed.cancel()

    def data_received(self, data: bytes) -> None:
        if self._valve.closed:
            return
        if len(data) <= SLICE_BYTES and not (self._backlog or self._held()):
            super().data_received(data)
        else:
            self._backlog += data
            self._valve.real.pause_reading()
            self._go_on()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._go_on()

    def _held(self) -> bool:
        return self._valve.shut or self._valve.real.get_write_buffer_size() > UNREAD_BYTES

    def _go_on(self, after_s: float = 0) -> None:
        if self._backlog and not self._planned:
            self._planned = True
            self.loop.call_later(after_s, self._parse)

    def _parse(self) -> None:
        self._planned, began = False, time.monotonic()
        if self._valve.is_closing() or self._held():
            return
        while self._backlog and time.monotonic() < began + TURN_S and not self._valve.closed:
            super().data_received(bytes(self._backlog[:SLICE_BYTES]))
            del self._backlog[:SLICE_BYTES]
        if self._backlog:
            self._go_on(20 * (time.monotonic() - began))
        elif not self._valve.is_closing():
            self._valve.real.resume_reading()
