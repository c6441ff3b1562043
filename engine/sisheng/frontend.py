"""From samples to pitch and encoder inputs, with the recent past kept for syllables to draw on."""

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_SAMPLES, STEP_FRAMES, STEP_SAMPLES
from sisheng.pitch.network import Weights
from sisheng.pitch.tracker import COLUMNS, F0_HZ, Tracker
from sisheng.syllables.boundaries import Span
from sisheng.syllables.encoder import SUMMARY
from sisheng.syllables.inputs import Inputs
from sisheng.tones.classifier import Window
from sisheng.tones.features import WINDOW, window_features, with_summaries

SLICE_STEPS = 128
"""The most audio analysed at once, which bounds memory however much is queued."""
MEMORY_STEPS = 256
"""How far back, about 10 s, a syllable can be looked at."""
_RING_STEPS = SLICE_STEPS + MEMORY_STEPS
_NOTHING = np.empty(0, np.float32)


def _store(ring: Array, position: int, values: Array) -> None:
    first = position % len(ring)
    room = len(ring) - first
    if len(values) <= room:
        ring[first : first + len(values)] = values
    else:
        ring[first:], ring[: len(values) - room] = values[:room], values[room:]


class Frontend:
    """One stream at 16 kHz: `queue` samples, `analyse` a slice, `remember` the encoder's answer."""

    def __init__(self, pitch: Weights, voice_range: Array) -> None:
        self.frames = 0
        self.steps = 0
        self._tracker = Tracker(pitch)
        self._inputs = Inputs(voice_range)
        self._samples = _NOTHING  # from the start of the step under way
        self._queued: list[Array] = []
        self._untracked = 0
        self._open_rows = np.empty((0, COLUMNS), np.float32)
        self._rows = np.zeros((_RING_STEPS * STEP_FRAMES, COLUMNS), np.float32)
        self._summaries = np.zeros((_RING_STEPS, SUMMARY), np.float32)
        self._ranges = voice_range[None]

    @property
    def has_work(self) -> bool:
        return self._untracked >= FRAME_SAMPLES

    def queue(self, samples: Array) -> None:
        self._queued.append(samples)
        self._untracked += len(samples)

    def analyse(self) -> tuple[Array, Array | None]:
        """The f0 column of the next slice's rows, and the inputs of the steps that it completes."""
        samples = self._samples
        if self._queued:
            alone = len(self._queued) == 1 and not len(samples)
            samples = self._queued[0] if alone else np.concatenate([samples, *self._queued])
            self._queued = []
        tracked = len(self._open_rows)
        frames = min(len(samples) // FRAME_SAMPLES, SLICE_STEPS * STEP_FRAMES)
        fresh = self._tracker.feed(samples[tracked * FRAME_SAMPLES : frames * FRAME_SAMPLES])
        self._untracked -= len(fresh) * FRAME_SAMPLES
        self.frames += len(fresh)
        rows = np.concatenate([self._open_rows, fresh]) if tracked else fresh
        steps, inputs = frames // STEP_FRAMES, None
        if steps:
            whole, rows = rows[: steps * STEP_FRAMES], rows[steps * STEP_FRAMES :]
            inputs, self._ranges = self._inputs.feed(samples[: steps * STEP_SAMPLES], whole)
            _store(self._rows, self.steps * STEP_FRAMES, whole)
            samples = samples[steps * STEP_SAMPLES :]
            if len(samples) < STEP_SAMPLES:
                samples = samples.copy()  # or the remainder would keep a whole file in memory
        self._samples, self._open_rows = samples, rows
        return fresh[:, F0_HZ], inputs

    def remember(self, summaries: Array) -> None:
        _store(self._summaries, self.steps, summaries)
        self.steps += len(summaries)

    def range_after(self, steps: int) -> Array:
        """The voice's range as it stood after a step of the latest slice."""
        return self._ranges[max(steps - 1 - self.steps, -len(self._ranges))]

    def window(self, spans: list[Span], steps: int, paused: bool) -> Window:
        """The last of `spans` and those before it, as they were known after `steps` steps."""
        horizon = 2 * (steps - MEMORY_STEPS)
        slots = [
            (max(start, horizon), max(rime, horizon), end)
            for _, start, rime, end, _ in spans[-WINDOW:]
            if end > horizon
        ]
        features, parts, measures = window_features(
            self._rows, np.array(slots), steps, paused, self.range_after(steps)
        )
        return Window(with_summaries(features, parts, self._summaries), measures)
