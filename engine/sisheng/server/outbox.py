"""What waits to be sent to one client, in order, so that a slow reader holds up no one else."""

import asyncio
from collections import deque
from typing import Any

import msgspec
from starlette.types import Message, Send

from sisheng.events import Event, Pitch
from sisheng.server.metrics import Metrics

# A client that leaves this much unread first loses its pitch events, and then is not listened to.
LAGGING_BYTES = 2**18
STALLED_BYTES = 2**20
Item = bytes | asyncio.Future[Any] | Message
_encode = msgspec.json.Encoder().encode


class Outbox:
    def __init__(self, metrics: Metrics) -> None:
        self.room = asyncio.Event()
        self._filled: asyncio.Future[None] | None = None
        self.room.set()
        self._metrics = metrics
        self._waiting: deque[Item] = deque()
        self._bytes = 0

    def put(self, item: Event | Item) -> None:
        """An event, perhaps encoded; one or a list still to come; or the closing message."""
        if self._bytes > LAGGING_BYTES and isinstance(item, Pitch):
            self._metrics.add("pitch_dropped_total")
            return
        self._waiting.append(text := _encode(item) if isinstance(item, Event) else item)
        self._bytes += len(text) if isinstance(text, bytes) else 0
        if self._bytes > STALLED_BYTES:
            self.room.clear()
        if self._filled and not self._filled.done():
            self._filled.set_result(None)

    async def send_all(self, send: Send) -> None:
        loop = asyncio.get_running_loop()
        while True:
            while self._waiting:
                if isinstance(text := self._waiting.popleft(), bytes):
                    self._bytes -= len(text)
                elif isinstance(text, asyncio.Future):
                    come = await text
                    events = come if isinstance(come, list) else [come]
                    self._bytes += sum(map(len, texts := list(map(_encode, events))))
                    self._waiting.extendleft(reversed(texts))
                    continue
                else:
                    return await send(text)
                await send({"type": "websocket.send", "text": text.decode()})
            self.room.set()
            self._filled = loop.create_future()
            await self._filled
