"""Least squares on the sizes and times of given commands, keeping their order and signs."""

import numpy as np

from sisheng.arrays import Array
from sisheng.intonation.contour import LogPitch
from sisheng.intonation.path import PHRASE, StatePath
from sisheng.intonation.smoother import Posterior, Spreads, smooth

MIN_SIZE = 0.02
MAX_SIZE = 1.5
# A pass expects the sizes that the last one found, but no more than this. Otherwise a command
# creeps, pass by pass, into a tall sliver that follows a consonant's blip.
_USUAL_MOST = 0.5
_SIZE_SD = 0.15
_CAUTIOUS = Spreads(noise=0.06, timing_frames=2.0)
# The linearisation holds for about one time constant of the accent filter.
_MAX_SHIFT_FRAMES = 4
_MIN_ACCENT_FRAMES = 5


def base_prior(contour: LogPitch, drop: float) -> float:
    """Where to expect the base: `drop` below the 5th percentile, which stands in for the paper's
    lowest frame because one octave error would move that."""
    heard = np.sort(contour.log_f0[contour.weight > 0])
    return float(heard[len(heard) // 20] - drop)


def bounded_smooth(
    contour: LogPitch, prior: StatePath, size_sd: float, spreads: Spreads
) -> Posterior:
    """Smooth; then, if some sizes left their range, pin those to its ends and smooth again."""
    deviations = np.full(len(prior.kind), size_sd)
    prior = prior._replace(size=prior.size.clip(-_USUAL_MOST, _USUAL_MOST))
    for _ in range(3):
        posterior = smooth(contour, prior, deviations, spreads)
        bounded = _bounded(posterior.size, prior.sign)
        strays = bounded != posterior.size
        if not strays.any():
            break
        deviations[strays] = 0
        prior = prior._replace(size=np.where(strays, bounded, prior.size))
    return posterior._replace(size=bounded)


def refine(
    contour: LogPitch, path: StatePath, steps: int, spreads: Spreads = _CAUTIOUS
) -> StatePath:
    """Take Gauss-Newton `steps` on times and sizes together, then fit the sizes alone."""
    for _ in range(steps):
        found = bounded_smooth(contour, path, _SIZE_SD, spreads)
        path = _shifted(path, found, len(contour.log_f0))._replace(size=found.size)
    found = bounded_smooth(contour, path, _SIZE_SD, Spreads(spreads.noise))
    return path._replace(size=found.size, base=found.base)


def _bounded(size: Array, sign: Array) -> Array:
    return sign * (sign * size).clip(MIN_SIZE, MAX_SIZE)


def _shifted(path: StatePath, found: Posterior, frames: int) -> StatePath:
    """Move each edge by its shift, but only so far that no two edges can cross."""
    is_phrase = path.kind == PHRASE
    rests = np.append(path.onset, frames - 1) - np.append(0, path.offset)
    # Neighbours share the rest between them, and an accent's edges share its spare length.
    before, after = (rests[:-1] + 1) // 2, rests[1:] // 2
    spare = np.maximum(path.offset - path.onset - _MIN_ACCENT_FRAMES, 0) // 2

    def whole(shift: Array) -> Array:
        return np.rint(shift.clip(-_MAX_SHIFT_FRAMES, _MAX_SHIFT_FRAMES)).astype(np.int64)

    onset = path.onset + whole(found.onset_shift).clip(-before, np.where(is_phrase, after, spare))
    offset = path.offset + whole(found.offset_shift).clip(-spare, after)
    return path._replace(onset=onset, offset=np.where(is_phrase, onset + 1, offset))
