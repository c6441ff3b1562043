"""New tones for one short piece of a recording."""

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S, FRAME_SAMPLES, RATE_HZ
from sisheng.audio.resample import resample
from sisheng.feedback.resynthesis.changes import Change
from sisheng.feedback.resynthesis.loudness import centred, loudness, vowel_loudness
from sisheng.feedback.resynthesis.overlap_add import Piece
from sisheng.feedback.resynthesis.planning import plan
from sisheng.feedback.resynthesis.revoice import revoiced
from sisheng.feedback.shapes import Scale
from sisheng.pitch import track

# Overlap-add has failed in a frame whose pitch misses the plan by this much.
MISS_ST = 1.5
# Low tones are quiet in the middle. The dip is filled up to this share of its lower shoulder.
DIP_FILL = 0.7
MOST_GAIN = 5.0


def retoned(
    samples: Array, rate_hz: int, changes: list[Change], scale: Scale
) -> tuple[Array, Array]:
    """The piece with its `changes`, and their contour. Elsewhere samples stay, and it is NaN."""
    piece = Piece(samples, rate_hz)
    # Our tracker follows creak and faint voice better; Praat's pitch must agree with its pulses.
    hz = np.append(track(piece.narrow, RATE_HZ), 0)[: len(piece.pitch_st)]
    heard_st = np.where(hz > 0, 12 * np.log2(np.maximum(hz, 1)), piece.pitch_st)
    planned_st = plan(changes, heard_st, vowel_loudness(piece.narrow), scale)
    changed = ~np.isnan(planned_st)
    moved, pulses_s = piece.repitched(np.where(changed, planned_st, piece.pitch_st))

    wanted = loudness(piece.narrow)
    for change in changes:
        rime = wanted[change.rime_start : change.end]
        shoulder = np.minimum(np.maximum.accumulate(rime), np.maximum.accumulate(rime[::-1])[::-1])
        np.maximum(rime, np.minimum(DIP_FILL * shoulder, MOST_GAIN * rime), out=rime)

    frames = np.arange(len(samples)) / (rate_hz * FRAME_S)

    def per_sample(values: Array) -> Array:
        return np.interp(frames, np.arange(len(values)), values)

    moved = centred(moved, rate_hz)
    result = Piece(moved, rate_hz)
    moved = moved * per_sample(_gain(result.narrow, wanted, MOST_GAIN))
    failed = changed & ~(np.abs(result.pitch_st - planned_st) < MISS_ST)
    if failed.any():
        share = np.minimum(np.convolve(failed, (0.5, 1, 1, 1, 0.5))[2:-2], 1)
        inside = (pulses_s >= 0) & (pulses_s < len(piece.narrow) / RATE_HZ)
        voice = centred(revoiced(piece.narrow, pulses_s[inside]), RATE_HZ)
        gain = _gain(voice, wanted, np.inf)
        voice = resample(np.pad(voice, (0, FRAME_SAMPLES)), RATE_HZ, rate_hz)[: len(samples)]
        moved += (voice * per_sample(gain) - moved) * per_sample(share)

    # The recording's own offset goes back in, or the splices would thump.
    moved += samples - centred(samples, rate_hz)
    # The fade in lies within the first changed frame, so the syllable before is left alone.
    share = per_sample(changed & np.append(True, changed[:-1]))
    limit = max(1.0, float(np.abs(samples).max()))
    return samples + (np.clip(moved, -limit, limit) - samples) * share, planned_st


def _gain(narrow: Array, wanted: Array, most: float) -> Array:
    return np.minimum(wanted / (loudness(narrow) + 1e-9), most)
