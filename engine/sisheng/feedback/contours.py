"""From a tone's shape to its qTA contour, and what the melody and the correction share."""

from itertools import pairwise

import numpy as np

from sisheng.arrays import Array
from sisheng.errors import InputError
from sisheng.feedback.shapes import Scale, Shape
from sisheng.qta.model import contour_st

# Praat's overlap-add lengthens a sound three times at most.
SLOWEST, FASTEST = 0.35, 2.0
# Brisker than everyday speech, as a teacher's tones are; and brisker still in a short syllable,
# which would otherwise end before it reached its target.
TAU_S = 0.012
TAUS_PER_SYLLABLE = 20


def tone_contour_st(
    times: Array,
    shape: Shape,
    scale: Scale,
    rime_s: tuple[float, float],
    before_st: float | None = None,
) -> Array:
    """The pitch at `times` of a syllable whose final spans `rime_s`.

    Each stretch of the shape is one target. The contour starts at `times[0]`, from `before_st`
    where the voice carries on from an earlier syllable.
    """
    start_s, end_s = rime_s
    corners = [(start_s + share * (end_s - start_s), scale.pitch_st(at)) for share, at in shape]
    if times[0] < start_s:
        corners.insert(0, (times[0], corners[0][1]))
    tau_s = min(TAU_S, (end_s - corners[0][0]) / TAUS_PER_SYLLABLE)
    targets = [
        ((to_st - from_st) / (to_s - from_s), from_st, tau_s)
        for (from_s, from_st), (to_s, to_st) in pairwise(corners)
    ]
    boundaries = np.array([time_s for time_s, _ in corners])
    start_st = corners[0][1] if before_st is None else before_st
    return contour_st(times, boundaries, np.array(targets), float(start_st))


def to_hz(pitch_st: Array) -> Array:
    return np.exp2(pitch_st / 12)


def hz_frames(pitch_st: Array) -> list[float | None]:
    """A contour as events carry it: in Hz, and None in place of NaN."""
    return [hz if hz > 0 else None for hz in to_hz(pitch_st).round(1).tolist()]


def check_speed(speed: float) -> None:
    if not SLOWEST <= speed <= FASTEST:
        raise InputError(f"The speed must be between {SLOWEST} and {FASTEST:g}, not {speed}.")
