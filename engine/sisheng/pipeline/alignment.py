"""Syllable boundaries as they become known: aligned to a prompt, found freely, or given."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import SLOT_S
from sisheng.errors import InputError
from sisheng.events import PromptSyllable
from sisheng.pipeline import paths, search
from sisheng.pipeline.encoder import SLOT_LAG
from sisheng.pipeline.routes import script_of

PAUSE_SLOTS = 12
"""A silence this long settles the syllable before it."""


class Span(NamedTuple):
    """A syllable's number or `paths.ASIDE`, then its start, start of the final and end in slots."""

    number: int
    start: int
    rime: int
    end: int
    match: float = 0.0
    """Mean log probability that its sounds are the prompt's: 0 at best, -6.2 at worst."""
    lean: float = 0.0
    """By how many nats they fit its second choice better than its first."""


class News(NamedTuple):
    """The ended syllables that are not yet settled, as they stood after `steps` steps."""

    steps: int
    spans: list[Span]
    paused: bool


class Boundaries(Protocol):
    @property
    def quiet_slots(self) -> int:
        """How long the silence now under way has lasted."""

    def advance(self, units: Array, step: int) -> News | None:
        """Take the encoder's steps, numbered from `step`, up to the first that brings news."""

    def settle(self, span: Span) -> None:
        """Never again revise this span or any before it."""

    def close(self, steps: int) -> list[Span]:
        """The unsettled spans at the stream's end."""


class Aligner:
    """Finds boundaries from the encoder's sounds. Its script holds none of a prompt's tones."""

    def __init__(self, prompt: Sequence[PromptSyllable]) -> None:
        self._script = script_of(prompt)
        self._free = not prompt
        self._paths = paths.new_paths(len(self._script))
        self._told = np.array([-2, 0, 0, 0, 0])
        self._next = 0  # without a prompt, syllables are numbered as they come
        self._settled_end = 0

    @property
    def quiet_slots(self) -> int:
        return int(self._told[3])

    def advance(self, units: Array, step: int) -> News | None:
        told = self._told
        taken = search.search(*self._paths, self._script, units, step, PAUSE_SLOTS, told)
        return News(step + taken, self._unsettled(told[4]), bool(told[2])) if taken else None

    def settle(self, span: Span) -> None:
        paths.settle(*self._paths, paths.ASIDE if self._free else span.number, span.end)
        self._next, self._settled_end = span.number + 1, span.end

    def close(self, steps: int) -> list[Span]:
        return self._unsettled(search.best_end(*self._paths, 2 * steps - SLOT_LAG))

    def _unsettled(self, row: float) -> list[Span]:
        """The spans that lead up to this row of the trail."""
        spans: list[Span] = []
        while row and len(spans) < paths.HISTORY:
            number, start, rime, end, match, lean, _, row = self._paths[2][int(row)].tolist()
            if start + end <= 2 * self._settled_end or end <= self._settled_end + 1:
                break
            start = max(start, self._settled_end)
            spans.append(
                Span(int(number), int(start), int(max(rime, start)), int(end), match, lean)
            )
        spans.reverse()
        if self._free:
            return [span._replace(number=n) for n, span in enumerate(spans, self._next)]
        return spans


class GivenBoundaries:
    """Replays boundaries that the user marked, as (start, end) seconds."""

    quiet_slots = 0

    def __init__(self, spans_s: Sequence[tuple[float, float]]) -> None:
        self._spans: list[Span] = []
        free_s = 0.0
        for number, (start_s, end_s) in enumerate(spans_s):
            if not free_s - 1e-6 <= start_s < end_s < np.inf:
                raise InputError(
                    f"Syllable {number + 1}, from {start_s} to {end_s} s, must have a length "
                    "and come after the one before."
                )
            free_s = end_s
            start = max(round(start_s / SLOT_S), self._spans[-1].end if number else 0)
            end = max(round(end_s / SLOT_S), start + 1)
            # Initials take about a third of a syllable, and seldom over 120 ms.
            self._spans.append(Span(number, start, start + min((end - start) // 3, 6), end))
        self._next = self._told = 0

    def advance(self, units: Array, step: int) -> News | None:
        if self._told == len(self._spans):
            return None
        span, later = self._spans[self._told], self._spans[self._told + 1 : self._told + 2]
        paused = not later or later[0].start - span.end >= PAUSE_SLOTS
        due = max((span.end + (PAUSE_SLOTS if paused else 3) + 1) // 2, step)
        if due > step + len(units):
            return None
        self._told += 1
        return News(due, self._spans[self._next : self._told], paused)

    def settle(self, span: Span) -> None:
        self._next = span.number + 1

    def close(self, steps: int) -> list[Span]:
        return [span for span in self._spans[self._next :] if span.end < 2 * steps]
