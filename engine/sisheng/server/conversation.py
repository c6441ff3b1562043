"""The protocol of one WebSocket connection: its attempts, in order, and its limits."""

import asyncio
import time
from contextlib import suppress

import msgspec
from starlette.types import Receive, Send

from sisheng.audio.samples import checked_rate
from sisheng.errors import AudioError, SishengError
from sisheng.events import Event, Voice
from sisheng.protocol import End, Id, Refusal, Start
from sisheng.server.attempt import Attempt
from sisheng.server.commands import MAX_TEXT_BYTES, Malformed, cost_s, decode
from sisheng.server.hearings import Hearings
from sisheng.server.outbox import Outbox
from sisheng.server.refusals import CLOSE_CODES, RefusalError, as_refusal, shutting_down
from sisheng.server.requests import Requests
from sisheng.server.scheduler import Lane
from sisheng.server.service import Service

MESSAGE_COST_S = 0.003  # in seconds of audio that take about as long
LAST_WORDS_S = 60


class Conversation:
    def __init__(self, service: Service) -> None:
        self._service, self._metrics, self._limits = service, service.metrics, service.limits
        self._loop = asyncio.get_running_loop()
        self._lane, self._outbox = Lane(service.scheduler, self._deliver), Outbox(service.metrics)
        self._requests = Requests(service.helpers, self._outbox.put, self._refuse, self.check_stop)
        self._attempt: Attempt | None = None  # the latest; it runs while the lane has it
        self._number = 0
        self._voice: Voice | None = None
        self._heard_at = time.monotonic()
        self._closed = False

    async def run(self, receive: Receive, send: Send) -> None:
        """Serve an accepted socket until either side closes it."""
        self._reading = asyncio.create_task(self._read(receive))
        self._timer = self._loop.call_soon(self._check_idle)
        try:
            # OSError and RuntimeError are how ASGI servers say that the client has gone.
            with suppress(OSError, RuntimeError):
                async with asyncio.timeout(None) as self._deadline:
                    await self._outbox.send_all(send)
        finally:
            self._closed, self._attempt = True, None  # its audio goes now, not at a collection
            self._release()
            self._timer.cancel()
            for task in self._reading, *self._requests.pending:
                task.cancel()

    def check_stop(self) -> None:
        """On a server that is stopping, close once nothing is under way or the time is up."""
        busy = self._lane.attempt or self._requests.pending
        if self._service.stopping and (self._service.time_is_up or not busy):
            self._close(shutting_down())

    def _check_idle(self) -> None:
        idle_s = self._limits.idle_s
        if (left_s := self._heard_at + idle_s - time.monotonic()) > 0:
            self._timer = self._loop.call_later(left_s, self._check_idle)
        else:
            self._close(RefusalError("idle", f"The connection was idle for {idle_s:g} seconds."))

    def _close(self, error: SishengError) -> None:
        if not self._closed:
            self._closed = True
            self._reading.cancel()
            self._finish()
            self._refuse(error)
            code = CLOSE_CODES.get(error.code, 1011)
            self._outbox.put({"type": "websocket.close", "code": code, "reason": error.code})
            self._deadline.reschedule(self._loop.time() + LAST_WORDS_S)

    async def _read(self, receive: Receive) -> None:
        try:
            while not self._closed and (message := await receive())["type"] == "websocket.receive":
                if (pcm := message.get("bytes")) is not None:
                    await self._hear(pcm)
                else:
                    await self._obey(message["text"].encode())
                await self._pace()
        except Exception as error:
            self._close(as_refusal(error))
        if not self._closed:  # the client has left
            self._closed = True
            self._deadline.reschedule(0)

    async def _pace(self) -> None:
        """Take no more input while the client is ahead of its share, or behind with its reading."""
        while self._lane.allowance_s <= 0:
            await self._lane.next_round()
        while self._lane.attempt and len(pending := self._lane.attempt.hearings.pending) > 3:
            await asyncio.wait([pending[0]])
        if not self._outbox.room.is_set():
            await self._outbox.room.wait()
        self._heard_at = time.monotonic()

    async def _hear(self, pcm: bytes) -> None:
        _check_size("message", pcm, self._limits.message_bytes)
        lane, at = self._lane, 0
        if not lane.attempt:
            lane.spend(cost_s(pcm) / 10)
            if self._number == 0:
                self._refuse(RefusalError("no_attempt", "Send start before any audio."))
        while attempt := lane.attempt:
            room = int(self._limits.attempt_s * attempt.bytes_per_s) - attempt.received_bytes
            if pcm and not room:
                message = f"An attempt may last {self._limits.attempt_s:g} seconds at most."
                raise RefusalError("attempt_too_long", message)
            part = pcm[at : at + min(room, int(lane.allowance_s * attempt.bytes_per_s) + 2)]
            attempt.hear(part)
            lane.spend(MESSAGE_COST_S + len(part) / attempt.bytes_per_s)
            if (at := at + len(part)) == len(pcm):
                return
            await self._pace()

    async def _obey(self, text: bytes) -> None:
        _check_size("text message", text, min(MAX_TEXT_BYTES, self._limits.message_bytes))
        command = decode(text)
        self._lane.spend(cost_s(text, getattr(command, "prompt", None)))
        match command:
            case Start() | Malformed(is_start=True):
                self._finish()
                if not self._closed:
                    self._number, self._attempt = self._number + 1, None
                    await self._start(command)
            case Malformed():
                self._refuse(command.error, command.id)
            case End() if self._number == 0:
                self._refuse(RefusalError("no_attempt", "Send start before end."))
            case End():
                self._finish()
            case _:
                await self._requests.take(command, self._number, self._voice, self._attempt)

    async def _start(self, start: Start | Malformed) -> None:
        try:
            if isinstance(start, Malformed):
                raise start.error
            rate_hz = checked_rate(start.sample_rate)
            session = self._service.engine.session(
                rate_hz,
                await self._requests.parse(start.prompt, start.region),
                self._voice if start.voice is msgspec.UNSET else start.voice,
                auto_end=start.auto_end,
                strictness=start.strictness,
                region=start.region,
                attempt=self._number,
            )
        except SishengError as error:
            (self._close if isinstance(error, AudioError) else self._refuse)(error)
            return
        hearings = Hearings(session, self._outbox, self._metrics)
        self._lane.attempt = self._attempt = Attempt(session, rate_hz, start.keep_audio, hearings)
        self._metrics.add("attempts")
        self._metrics.add("attempts_total")
        self._deliver(session.step([session])[0])  # `ready`
        if start.keep_audio:
            self._service.helpers.sound.prepare()

    def _deliver(self, events: list[Event]) -> None:
        for event in events:
            self._outbox.put(event)
        if self._lane.attempt and self._lane.attempt.session.ended:
            self._finish()

    def _finish(self) -> None:
        if attempt := self._release():
            try:
                self._metrics.add("audio_seconds_total", attempt.queue())
                self._deliver(attempt.session.flush())
                attempt.result = attempt.hearings.finish(attempt.session)
                self._voice = attempt.session.voice
            except Exception as error:
                self._close(as_refusal(error))
        self.check_stop()

    def _release(self) -> Attempt | None:
        attempt, self._lane.attempt = self._lane.attempt, None
        if attempt:
            self._metrics.add("attempts", -1)
        return attempt

    def _refuse(self, error: SishengError, id: Id | None = None) -> None:
        self._metrics.add("errors_total")
        self._outbox.put(Refusal(attempt=self._number, code=error.code, message=str(error), id=id))


def _check_size(what: str, message: bytes, limit: int) -> None:
    if len(message) > limit:
        raise RefusalError("message_too_big", f"A {what} may hold {limit} bytes at most.")
