"""A stream's recent past, for syllables to draw on once their boundaries are known."""

from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import STEP_FRAMES
from sisheng.compiling import kernel
from sisheng.events import Voice
from sisheng.pipeline.alignment import Span
from sisheng.pipeline.encoder import SLOT_LAG, SUMMARY, Sounds
from sisheng.pipeline.features import window_features, with_summaries
from sisheng.pipeline.frontend import SLICE_STEPS
from sisheng.pitch.tracker import COLUMNS
from sisheng.pitch.voice import as_voice
from sisheng.units import FIRST_CLOSING, FIRST_OPENING

MEMORY_STEPS = 256
"""How far back, about 10 s, a syllable can be looked at."""
_RING_STEPS = SLICE_STEPS + MEMORY_STEPS


class Window(NamedTuple):
    """Up to five syllables, the newest last, as they were known after `steps` steps."""

    spans: tuple[Span, ...]
    steps: int
    paused: bool


class WindowFeatures(NamedTuple):
    """A window as the tone model takes it, each place's measures, and the voice at the time."""

    inputs: Array
    measures: Array
    voice: Voice | None


@kernel(nogil=True)
def store(ring: Array, position: int, values: Array) -> None:
    at = position % len(ring)
    for row in range(len(values)):
        for column in range(ring.shape[1]):
            ring[at, column] = values[row, column]
        at = at + 1 if at + 1 < len(ring) else 0


@kernel(nogil=True)
def _remember(
    step: int, rows: Array, units: Array, summaries: Array, rings: tuple[Array, Array, Array]
) -> None:
    row_ring, summary_ring, sound_ring = rings
    store(row_ring, step * STEP_FRAMES, rows[: len(summaries) * STEP_FRAMES])
    store(summary_ring, step, summaries)
    for n in range(2 * len(units)):
        heard, kept = units[n // 2, n % 2], sound_ring[(2 * step + n - SLOT_LAG) % len(sound_ring)]
        for unit in range(FIRST_OPENING):
            kept[unit] = heard[unit]
        for unit in range(FIRST_OPENING, FIRST_CLOSING):
            kept[unit] = heard[unit] + heard[unit + FIRST_CLOSING - FIRST_OPENING]


class History:
    def __init__(self, voice_range: Array) -> None:
        self.steps = 0
        self._rows = np.zeros((_RING_STEPS * STEP_FRAMES, COLUMNS), np.float32)
        self._summaries = np.zeros((_RING_STEPS, SUMMARY), np.float32)
        self.sounds = np.zeros((2 * _RING_STEPS, FIRST_CLOSING), np.float32)
        """A ring of each slot's probabilities, with both halves of a final as one."""
        self._rings = self._rows, self._summaries, self.sounds
        self._ranges = voice_range[None, :3]

    def remember(self, rows: Array, ranges: Array, heard: Sounds) -> None:
        _remember(self.steps, rows, heard.units, heard.summaries, self._rings)
        self._ranges = ranges
        self.steps += len(ranges)

    def range_after(self, steps: int) -> Array:
        """The voice's range as it stood after a step of the latest slice."""
        return self._ranges[max(steps - 1 - self.steps, -len(self._ranges))]

    def rows(self, first: int, last: int) -> Array:
        """A copy of the tracker's rows for these steps."""
        return self._rows.take(range(first * STEP_FRAMES, last * STEP_FRAMES), axis=0, mode="wrap")

    def features_of(self, window: Window) -> WindowFeatures:
        horizon, voice_range = 2 * (window.steps - MEMORY_STEPS), self.range_after(window.steps)
        slots = [
            (max(start, horizon), max(rime, horizon), end)
            for _, start, rime, end, *_ in window.spans
            if end > horizon
        ]
        features, parts, measures = window_features(
            self._rows, np.array(slots), window.steps, window.paused, voice_range
        )
        inputs = with_summaries(features, parts, self._summaries)
        return WindowFeatures(inputs, measures, as_voice(voice_range))
