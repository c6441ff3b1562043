"""The protocol of one WebSocket connection: its attempts, in order, and its limits.

Audio is taken in the scheduler's rounds (`take_turn`, `deliver`). Anything else calls the
connection's own task (`run`), and no more input is taken until that has dealt with it.
"""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from websockets.frames import CloseCode

from sisheng.audio.samples import checked_rate
from sisheng.engine import Engine
from sisheng.errors import AudioError, SishengError
from sisheng.events import Event, Pitch, Voice
from sisheng.protocol import End, Id, Refusal, Start
from sisheng.server.attempt import Attempt
from sisheng.server.commands import MAX_TEXT_BYTES, Malformed, decode
from sisheng.server.metrics import Metrics
from sisheng.server.refusals import ClosingError, RefusalError, internal_error
from sisheng.server.requests import Requests, inline_bytes
from sisheng.server.scheduler import Credit, Scheduler
from sisheng.server.settings import Limits
from sisheng.server.sidecar import Sidecar
from sisheng.server.wire import Wire

# Pings keep proxies from dropping a quiet connection, and make TCP notice a vanished peer.
PING_S = 20
# What other work than audio is charged, in seconds of audio that take about as long.
FRAME_COST_S = 0.001
BYTE_COST_S = 0.25 / 2**20
COMMAND_COST_S = 0.1
COMMAND_BYTE_COST_S = 2e-6
PROMPT_BYTE_COST_S = 0.002

_encode = msgspec.json.Encoder().encode


@dataclass
class Shared:
    """What the connections of one worker have in common."""

    engine: Engine
    scheduler: Scheduler
    sidecar: Sidecar
    metrics: Metrics
    limits: Limits
    stop_by: float | None = None


class Conversation:
    def __init__(self, wire: Wire, shared: Shared) -> None:
        self.credit = Credit()
        self.attempt: Attempt | None = None
        self._wire = wire
        self._shared = shared
        self._requests = Requests(shared.sidecar, wire.send, self._refuse, self.call)
        self._number = 0
        self._voice: Voice | None = None
        self._called = asyncio.Event()
        self._held = False
        self._text: bytes | None = None
        self._closing: ClosingError | None = None
        self._heard_at = time.monotonic()
        wire.on_input = lambda: shared.scheduler.wake(self)
        wire.on_gone = self.call

    @property
    def has_work(self) -> bool:
        wire = self._wire
        return wire.has_input and not (self._held or wire.stalled) and wire.open

    def take_turn(self, budget_s: float) -> float:
        """Take input until about `budget_s` of work is spent. Returns what was spent."""
        wire = self._wire
        spent_s = 0.0
        while spent_s < budget_s and self.has_work:
            if not wire.inbox:
                frames, size = wire.parse()
                spent_s += frames * FRAME_COST_S + size * BYTE_COST_S
                continue
            self._heard_at = time.monotonic()
            message = wire.inbox.popleft()
            if isinstance(message, bytes):
                self._text = message
                self.call()
                spent_s += COMMAND_COST_S + COMMAND_BYTE_COST_S * min(len(message), MAX_TEXT_BYTES)
            elif self.attempt:
                spent_s += self._hear(self.attempt, message, budget_s - spent_s)
            elif self._number == 0:
                self._refuse(RefusalError("no_attempt", "Send start before any audio."))
                spent_s += COMMAND_COST_S
        if wire.oversized:
            self.call()
        return spent_s

    def _hear(self, attempt: Attempt, pcm: memoryview, budget_s: float) -> float:
        limit_s = self._shared.limits.attempt_s
        room = round(limit_s * attempt.bytes_per_s) - attempt.received_bytes
        size = min(len(pcm), int(budget_s * attempt.bytes_per_s) + 1)
        if size > room:
            size = room
            message = f"An attempt may last {limit_s:g} seconds at most."
            self._closing = ClosingError("attempt_too_long", message, CloseCode.POLICY_VIOLATION)
            self.call()
        elif size < len(pcm):
            self._wire.inbox.appendleft(pcm[size:])
        attempt.hear(pcm[:size])
        return size / attempt.bytes_per_s

    def deliver(self, events: Sequence[Event]) -> None:
        if events and self._wire.lagging:
            kept = [event for event in events if not isinstance(event, Pitch)]
            self._shared.metrics.add("pitch_dropped_total", len(events) - len(kept))
            events = kept
        self._wire.send(*map(_encode, events))
        if self.attempt and self.attempt.session.ended:
            self.call()

    def fail(self, cause: Exception) -> None:
        """Give up after a fault of ours."""
        self._release()
        self._closing = internal_error(cause)
        self.call()

    def call(self) -> None:
        """Have the connection's task look at what has changed."""
        self._held = True
        self._called.set()

    async def run(self) -> None:
        """Serve the connection until either side closes it."""
        try:
            try:
                while await self._wait():
                    await self._attend()
            except ClosingError:
                await self._finish()
                raise
        except Exception as error:
            closing = error if isinstance(error, ClosingError) else internal_error(error)
            self._refuse(closing)
            self._wire.close(closing.close_code, closing.code)
        finally:
            self._release()
            self._requests.cancel()

    async def _wait(self) -> bool:
        """Let input in until there is something to attend to. False once the client has left."""
        now = time.monotonic()
        due_at = min(now + PING_S, self._heard_at + self._shared.limits.idle_s)
        if not self._called.is_set():
            self._held = False
            if self.has_work:
                self._shared.scheduler.wake(self)
            with suppress(TimeoutError):
                async with asyncio.timeout_at(min(due_at, self._shared.stop_by or due_at)):
                    await self._called.wait()
        if not self._called.is_set() and self._wire.open:
            self._wire.ping()
        self._held = True
        self._called.clear()
        return self._wire.open

    async def _attend(self) -> None:
        if self._closing:
            raise self._closing
        if self.attempt and self.attempt.session.ended:
            await self._finish()
        text, self._text = self._text, None
        if text is not None:
            await self._obey(text)
        if self._wire.oversized:
            raise _too_big("message", self._shared.limits.message_bytes)
        now = time.monotonic()
        if (stop_by := self._shared.stop_by) and (
            now >= stop_by or not (self.attempt or self._requests.pending)
        ):
            raise _shutting_down()
        if now - self._heard_at >= (idle_s := self._shared.limits.idle_s):
            message = f"The connection was closed after {idle_s:g} idle seconds."
            raise ClosingError("idle", message, CloseCode.POLICY_VIOLATION)

    async def _obey(self, text: bytes) -> None:
        if len(text) > MAX_TEXT_BYTES:
            raise _too_big("text message", MAX_TEXT_BYTES)
        command = decode(text)
        if prompt := getattr(command, "prompt", None):
            self.credit.seconds -= PROMPT_BYTE_COST_S * (inline_bytes(prompt) or 0)
        match command:
            case Start() | Malformed(is_start=True):
                await self._finish()
                self._number += 1
                self._requests.forget_audio()
                await self._start(command)
            case Malformed():
                self._refuse(command.error, command.id)
            case End() if self._number == 0:
                self._refuse(RefusalError("no_attempt", "Send start before end."))
            case End():
                await self._finish()
            case _:
                await self._requests.take(command, self._number, self._voice)

    async def _start(self, start: Start | Malformed) -> None:
        if self._shared.stop_by:
            raise _shutting_down()
        if isinstance(start, Malformed):
            self._refuse(start.error)
            return
        try:
            checked_rate(int(start.sample_rate))
        except AudioError as error:
            raise ClosingError(error.code, str(error), CloseCode.UNSUPPORTED_DATA) from None
        try:
            prompt = None
            if start.prompt is not None:
                prompt = await self._requests.parse(start.prompt, start.region)
            session = self._shared.engine.session(
                sample_rate=round(start.sample_rate),
                prompt=prompt,
                voice=self._voice if start.voice is msgspec.UNSET else start.voice,
                auto_end=start.auto_end,
                strictness=start.strictness,
                region=start.region,
                attempt=self._number,
            )
        except SishengError as error:
            self._refuse(error)
            return
        self.attempt = Attempt(session, start)
        self._shared.metrics.add("attempts")
        self._shared.metrics.add("attempts_total")
        # A step with no audio yields `ready` alone, and keeps a later step from repeating it.
        self.deliver(self._shared.engine.step([session])[0])
        if start.keep_audio:
            self._requests.expect()

    async def _finish(self) -> None:
        if attempt := self._release():
            self.deliver(attempt.session.flush())
            result = await asyncio.to_thread(attempt.session.result)
            self.deliver([result])
            self._voice = result.voice
            self._requests.recording = attempt.recording(result)

    def _release(self) -> Attempt | None:
        attempt, self.attempt = self.attempt, None
        if attempt:
            self._shared.metrics.add("attempts", -1)
        return attempt

    def _refuse(self, error: SishengError, request_id: Id | None = None) -> None:
        self._shared.metrics.add("errors_total")
        refusal = Refusal(attempt=self._number, code=error.code, message=str(error), id=request_id)
        self._wire.send(_encode(refusal))


def _too_big(what: str, limit_bytes: int) -> ClosingError:
    message = f"A {what} may hold {limit_bytes} bytes at most."
    return ClosingError("message_too_big", message, CloseCode.MESSAGE_TOO_BIG)


def _shutting_down() -> ClosingError:
    return ClosingError("shutting_down", "The server is shutting down.", CloseCode.GOING_AWAY)
