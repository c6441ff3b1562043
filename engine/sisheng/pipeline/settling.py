"""When to speak of a syllable: first as soon as it ends, and finally once it cannot change."""

import math
from typing import NamedTuple

from sisheng.arrays import Array
from sisheng.audio.clock import SLOT_S
from sisheng.pipeline.alignment import PAUSE_SLOTS, Boundaries, News, Span
from sisheng.pipeline.features import WINDOW
from sisheng.pipeline.history import MEMORY_STEPS, Window
from sisheng.pipeline.paths import ASIDE

_CONVINCING_MATCH = -2.5
_ASIDE_MATCH = -5.0
_MOST_UNSETTLED = 5
_ONE_ASIDE_SLOTS = 50
# The silence that ends an attempt: after the prompt's last syllable; in free speech; where the
# reader may have more to say; and after other words in the prompt's place.
_END_AFTER_S, _FREE_END_AFTER_S, _PATIENT_END_AFTER_S, _GIVE_UP_AFTER_S = 0.6, 1.5, 2.5, 12.0


class Found(NamedTuple):
    """A syllable at `place` in a window. `both_sides`: the next syllable or a pause was heard."""

    span: Span
    window: Window
    place: int
    both_sides: bool
    recent_match: float
    joint_match: float  # of this syllable and any that it runs together with
    after_aside: bool  # the range may then be another speaker's


class Report(NamedTuple):
    """What to tell of syllable `number`. With nothing `found`, a final report says that it was
    passed over, and any other takes back the one before."""

    number: int
    found: Found | None
    final: bool
    steps: int  # how many had been heard


def _joint_match(span: Span, beside: list[Span | None]) -> float:
    matches = [span.match, span.match] + [
        _ASIDE_MATCH if one.number == ASIDE else one.match
        for one in beside
        if one and max(one.start - span.end, span.start - one.end) < PAUSE_SLOTS
    ]
    return sum(matches) / len(matches)


class Settler:
    """Follows the boundaries of `expected` syllables, or of any number if that is 0."""

    def __init__(self, boundaries: Boundaries, expected: int) -> None:
        self.open: dict[Span, Found] = {}
        """The syllables that have been told of, and may still change."""
        self.asides: list[Span] = []
        """Settled runs of speech that is not the prompt's, of `aside_count` syllables in all."""
        self.aside_count = 0
        self._boundaries = boundaries
        self._expected = expected
        self._shown: dict[int, Found] = {}  # the latest open take of each
        self._context: list[Span] = []
        self._last: Span | None = None  # settled
        self._reached = 0
        self._end_after_slots = math.inf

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
            if auto_end and self._boundaries.quiet_slots >= self._end_after_slots:
                return reports, at
            if at == last and not news:
                return reports, None

    def close(self, steps: int) -> list[Report]:
        """Settle everything, and each expected syllable."""
        reports = self._update(News(steps, self._boundaries.close(steps), True), ended=True)
        return reports + self._passed_over(self._expected, steps)

    def _update(self, news: News, ended: bool = False) -> list[Report]:
        horizon = 2 * (news.steps - MEMORY_STEPS)
        known = {span: one for span, one in self.open.items() if one.both_sides}
        spans = [s for s in news.spans if s.end > horizon or s in known or s.number == ASIDE]
        found = self._place(spans, known, news)
        settled = len(spans) if ended else self._count_settled(spans, found)
        reports = []
        for span in spans[:settled]:
            reports += self._settle(span, found.pop(span, None), news.steps)
        if settled:
            self._boundaries.settle(spans[settled - 1])
        shown, latest = self._shown, {span.number: one for span, one in found.items()}
        reports += [Report(n, None, False, news.steps) for n in shown if n not in latest]
        for span, one in found.items():
            if span not in known or (one is latest[span.number] is not shown.get(span.number)):
                reports.append(Report(span.number, one, False, news.steps))
                shown[span.number] = one
        self.open, self._shown = found, latest
        self._end_after_slots = self._end_after_s(spans[settled:]) / SLOT_S - 0.5
        return reports

    def _settle(self, span: Span, found: Found | None, steps: int) -> list[Report]:
        last, self._last = self._last, span
        if not found:
            if last and last.number == ASIDE and span.start - last.end < _ONE_ASIDE_SLOTS:
                span = span._replace(start=self.asides.pop().start)
            self.asides.append(span)
            self._context, self.aside_count = [], self.aside_count + 1
            return []
        reports = [*self._passed_over(span.number, steps), Report(span.number, found, True, steps)]
        for report in reports:
            self._shown.pop(report.number, None)
        self._context = [*self._context[2 - WINDOW :], span]
        self._reached = max(self._reached, span.number + 1)
        return reports

    def _passed_over(self, until: int, steps: int) -> list[Report]:
        return [Report(number, None, True, steps) for number in range(self._reached, until)]

    def _place(self, spans: list[Span], known: dict[Span, Found], news: News) -> dict[Span, Found]:
        """Each span in its window. One already heard from both sides keeps the window it had."""
        found, run, after_aside = {}, list(self._context), self.aside_count > 0
        for n, span in enumerate(spans):
            if span.number == ASIDE:
                run, after_aside = [], True  # it may be another's voice
                continue
            run.append(span)
            if span in known:
                found[span] = known[span]
                continue
            after = [one for one in spans[n + 1 : n + 2] if one.number != ASIDE]
            last = n + len(after) + 1
            paused = news.paused if last == len(spans) else spans[last].number == ASIDE
            window = Window(tuple((run + after)[-WINDOW:]), news.steps, paused)
            recent = [one.match for one in run[-4:]]
            beside = [spans[n - 1] if n else self._last, *spans[n + 1 : n + 2]]
            found[span] = Found(
                span,
                window,
                place=-1 - len(after),
                both_sides=paused or bool(after),
                recent_match=sum(recent) / len(recent),
                joint_match=_joint_match(span, beside),
                after_aside=after_aside,
            )
        return found

    def _count_settled(self, spans: list[Span], found: dict[Span, Found]) -> int:
        """How many are final. A doubtful sound or a jump stays open until speech confirms it."""
        settled, wanted = len(spans) - _MOST_UNSETTLED, 0
        expected = self._last.number + 1 if self._last else 0
        for n, span in enumerate(spans):
            if span.number == ASIDE:
                wanted = max(wanted, 2)
                continue
            if span.number != expected:
                wanted = max(wanted, 4 if span.number > expected + 1 > 1 else 2)
            if span.match > _CONVINCING_MATCH:
                wanted -= 1
                if wanted <= 0:
                    settled = max(settled, n + found[span].both_sides)
            elif n and spans[n - 1].match <= _CONVINCING_MATCH:
                wanted = max(wanted, 3)  # this may be an aside, in which one sound fits by chance
            expected = span.number + 1
        return max(settled, 0)

    def _end_after_s(self, unsettled: list[Span]) -> float:
        """How long a silence would now show that the speaker is done."""
        newest = unsettled[-1] if unsettled else self._last
        if newest is None:
            return math.inf
        if not self._expected:
            return _FREE_END_AFTER_S
        if newest.number + 1 == self._expected and newest.match > _CONVINCING_MATCH:
            skipped = len(self._shown) < self._expected - self._reached
            return _PATIENT_END_AFTER_S if skipped else _END_AFTER_S
        unread = self._expected - max([self._reached, *(n + 1 for n in self._shown)])
        if not unread:
            return _PATIENT_END_AFTER_S
        others = self.aside_count + sum(span.number == ASIDE for span in unsettled)
        return _GIVE_UP_AFTER_S if newest.number == ASIDE and others >= unread else math.inf
