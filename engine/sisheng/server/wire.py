"""One TCP connection: an HTTP request, then perhaps WebSocket messages.

This drives the Sans-I/O layer of websockets rather than its asyncio server. A chunk costs half as
much that way, an oversized message can get an `error` before the close, and frames are parsed only
when the scheduler grants a turn, so that a flood waits in the sender's own socket.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from typing import cast

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from sisheng.server.access import choose_subprotocol

MAX_REQUEST_BYTES = 2**16
READ_AHEAD_BYTES = 2**16
PARSE_BYTES = 2**12
# A client that leaves this much unread first loses its pitch events, and then is not listened to.
LAGGING_BYTES = 2**18
STALLED_BYTES = 2**20

# At lower levels websockets logs headers and frames, and so the token and the audio.
_logger = logging.getLogger("sisheng.server.wire")
_logger.setLevel(logging.WARNING)


class _Framing(ServerProtocol):
    """Holds back the close that an oversized message causes. It must be fed no more data."""

    oversized = False

    def fail(self, code: CloseCode | int, reason: str = "") -> None:
        if code == CloseCode.MESSAGE_TOO_BIG:
            self.oversized = True
        else:
            self.close(code, reason)

    def close(self, code: CloseCode | int, reason: str) -> None:
        super().fail(code, reason)


class Wire(asyncio.Protocol):
    """Received messages wait in `inbox`: text as bytes, binary as a memoryview."""

    _transport: asyncio.Transport

    def __init__(self, max_message_bytes: int) -> None:
        self.inbox: deque[bytes | memoryview] = deque()
        self.request: asyncio.Future[Request | None] = asyncio.Future()
        self.gone = asyncio.Event()
        self.stalled = False
        self.on_input: Callable[[], None] = _nothing
        self.on_gone: Callable[[], None] = _nothing
        self._framing = _Framing(
            select_subprotocol=lambda _, offers: choose_subprotocol(offers),
            max_size=max_message_bytes,
            logger=_logger,
        )
        self._unparsed = bytearray()
        self._request_bytes = 0
        self._fragments = bytearray()
        self._opcode = Opcode.BINARY

    @property
    def open(self) -> bool:
        return self._framing.state is State.OPEN and not self._transport.is_closing()

    @property
    def has_input(self) -> bool:
        return bool(self.inbox or (self._unparsed and not self._framing.oversized))

    @property
    def oversized(self) -> bool:
        """Whether the next message is over the size limit."""
        return self._framing.oversized and not self.inbox

    @property
    def lagging(self) -> bool:
        return self._transport.get_write_buffer_size() > LAGGING_BYTES

    def handshake(self, request: Request) -> Response:
        """The answer to an upgrade request, which `respond` then sends."""
        return self._framing.accept(request)

    def respond(self, response: Response) -> None:
        if not self.gone.is_set():
            self._framing.send_response(response)
            self.flush()

    def parse(self) -> tuple[int, int]:
        """Parse a bounded slice of the input into `inbox`. Returns its frames and its bytes."""
        data = self._unparsed[:PARSE_BYTES]
        del self._unparsed[:PARSE_BYTES]
        if len(self._unparsed) <= READ_AHEAD_BYTES < len(self._unparsed) + len(data):
            self._transport.resume_reading()
        self._framing.receive_data(data)
        frames = cast("list[Frame]", self._framing.events_received())
        for frame in frames:
            if frame.opcode < Opcode.CLOSE:
                self._assemble(frame)
        self.flush()
        return len(frames), len(data)

    def _assemble(self, frame: Frame) -> None:
        data = frame.data
        if frame.opcode is not Opcode.CONT:
            self._opcode = frame.opcode
        if self._fragments or not frame.fin:
            self._fragments += data
            if not frame.fin:
                return
            data, self._fragments = self._fragments, bytearray()
        self.inbox.append(bytes(data) if self._opcode is Opcode.TEXT else memoryview(data))

    def send(self, *texts: bytes) -> None:
        """Send text messages in one write."""
        if self._framing.state is State.OPEN:
            for text in texts:
                self._framing.send_text(text)
            self.flush()

    def ping(self) -> None:
        self._framing.send_ping(b"")
        self.flush()

    def close(self, code: CloseCode, reason: str) -> None:
        """Close after all that was sent, without parsing the input that is still to come."""
        if self.open:
            self._framing.close(code, reason)
            self.flush()

    def abort(self) -> None:
        # A failed TLS handshake leaves no transport, and one that has closed may raise.
        if hasattr(self, "_transport") and not self.gone.is_set():
            self._transport.abort()

    def flush(self) -> None:
        writes = self._framing.data_to_send()
        if not writes or self._transport.is_closing():
            return
        self._transport.write(b"".join(writes))
        if not writes[-1]:
            self._finish()

    def _finish(self) -> None:
        self._unparsed.clear()
        self.inbox.clear()
        self.on_gone()
        # Closing with input unread would reset the connection, and lose our last words.
        self._transport.resume_reading()
        try:
            if self._transport.can_write_eof():
                self._transport.write_eof()
            else:
                self._transport.close()
        except OSError:
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        self._transport.set_write_buffer_limits(STALLED_BYTES, LAGGING_BYTES)

    def data_received(self, data: bytes) -> None:
        if self._framing.eof_sent:
            return
        if not self.request.done():
            self._read_request(data)
            return
        self._unparsed += data
        if len(self._unparsed) > READ_AHEAD_BYTES:
            self._transport.pause_reading()
        self.on_input()

    def _read_request(self, data: bytes) -> None:
        self._request_bytes += len(data)
        if self._request_bytes > MAX_REQUEST_BYTES:
            self.abort()
            return
        self._framing.receive_data(data)
        events = self._framing.events_received()
        if self._framing.eof_sent:
            self.request.set_result(None)
            self.flush()
        elif len(events) > 1 or self._framing.oversized:
            self.abort()  # RFC 6455 forbids frames before our answer
        elif events:
            self.request.set_result(cast("Request", events[0]))

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.request.done():
            self.request.set_result(None)
        self.gone.set()
        self.on_gone()
        # These tie cycles, which would keep a whole conversation until a full collection.
        self.on_input = self.on_gone = _nothing
        self._framing.parser.close()

    def pause_writing(self) -> None:
        self.stalled = True

    def resume_writing(self) -> None:
        self.stalled = False
        self.on_input()


def _nothing() -> None:
    pass
