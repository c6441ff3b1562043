"""Second hearings, on one thread at low priority, so that they hold up no live verdict."""

import asyncio
import time
from collections import deque

from sisheng.events import Event
from sisheng.pipeline.second import Passage
from sisheng.pipeline.session import Session
from sisheng.processes import background_thread
from sisheng.server.metrics import Metrics
from sisheng.server.outbox import Outbox
from sisheng.server.refusals import as_refusal

PATIENCE_S = 1.0
"""A passage that has waited this long keeps its live verdicts."""

THREAD = background_thread()


class Hearings:
    """One attempt's. Their final events go out in order, between its live ones."""

    def __init__(self, session: Session, outbox: Outbox, metrics: Metrics) -> None:
        self.pending: deque[asyncio.Future[list[Event]]] = deque()
        self._outbox, self._metrics, session.defer = outbox, metrics, self._begin

    def _begin(self, session: Session, passage: Passage) -> None:
        loop, due = asyncio.get_running_loop(), time.monotonic() + PATIENCE_S
        self.pending.append(loop.run_in_executor(THREAD, self._hear, session, passage, due))
        self.pending[-1].add_done_callback(self._send_those_done)

    def _hear(self, session: Session, passage: Passage, due: float) -> list[Event]:
        try:
            if time.monotonic() < due:
                return session.hear_again(passage)
        except Exception as error:
            as_refusal(error)
        self._metrics.add("second_hearings_skipped_total")
        return session.hear_again(passage, in_haste=True)

    def _send_those_done(self, _: object) -> None:
        while self.pending and self.pending[0].done():
            for event in self.pending.popleft().result():
                self._outbox.put(event)
