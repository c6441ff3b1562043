"""When to speak of a syllable: first as soon as it ends, and finally once it cannot change."""

from typing import NamedTuple

from sisheng.arrays import Array
from sisheng.audio.clock import SLOT_S
from sisheng.pipeline.alignment import Boundaries, News, Span
from sisheng.pipeline.features import WINDOW
from sisheng.pipeline.history import MEMORY_STEPS, Window

_CONVINCING_MATCH = -2.5
_MOST_UNSETTLED = 5
_END_AFTER_SLOTS = round(0.6 / SLOT_S)
_PATIENT_END_AFTER_SLOTS = round(1.5 / SLOT_S)


class Found(NamedTuple):
    """A syllable at `place` in a window. `both_sides`: the next syllable or a pause was heard."""

    span: Span
    window: Window
    place: int
    both_sides: bool
    recent_match: float


class Report(NamedTuple):
    """What to tell of syllable `number`; `found` is None if it was never said."""

    number: int
    found: Found | None
    final: bool
    steps: int  # how many had been heard


class Settler:
    """Follows the boundaries of `expected` syllables, or of any number if that is 0."""

    def __init__(self, boundaries: Boundaries, expected: int) -> None:
        self.unsettled: dict[int, Found] = {}
        self._boundaries = boundaries
        self._expected = expected
        self._newest: Span | None = None
        self._context: list[Span] = []
        self._settled = 0

    def follow(self, units: Array, first: int, auto_end: bool) -> tuple[list[Report], int | None]:
        """The reports that the encoder's steps from `first` on lead to.

        With `auto_end` it stops where the speaker is done, and also gives that number of steps.
        """
        reports, at, last = [], first, first + len(units)
        while True:
            # With auto_end, go step by step, so that the end does not depend on the chunks.
            until = min(at + 1, last) if auto_end else last
            part = units if until - at == len(units) else units[at - first : until - first]
            news = self._boundaries.advance(part, at)
            at = news.steps if news else until
            if news:
                reports += self._update(news)
            if auto_end and self._speaker_is_done():
                return reports, at
            if at == last and not news:
                return reports, None

    def close(self, steps: int) -> list[Report]:
        """Settle everything: each expected syllable, and any other already told of."""
        reports = self._update(News(steps, self._boundaries.close(steps), True), ended=True)
        return reports + self._missed(
            max([self._expected, *(n + 1 for n in self.unsettled)]), steps
        )

    def _speaker_is_done(self) -> bool:
        if self._newest is None or self._newest.number + 1 < self._expected:
            return False
        certain = 0 < self._expected == self._settled
        wait = _END_AFTER_SLOTS if certain else _PATIENT_END_AFTER_SLOTS
        return self._boundaries.quiet_slots >= wait

    def _update(self, news: News, ended: bool = False) -> list[Report]:
        found, reports = self._place(news), []
        settled = len(found) if ended else self._count_settled(found)
        for one in found[:settled]:
            reports += self._missed(one.span.number, news.steps)
            reports.append(Report(one.span.number, one, True, news.steps))
            self._context = [*self._context[2 - WINDOW :], one.span]
            self._settled = one.span.number + 1
        if settled:
            self._boundaries.settle(found[settled - 1].span)
        for one in found[settled:]:
            if self.unsettled.get(one.span.number) is not one:
                reports.append(Report(one.span.number, one, False, news.steps))
        self.unsettled = {n: one for n, one in self.unsettled.items() if n >= self._settled}
        self.unsettled |= {one.span.number: one for one in found[settled:]}
        self._newest = found[-1].span if found else self._newest
        return reports

    def _missed(self, until: int, steps: int) -> list[Report]:
        return [Report(number, None, True, steps) for number in range(self._settled, until)]

    def _place(self, news: News) -> list[Found]:
        """Each span in its window. One already heard from both sides keeps the window it had."""
        horizon = 2 * (news.steps - MEMORY_STEPS)
        known = {one.span: one for one in self.unsettled.values() if one.both_sides}
        spans = [span for span in news.spans if span in known or span.end > horizon]
        found = []
        for n, span in enumerate(spans):
            if span in known:
                found.append(known[span])
                continue
            count = min(n + 2, len(spans))
            shown = tuple((self._context + spans[:count])[-WINDOW:])
            window = Window(shown, news.steps, news.paused and count == len(spans))
            recent = [one.match for one in (self._context + spans[: n + 1])[-4:]]
            both_sides = news.paused or n + 1 < count
            found.append(Found(span, window, n - count, both_sides, sum(recent) / len(recent)))
        return found

    def _count_settled(self, found: list[Found]) -> int:
        """How many are final. A stray sound or a skip stays open until later speech confirms it."""
        settled, expected, wanted = len(found) - _MOST_UNSETTLED, self._settled, 0
        for n, one in enumerate(found):
            if skipped := one.span.number - expected:
                wanted = 2 if skipped == 1 else 4
            if one.span.match > _CONVINCING_MATCH:
                wanted -= 1
                if wanted <= 0:
                    settled = max(settled, n + one.both_sides)
            expected = one.span.number + 1
        return max(settled, 0)
