"""New tones for one short piece of a recording."""

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S, FRAME_SAMPLES, RATE_HZ
from sisheng.audio.resample import resample
from sisheng.feedback.resynthesis.changes import Change
from sisheng.feedback.resynthesis.overlap_add import Piece
from sisheng.feedback.resynthesis.planning import plan
from sisheng.feedback.resynthesis.revoice import revoiced
from sisheng.feedback.shapes import Scale

# Overlap-add has failed in a frame whose pitch misses the plan by this much.
MISS_ST = 1.5
# Low tones are quiet in the middle. The dip is filled up to this share of its lower shoulder.
DIP_FILL = 0.7
MOST_GAIN = 5.0
OFFSET_S = 0.025


def retoned(
    samples: Array, rate_hz: int, changes: list[Change], scale: Scale
) -> tuple[Array, Array]:
    """The piece with its `changes`, and their contour. Elsewhere samples stay, and it is NaN."""
    piece = Piece(samples, rate_hz)
    loudness = _loudness(piece.narrow)
    planned_st = plan(changes, piece.pitch_st, _loudness(_vowel_band(piece.narrow)), scale)
    changed = ~np.isnan(planned_st)
    moved, pulses_s = piece.repitched(np.where(changed, planned_st, piece.pitch_st))

    wanted = loudness.copy()
    for change in changes:
        rime = wanted[change.rime_start : change.end]
        shoulder = np.minimum(np.maximum.accumulate(rime), np.maximum.accumulate(rime[::-1])[::-1])
        np.maximum(rime, np.minimum(DIP_FILL * shoulder, MOST_GAIN * rime), out=rime)

    frames = np.arange(len(samples)) / (rate_hz * FRAME_S)

    def per_sample(values: Array) -> Array:
        return np.interp(frames, np.arange(len(values)), values)

    moved = _centred(moved, rate_hz)
    result = Piece(moved, rate_hz)
    moved = moved * per_sample(_gain(result.narrow, wanted, MOST_GAIN))
    failed = changed & ~(np.abs(result.pitch_st - planned_st) < MISS_ST)
    if failed.any():
        share = np.minimum(np.convolve(failed, (0.5, 1, 1, 1, 0.5))[2:-2], 1)
        inside = (pulses_s >= 0) & (pulses_s < len(piece.narrow) / RATE_HZ)
        voice = _centred(revoiced(piece.narrow, pulses_s[inside]), RATE_HZ)
        gain = _gain(voice, wanted, np.inf)
        voice = resample(np.pad(voice, (0, FRAME_SAMPLES)), RATE_HZ, rate_hz)[: len(samples)]
        moved += (voice * per_sample(gain) - moved) * per_sample(share)

    # The fade in lies within the first changed frame, so the syllable before is left alone.
    share = per_sample(changed & np.append(True, changed[:-1]))
    limit = max(1.0, float(np.abs(samples).max()))
    return samples + (np.clip(moved, -limit, limit) - samples) * share, planned_st


def _centred(samples: Array, rate_hz: int) -> Array:
    """Without the offset that pulses of one sign add up to, which would thump at a splice."""
    half = round(OFFSET_S * rate_hz / 2)
    offset = samples
    for _ in range(2):
        total = np.cumsum(np.pad(offset, half), dtype=float)
        offset = (total[2 * half :] - total[: -2 * half]) / (2 * half)
    centred: Array = samples - offset
    return centred


def _vowel_band(narrow: Array) -> Array:
    """Below about 1.5 kHz, where creak is strong and fricatives are weak."""
    return np.convolve(narrow, np.hanning(13) / 6)[6:-6]


def _loudness(narrow: Array) -> Array:
    """Each frame's RMS over about 30 ms, which spans even a low voice's pulses."""
    frames = len(narrow) // FRAME_SAMPLES + 1
    padded = np.pad(narrow - narrow.mean(), (FRAME_SAMPLES // 2, FRAME_SAMPLES))
    power = np.mean(padded[: frames * FRAME_SAMPLES].reshape(frames, -1) ** 2, axis=1)
    return np.sqrt(np.convolve(power, (0.1, 0.25, 0.3, 0.25, 0.1))[2:-2])


def _gain(narrow: Array, wanted: Array, most: float) -> Array:
    return np.minimum(wanted / (_loudness(narrow) + 1e-9), most)
