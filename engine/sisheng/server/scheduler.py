"""Sharing one core: all waiting streams are stepped as one batch, and no client can hog it.

Work is counted in seconds of audio. A connection earns credit a little faster than real time, so a
live speaker is served in every round. Those who have run out, by sending a file or a flood, take
turns at one spare slice a round; so however many they are, they lengthen a round by that slice.
"""

import asyncio
import time
from typing import TYPE_CHECKING

from sisheng.engine import Engine
from sisheng.server.metrics import Metrics

if TYPE_CHECKING:
    from sisheng.server.conversation import Conversation

EARNING_RATE = 1.5
MAX_CREDIT_S = 1.0
MIN_CREDIT_S = 0.02
TURN_S = 0.12
SPARE_S = 0.5
# A busy server waits a moment between rounds, because larger batches cost less for each stream.
GAP_PER_ATTEMPT_S = 0.0001
MAX_GAP_S = 0.01


class Credit:
    """The work that a connection may ask for ahead of others."""

    def __init__(self) -> None:
        self.seconds = MAX_CREDIT_S / 2
        self._earned_at = time.monotonic()

    def earn(self, now: float) -> float:
        earned_s = EARNING_RATE * (now - self._earned_at)
        self.seconds = min(MAX_CREDIT_S, max(self.seconds, -MAX_CREDIT_S) + earned_s)
        self._earned_at = now
        return self.seconds


class Scheduler:
    def __init__(self, engine: Engine, metrics: Metrics) -> None:
        self._engine = engine
        self._metrics = metrics
        self._loop = asyncio.get_running_loop()
        self._waiting: dict[Conversation, None] = {}  # a set that keeps the order of turns
        self._planned = False
        self._began_at = 0.0

    def wake(self, conversation: "Conversation") -> None:
        self._waiting[conversation] = None
        if not self._planned:
            self._planned = True
            gap_s = min(MAX_GAP_S, GAP_PER_ATTEMPT_S * self._metrics.own("attempts"))
            # Even an overdue timer runs after the loop's next reads, which so join the batch.
            self._loop.call_at(self._began_at + gap_s, self._round)

    def _round(self) -> None:
        self._planned = False
        self._began_at = time.monotonic()
        waiting, self._waiting = self._waiting, {}
        had_spare = self._give_turns(list(waiting))
        self._step(list(waiting))
        for conversation in sorted(waiting, key=lambda one: one is had_spare):
            if conversation.has_work:
                self.wake(conversation)
        self._metrics.observe_round(time.monotonic() - self._began_at)

    def _give_turns(self, waiting: list["Conversation"]) -> "Conversation | None":
        """Returns who had the spare slice, and so goes to the back."""
        had_spare = None
        for conversation in waiting:
            credit = conversation.credit
            if credit.earn(self._began_at) >= MIN_CREDIT_S:
                credit.seconds -= conversation.take_turn(min(TURN_S, credit.seconds))
            if had_spare is None and conversation.has_work:
                conversation.take_turn(SPARE_S)
                had_spare = conversation
        return had_spare

    def _step(self, waiting: list["Conversation"]) -> None:
        batch = {}
        total_s = 0.0
        try:
            for conversation in waiting:
                attempt = conversation.attempt
                if attempt and (queued_s := attempt.queue()):
                    batch[conversation] = attempt.session
                    total_s += queued_s
            events = self._engine.step(list(batch.values())) if batch else []
        except Exception as error:
            # No telling whose audio did it, and their states may now be half updated.
            for conversation in batch:
                conversation.fail(error)
            return
        self._metrics.add("audio_seconds_total", total_s)
        for conversation, own in zip(batch, events, strict=True):
            conversation.deliver(own)
