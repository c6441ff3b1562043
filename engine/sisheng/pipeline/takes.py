"""Which take of each syllable counts. That depends on sounds and timing, and never on tones."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from msgspec.structs import replace

from sisheng.events import Aside, AsideKind, PromptSyllable, Syllable
from sisheng.pitch.voice import Sample

# A "retake" whose sounds fit this badly, and so much worse than before, was some other word.
_POOR_MATCH = -2.0
_WORSE_MATCH = 1.5
_JOINED_S = 0.5


@dataclass(slots=True)
class Take:
    """One saying of a syllable. A second hearing may replace its `event`."""

    event: Syllable
    match: float = 0.0
    joint_match: float = 0.0
    pitch: Sample | None = None


class Takes:
    """The last take of each syllable counts, unless it was broken off inside its word."""

    def __init__(self, prompt: Sequence[PromptSyllable]) -> None:
        self.counted: dict[int, Take] = {}
        self._prompt = prompt
        self._asides: list[Aside] = []
        self._displaced: list[Take] = []  # by the retake of a word that is under way

    def add(self, take: Take) -> list[Take]:
        """The takes that now count and did not before, in the order in which to tell of them."""
        index, prompt = take.event.index, self._prompt
        goes_on = self._displaced and self._displaced[-1].event.index + 1 == index
        news = [take] if goes_on else [*self.close(), take]
        earlier, self.counted[index] = self.counted.get(index), take
        if earlier and earlier.event.start is not None:
            self._displaced.append(earlier)
        ends_word = index + 1 >= len(prompt) or prompt[index + 1].word != prompt[index].word
        if self._displaced and (ends_word or not earlier):
            before = fmean(one.joint_match for one in self._displaced)
            now = fmean(self.counted[one.event.index].joint_match for one in self._displaced)
            if now < min(_POOR_MATCH, before - _WORSE_MATCH):
                return news + self.close()
            for one in self._displaced:
                self._leave_out(one.event, "retaken")
            self._displaced = []
        return news

    def close(self) -> list[Take]:
        """Give up any retake that is under way. Returns the takes that count again."""
        restored, self._displaced = self._displaced, []
        for take in restored:
            self._leave_out(self.counted[take.event.index].event, "other")
            self.counted[take.event.index] = take
        return restored

    def add_aside(self, aside: Aside) -> None:
        last = self._asides[-1] if self._asides else None
        if last and last.kind == aside.kind and abs(aside.start - last.end) < 1e-6:
            last.end = aside.end
        else:
            self._asides.append(aside)

    def asides(self) -> list[Aside]:
        """In order of time. Neighbours of one kind are joined, if nothing between them counts."""
        starts = sorted(one.event.start for one in self.counted.values() if one.event.start)
        joined: list[Aside] = []
        for aside in sorted(self._asides, key=lambda one: one.start):
            last = joined[-1] if joined else None
            near = last and last.kind == aside.kind and aside.start - last.end < _JOINED_S
            if last and near and bisect(starts, last.start) == bisect(starts, aside.start):
                last.end = aside.end
            else:
                joined.append(replace(aside))
        return joined

    def _leave_out(self, event: Syllable, kind: AsideKind) -> None:
        self.add_aside(Aside(event.start or 0.0, event.end or 0.0, kind))
