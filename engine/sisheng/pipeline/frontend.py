"""From samples at any rate to pitch and analysis windows, a slice at a time."""

from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_SAMPLES, RATE_HZ, STEP_FRAMES, STEP_SAMPLES
from sisheng.audio.resample import Resampler
from sisheng.compiling import kernel
from sisheng.pipeline.encoder import FLUSH_STEPS
from sisheng.pipeline.inputs import OVERLAP_SAMPLES, windowed
from sisheng.pitch.network import Weights
from sisheng.pitch.periodicity import new_levels
from sisheng.pitch.tracker import COLUMNS, ROW_LAG, STATE_SINGLES, track_frames

SLICE_STEPS = 128
"""The most audio analysed at once, which bounds memory however much is queued."""

# What a stream carries over, after the tracker's own state and in the same array.
_SAMPLES_AT = STATE_SINGLES + OVERLAP_SAMPLES
_ROWS_AT = _SAMPLES_AT + STEP_SAMPLES
_CARRIED = _ROWS_AT + STEP_FRAMES * COLUMNS


class Slice(NamedTuple):
    """The tracker's rows from the start of a step on. Those from `fresh` on are new."""

    first_frame: int  # of which the first row speaks
    fresh: int
    samples: Array  # the new ones, at 16 kHz
    rows: Array
    windows: Array  # two for each whole step


@kernel(nogil=True)
def _cut(
    new: Array, held: int, weights: tuple, carried: Array, levels: Array
) -> tuple[Array, Array]:
    """A slice's rows and windows, given `new` samples after the `held` ones of an open step."""
    open_samples, open_rows = carried[_SAMPLES_AT:_ROWS_AT], carried[_ROWS_AT:]
    samples = np.empty(held + len(new), np.float32)
    _copy(open_samples[:held], samples)
    _copy(new, samples[held:])
    tracked, frames = held // FRAME_SAMPLES, len(samples) // FRAME_SAMPLES
    untracked = samples[tracked * FRAME_SAMPLES : frames * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    rows = np.empty(frames * COLUMNS, np.float32)
    _copy(open_rows[: tracked * COLUMNS], rows)
    _copy(track_frames(untracked, weights, carried, levels).reshape(-1), rows[tracked * COLUMNS :])
    whole = frames - frames % STEP_FRAMES
    _copy(samples[whole * FRAME_SAMPLES :], open_samples)
    _copy(rows[whole * COLUMNS :], open_rows)
    windows = windowed(samples[: whole * FRAME_SAMPLES], carried[STATE_SINGLES:_SAMPLES_AT])
    return rows.reshape(-1, COLUMNS), windows


@kernel(inline="always")
def _copy(source: Array, to: Array) -> None:
    for n in range(len(source)):
        to[n] = source[n]


class Frontend:
    def __init__(self, pitch: Weights, rate_hz: int) -> None:
        self.rate_hz = rate_hz
        self.sample_count = 0
        self.has_work = False
        self._resampler = Resampler(rate_hz)
        self._weights = tuple(pitch)
        self._carried, self._levels = np.zeros(_CARRIED, np.float32), new_levels()
        self._queued: list[Array] = []
        self._waiting: Array | None = None  # at 16 kHz: what the last slice had no room for
        self._taken = 0

    @property
    def frame_count(self) -> int:
        """How many frames lie within the audio."""
        return -(-self.sample_count * RATE_HZ // (self.rate_hz * FRAME_SAMPLES))

    def queue(self, samples: Array) -> None:
        self.sample_count += len(samples)
        self._queued.append(samples)
        self.has_work = True

    def close(self) -> None:
        """Add what the resampler held back, and the silence that ends the last syllable."""
        silence = np.zeros((FLUSH_STEPS + 1) * STEP_SAMPLES, np.float32)
        self._waiting = np.concatenate([self.resample(), self._resampler.flush(), silence])
        self.has_work = True

    def resample(self) -> Array:
        """All that is yet to be analysed, at 16 kHz."""
        queued, waiting, self._queued = self._queued, self._waiting, []
        if not queued:
            return np.empty(0, np.float32) if waiting is None else waiting
        new = self._resampler.feed(queued[0] if len(queued) == 1 else np.concatenate(queued))
        return new if waiting is None else np.concatenate([waiting, new])

    def next_slice(self, samples: Array) -> Slice:
        """Analyse the first of those samples. The rest wait."""
        steps, held = divmod(self._taken, STEP_SAMPLES)
        room = SLICE_STEPS * STEP_SAMPLES - held
        self.has_work = len(samples) > room
        samples, self._waiting = (
            (samples[:room], samples[room:]) if self.has_work else (samples, None)
        )
        self._taken += len(samples)
        rows, windows = _cut(samples, held, self._weights, self._carried, self._levels)
        return Slice(steps * STEP_FRAMES - ROW_LAG, held // FRAME_SAMPLES, samples, rows, windows)
