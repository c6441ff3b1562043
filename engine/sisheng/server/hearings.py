"""Second hearings, on one thread at low priority, so that they hold up no live verdict."""

import asyncio
import time
from collections import deque
from concurrent.futures import Future
from typing import ClassVar

from sisheng.events import Event
from sisheng.pipeline.second import Passage
from sisheng.pipeline.session import Session
from sisheng.processes import background_thread
from sisheng.server.metrics import Metrics
from sisheng.server.outbox import Outbox
from sisheng.server.refusals import as_refusal

PATIENCE_S = 0.3
"""A passage that has waited this long keeps its live verdicts. Audio that comes faster than it
could be spoken is not yet waiting."""
FULL_S = 10.0
"""For so long after that, a passage is heard only if the thread is free. Results need not wait."""

THREAD = background_thread()


class Hearings:
    """One attempt's. Their final events go out in order, between its live ones."""

    _newest: ClassVar[Future[list[Event]] | None] = None
    _full_until: ClassVar[float] = 0.0

    def __init__(self, session: Session, outbox: Outbox, metrics: Metrics) -> None:
        self.pending: deque[asyncio.Future[list[Event]]] = deque()
        self._outbox, self._metrics, session.defer = outbox, metrics, self._begin
        self._began = time.monotonic()

    def _begin(self, session: Session, passage: Passage) -> list[Event]:
        now = time.monotonic()
        ahead_s = max(self._began + session.seconds - now, 0)
        is_full = now < self._full_until and self._newest and not self._newest.done()
        if is_full and ahead_s < PATIENCE_S and not self.pending:
            return self._left_out(session, passage)
        Hearings._newest = THREAD.submit(self._hear, session, passage, now + ahead_s + PATIENCE_S)
        self.pending.append(asyncio.wrap_future(Hearings._newest))
        self.pending[-1].add_done_callback(self._send_those_done)
        return []

    def _hear(self, session: Session, passage: Passage, due: float) -> list[Event]:
        try:
            if time.monotonic() < due:
                return session.hear_again(passage)
            Hearings._full_until = time.monotonic() + FULL_S
        except Exception as error:
            as_refusal(error)
        return self._left_out(session, passage)

    def _left_out(self, session: Session, passage: Passage) -> list[Event]:
        self._metrics.add("second_hearings_skipped_total")
        return session.hear_again(passage, in_haste=True)

    def _send_those_done(self, _: object) -> None:
        while self.pending and self.pending[0].done():
            for event in self.pending.popleft().result():
                self._outbox.put(event)
