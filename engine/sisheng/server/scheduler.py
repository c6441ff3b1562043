"""Sharing one core: all waiting streams are stepped as one batch, and no client can hog it.

Work is counted in seconds of audio. A connection earns credit a little faster than real time, so a
live speaker is served in every round. Those who have run out, by sending a file or a flood, take
turns at one spare slice a round; so however many they are, they lengthen a round by that slice.
"""

import asyncio
import time
from collections.abc import Callable

from sisheng.events import Event
from sisheng.pipeline.session import Session
from sisheng.server.attempt import Attempt
from sisheng.server.metrics import Metrics

EARNING_RATE = 1.5
MAX_CREDIT_S = 1.0
TURN_S = 0.12
SPARE_S = 0.5
# A busy server waits a moment between rounds, because larger batches cost less for each stream.
GAP_PER_ATTEMPT_S = 0.0001
MAX_GAP_S = 0.01


class Lane:
    """One connection's share. It may ask for `allowance_s` of work before it waits for a round."""

    def __init__(self, scheduler: Scheduler, deliver: Callable[[list[Event]], None]) -> None:
        self._scheduler, self.deliver = scheduler, deliver
        self.attempt: Attempt | None = None
        self.allowance_s, self._credit_s = TURN_S, MAX_CREDIT_S / 2
        self.spared_at = self._earned_at = time.monotonic()
        self.held: asyncio.Future[None] | None = None

    def spend(self, seconds: float) -> None:
        """Charge for work. The next round takes up any audio that the attempt has heard."""
        self.allowance_s -= seconds
        self._scheduler.wake(self)

    def next_round(self) -> asyncio.Future[None]:
        self.held = asyncio.Future()
        self._scheduler.wake(self)
        return self.held

    def refill(self, now: float) -> None:
        credit_s = min(MAX_CREDIT_S, self._credit_s + EARNING_RATE * (now - self._earned_at))
        drawn_s = max(min(credit_s, TURN_S - self.allowance_s), 0)
        self._credit_s, self._earned_at = credit_s - drawn_s, now
        self.allowance_s += drawn_s
        held, self.held = self.held, None
        if held and not held.cancelled():
            held.set_result(None)


class Scheduler:
    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics
        self._waiting: dict[Lane, None] = {}  # a set that keeps its order
        self._began_at = 0.0

    def wake(self, lane: Lane) -> None:
        if not self._waiting:
            gap_s = min(MAX_GAP_S, GAP_PER_ATTEMPT_S * self._metrics.own("attempts"))
            wait_s = max(self._began_at + gap_s - time.monotonic(), min(gap_s, 0.001))
            # Timers follow the loop's reads, so the tasks that those wake get in before the round.
            loop = asyncio.get_running_loop()
            loop.call_later(wait_s, loop.call_soon, self._round)
        self._waiting[lane] = None

    def _round(self) -> None:
        now = self._began_at = time.monotonic()
        lanes, self._waiting = self._waiting, {}
        attempts = {lane: lane.attempt for lane in lanes if lane.attempt}
        self._metrics.add("audio_seconds_total", sum(one.queue() for one in attempts.values()))
        sessions = [one.session for one in attempts.values()]
        for lane, events in zip(attempts, Session.step(sessions), strict=True):
            lane.deliver(events)
        if held := [lane for lane in lanes if lane.held]:
            spared = min(held, key=lambda lane: lane.spared_at)
            spared.spared_at, spared.allowance_s = now, spared.allowance_s + SPARE_S
        for lane in lanes:
            lane.refill(now)
        self._metrics.observe_round(time.monotonic() - now)
