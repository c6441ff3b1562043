"""When to speak of a syllable: first as soon as it ends, and finally once it cannot change."""

from typing import NamedTuple

from sisheng.events import Voice
from sisheng.frontend import MEMORY_STEPS, Frontend
from sisheng.pitch.voice import as_voice
from sisheng.syllables.boundaries import Boundaries, News, Span
from sisheng.tones.classifier import Window
from sisheng.tones.features import WINDOW

_CONVINCING_MATCH = -2.5
_MOST_UNSETTLED = 5


class Heard(NamedTuple):
    """A syllable at `place` in a window. `both_sides`: the next syllable or a pause was heard."""

    span: Span
    window: Window
    place: int
    both_sides: bool
    voice: Voice | None
    recent_match: float


class Report(NamedTuple):
    """What to tell of syllable `number`; `heard` is None if it was never said."""

    number: int
    heard: Heard | None
    final: bool


class Transcript:
    """Turns boundaries into `reports`, and into the `windows` that the classifier must answer."""

    def __init__(self, frontend: Frontend, boundaries: Boundaries) -> None:
        self.reports: list[Report] = []
        self.windows: list[Window] = []
        self.newest: Span | None = None
        self._frontend = frontend
        self._boundaries = boundaries
        self._context: list[Span] = []
        self._unsettled: dict[int, Heard] = {}
        self.settled = 0
        """How many syllables have had their final report."""

    def update(self, news: News, ended: bool = False) -> None:
        heard = self._hear(news)
        settled = len(heard) if ended else self._count_settled(heard)
        for one in heard[:settled]:
            self._report_missed(one.span.number)
            self.reports.append(Report(one.span.number, one, True))
            self._context = [*self._context[2 - WINDOW :], one.span]
            self.settled = one.span.number + 1
        if settled:
            self._boundaries.settle(heard[settled - 1].span)
        for one in heard[settled:]:
            if self._unsettled.get(one.span.number) is not one:
                self.reports.append(Report(one.span.number, one, False))
        self._unsettled = {n: one for n, one in self._unsettled.items() if n >= self.settled}
        self._unsettled |= {one.span.number: one for one in heard[settled:]}
        self.newest = heard[-1].span if heard else self.newest

    def close(self, steps: int, expected: int) -> None:
        """Settle everything: each of the `expected` syllables, and any other already told of."""
        self.update(News(steps, self._boundaries.close(steps), True), ended=True)
        self._report_missed(max([expected, *(number + 1 for number in self._unsettled)]))

    def _report_missed(self, until: int) -> None:
        self.reports += [Report(number, None, True) for number in range(self.settled, until)]

    def _hear(self, news: News) -> list[Heard]:
        """Each span in its window. One already heard from both sides is not asked about again."""
        steps, paused = news.steps, news.paused
        horizon = 2 * (steps - MEMORY_STEPS)
        known = {one.span: one for one in self._unsettled.values() if one.both_sides}
        spans = [span for span in news.spans if span in known or span.end > horizon]
        voice = as_voice(self._frontend.range_after(steps))
        windows: dict[int, Window] = {}
        heard = []
        for n, span in enumerate(spans):
            if span in known:
                heard.append(known[span])
                continue
            count = min(n + 2, len(spans))
            if count not in windows:
                shown = self._context + spans[:count]
                windows[count] = self._frontend.window(shown, steps, paused and count == len(spans))
                self.windows.append(windows[count])
            recent = [one.match for one in (self._context + spans[: n + 1])[-4:]]
            both_sides = paused or n + 1 < count
            heard.append(
                Heard(span, windows[count], n - count, both_sides, voice, sum(recent) / len(recent))
            )
        return heard

    def _count_settled(self, heard: list[Heard]) -> int:
        """How many are final. A stray sound or a skip stays open until later speech confirms it."""
        settled, expected, wanted = len(heard) - _MOST_UNSETTLED, self.settled, 0
        for n, one in enumerate(heard):
            if skipped := one.span.number - expected:
                wanted = 2 if skipped == 1 else 4
            if one.span.match > _CONVINCING_MATCH:
                wanted -= 1
                if wanted <= 0:
                    settled = max(settled, n + one.both_sides)
            expected = one.span.number + 1
        return max(settled, 0)
