"""From samples at any rate to pitch and encoder inputs, a slice at a time."""

from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_SAMPLES, RATE_HZ, STEP_FRAMES, STEP_SAMPLES
from sisheng.audio.resample import Resampler
from sisheng.pipeline.encoder import FLUSH_STEPS
from sisheng.pipeline.inputs import Inputs
from sisheng.pitch.network import Weights
from sisheng.pitch.tracker import COLUMNS, F0_HZ, ROW_LAG, Tracker

SLICE_STEPS = 128
"""The most audio analysed at once, which bounds memory however much is queued."""

_NO_SAMPLES = np.empty(0, np.float32)
_NO_ROWS = np.empty((0, COLUMNS), np.float32)


class Steps(NamedTuple):
    """Whole encoder steps, numbered from `first`."""

    first: int
    rows: Array  # the tracker's, STEP_FRAMES a step
    inputs: Array  # (steps, INPUTS)
    ranges: Array  # the voice's range after each step


class Slice(NamedTuple):
    """The pitch of the frames from `first_frame` on, and the steps that they complete."""

    first_frame: int
    f0_hz: Array
    steps: Steps | None


class Frontend:
    def __init__(self, pitch: Weights, rate_hz: int, voice_range: Array) -> None:
        self.rate_hz = rate_hz
        self.sample_count = 0
        self._resampler = Resampler(rate_hz)
        self._tracker = Tracker(pitch)
        self._inputs = Inputs(voice_range)
        self._samples = _NO_SAMPLES  # at 16 kHz, from the start of the step under way
        self._open_rows = _NO_ROWS  # of that step
        self._queued: list[Array] = []
        self._untracked = 0
        self._steps = 0
        self._closed = False

    @property
    def has_work(self) -> bool:
        return self._untracked >= FRAME_SAMPLES

    def queue(self, samples: Array) -> None:
        self.sample_count += len(samples)
        self._add(self._resampler.feed(samples))

    def close(self) -> None:
        """Queue what the resampler held back, and the silence that ends the last syllable."""
        self._closed = True
        self._add(self._resampler.flush())
        self._add(np.zeros((FLUSH_STEPS + 1) * STEP_SAMPLES, np.float32))

    def _add(self, samples: Array) -> None:
        self._queued.append(samples)
        self._untracked += len(samples)

    def next_slice(self) -> Slice:
        samples, tracked = self._samples, len(self._open_rows)
        if self._queued:
            alone = len(self._queued) == 1 and not len(samples)
            samples = self._queued[0] if alone else np.concatenate([samples, *self._queued])
            self._queued = []
        frames = min(len(samples) // FRAME_SAMPLES, SLICE_STEPS * STEP_FRAMES)
        fresh = self._tracker.feed(samples[tracked * FRAME_SAMPLES : frames * FRAME_SAMPLES])
        self._untracked -= len(fresh) * FRAME_SAMPLES
        first_frame, f0_hz = self._steps * STEP_FRAMES + tracked - ROW_LAG, fresh[:, F0_HZ]
        if first_frame < 0 or self._closed:  # keep only the frames that lie within the audio
            heard = -(-self.sample_count * RATE_HZ // (self.rate_hz * FRAME_SAMPLES))
            f0_hz = f0_hz[max(-first_frame, 0) : max(heard - first_frame, 0)]
            first_frame = max(first_frame, 0)
        rows = np.concatenate([self._open_rows, fresh]) if tracked else fresh
        steps = None
        if count := frames // STEP_FRAMES:
            whole, rows = rows[: count * STEP_FRAMES], rows[count * STEP_FRAMES :]
            inputs, ranges = self._inputs.feed(samples[: count * STEP_SAMPLES], whole)
            steps = Steps(self._steps, whole, inputs, ranges)
            self._steps += count
            samples = samples[count * STEP_SAMPLES :]
            if len(samples) < STEP_SAMPLES:
                samples = samples.copy()  # or the remainder would keep a whole file in memory
        self._samples, self._open_rows = samples, rows
        return Slice(first_frame, f0_hz, steps)
