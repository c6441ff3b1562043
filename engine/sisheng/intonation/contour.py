"""A pitch track made ready for analysis: log f0 on a 10 ms grid, with a weight for each frame."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sisheng.arrays import Array
from sisheng.errors import InputError

STEP_S = 0.01
MAX_SECONDS = 2 * 3600
# A phrase command comes before the voice that it shapes, maybe before the recording starts.
LEAD_FRAMES = 60
_TAIL_FRAMES = 10
_MIN_VOICED_FRAMES = 10
_OUTLIER_WINDOW_FRAMES = 15
_OUTLIER_SCALE = 0.2
_EDGE_WEIGHT = 0.4
# Points this close together come from a tracker, so a missing one means an unvoiced frame.
_DENSE_S = 0.03


class LogPitch(NamedTuple):
    """Frames every STEP_S from `start_s`, cut to the voiced stretch and its margins.

    `log_f0` is relative to `median_hz`, and joined by straight lines where there is no voice.
    `weight` is each frame's relative precision: 0 where unvoiced, low where the pitch is doubtful.
    """

    log_f0: Array
    weight: Array
    start_s: float
    median_hz: float


def checked_track(f0_hz: ArrayLike, step: float) -> Array:
    """A caller's pitch track as float64, with 0 for every unvoiced frame."""
    try:
        track = np.asarray(f0_hz, float)
    except (TypeError, ValueError) as error:
        raise InputError("f0_hz must be a sequence of numbers.") from error
    if track.ndim != 1:
        raise InputError(f"f0_hz must have one value a frame, but its shape is {track.shape}.")
    if not 0 < step <= 0.05:
        raise InputError(f"step is in seconds, above 0 and up to 0.05 (0.01 is usual), not {step}.")
    _check_length(len(track) * step)
    track = np.where(np.isnan(track), 0.0, track)
    if ((track != 0) & ((track < 10) | (track > 5000))).any():
        raise InputError("f0_hz must be in Hz, from 10 to 5000, with 0 or NaN where unvoiced.")
    return track


def track_from_points(times: Array, f0_hz: Array) -> Array:
    """Frames every STEP_S from the first of some ascending pitch points.

    A PitchTier does not record voicing. Points are joined by lines, as in Praat, except over gaps
    much longer than their usual spacing: so both measured and stylised tiers keep their meaning.
    """
    if len(times) < 2:
        return f0_hz
    times = times - times[0]
    _check_length(times[-1])
    at = np.arange(round(times[-1] / STEP_S) + 1) * STEP_S
    gaps = np.diff(times)
    usual_s = max(float(np.median(gaps)), STEP_S)
    joined = gaps < usual_s * (1.5 if usual_s <= _DENSE_S else 4)
    before = (np.searchsorted(times, at, "right") - 1).clip(0, len(gaps) - 1)
    on_point = np.minimum(at - times[before], times[before + 1] - at) <= STEP_S / 2
    return np.interp(at, times, f0_hz) * (joined[before] | on_point)


def prepare(track_hz: Array, step: float = STEP_S) -> LogPitch | None:
    """The contour of a checked track, or None if it has under 0.1 s of voice."""
    source = np.flatnonzero(track_hz > 0)
    if len(source) == 0:
        return None
    ratio = step / STEP_S
    first = round(source[0] * ratio) - LEAD_FRAMES
    at = np.arange(first, round(source[-1] * ratio) + _TAIL_FRAMES) / ratio
    voiced = np.interp(at, np.arange(len(track_hz)), track_hz > 0, left=0, right=0) >= 0.5
    if voiced.sum() < _MIN_VOICED_FRAMES:
        return None
    log_f0 = np.interp(at, source, np.log(track_hz[source]))
    median = np.sort(log_f0[voiced])[voiced.sum() // 2]
    return LogPitch(
        log_f0 - median, _weights(log_f0, voiced), first * STEP_S, float(np.exp(median))
    )


def runs(mask: Array) -> Array:
    """[n, 2]: the first index of each stretch of True, and the index after its last."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def _check_length(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise InputError(f"The contour is longer than {MAX_SECONDS // 3600} hours; split it.")


def _weights(log_f0: Array, voiced: Array) -> Array:
    """Trust a frame less beside a consonant, and far less if it jumps from its neighbours."""
    heard = log_f0[voiced]
    half = _OUTLIER_WINDOW_FRAMES // 2
    around = np.arange(len(heard))[:, None] + np.arange(-half, half + 1)
    usual = np.sort(heard.take(around, mode="clip"))[:, half]
    weight = np.zeros(len(log_f0))
    weight[voiced] = 1 / (1 + ((heard - usual) / _OUTLIER_SCALE) ** 4)
    weight[1:-1][~(voiced[:-2] & voiced[2:])] *= _EDGE_WEIGHT
    return weight
