"""Second hearings, on one thread at low priority, so that they hold up no live verdict."""

import asyncio
import time
from collections import deque
from concurrent.futures import Future
from typing import ClassVar

from sisheng.events import Event, Result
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
INLINE_RESULT_S = 30  # the phrasing of a longer attempt is worked out on another thread

THREAD = background_thread()

type _Finals = asyncio.Future[list[Event]]


async def _after(earlier: list[_Finals]) -> None:
    if earlier:
        await asyncio.wait(earlier)


class Hearings:
    """One attempt's. Their final events go out in order, between its live ones.

    The session holds this, so to hold the session would keep its buffers until a full collection.
    """

    _newest: ClassVar[Future[list[Event]] | None] = None
    _full_until: ClassVar[float] = 0.0

    def __init__(self, session: Session, outbox: Outbox, metrics: Metrics) -> None:
        self.pending: deque[_Finals] = deque()
        self._outbox, self._metrics, session.defer = outbox, metrics, self._begin
        self._began = time.monotonic()

    def finish(self, session: Session) -> asyncio.Future[Result]:
        """After the session's `flush`: send the final events that are left, and then the result."""
        result: asyncio.Future[Result]
        if self.pending or session.seconds > INLINE_RESULT_S:
            result = asyncio.create_task(self._result(session, [*self.pending]))
        else:
            result = asyncio.Future()
            result.set_result(session.result())
        while self.pending:
            self._outbox.put(self.pending.popleft())
        self._outbox.put(result)
        return result

    async def _result(self, session: Session, earlier: list[_Finals]) -> Result:
        await _after(earlier)
        if session.seconds > INLINE_RESULT_S:
            return await asyncio.wrap_future(THREAD.submit(session.result))
        return session.result()

    def _begin(self, session: Session, passage: Passage) -> list[Event]:
        now = time.monotonic()
        ahead_s = max(self._began + session.seconds - now, 0)
        is_full = now < self._full_until and self._newest and not self._newest.done()
        if is_full and ahead_s < PATIENCE_S and not self.pending:
            return self._left_out(session, passage)
        due = now + ahead_s + PATIENCE_S
        self.pending.append(asyncio.create_task(self._hear(session, passage, [*self.pending], due)))
        self.pending[-1].add_done_callback(self._send_those_done)
        return []

    async def _hear(
        self, session: Session, passage: Passage, earlier: list[_Finals], due: float
    ) -> list[Event]:
        """An attempt queues one passage at a time, so a file gets no more turns than a voice."""
        await _after(earlier)
        job = Hearings._newest = THREAD.submit(session.hear_again, passage)
        heard = asyncio.wrap_future(job)
        await asyncio.wait([heard], timeout=due - time.monotonic())
        if job.cancel():
            Hearings._full_until = time.monotonic() + FULL_S
        else:
            try:
                return await heard
            except Exception as error:
                as_refusal(error)
        return self._left_out(session, passage)

    def _left_out(self, session: Session, passage: Passage) -> list[Event]:
        self._metrics.add("second_hearings_skipped_total")
        return session.hear_again(passage, in_haste=True)

    def _send_those_done(self, _: object) -> None:
        while self.pending and self.pending[0].done():
            self._outbox.put(self.pending.popleft())
