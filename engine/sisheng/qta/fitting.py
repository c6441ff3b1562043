"""`fit`: the pitch targets of a whole phrase, by the cost that TargetOptimizer minimises."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from sisheng.arrays import Array
from sisheng.errors import InputError
from sisheng.events import Target
from sisheng.qta.model import OFFSET, contour_st, sample_edges
from sisheng.qta.search import search
from sisheng.qta.step import CENTRE

MAX_ORDER = 10
MAX_SETTING = 1e9
MIN_TAU_S, MAX_TAU_S = 0.001, 1.0
# Each round tries this many places for every boundary, around the best of the round before.
BOUNDARY_PLACES = 9
BOUNDARY_REACHES = (1.0, 1.0, 0.25, 0.06)


@dataclass(frozen=True, eq=False)
class Fit:
    """Targets, one for each syllable between `boundaries` (s), and how well they fit.

    `rmse` is in semitones, and `cost` is the squared error plus the penalty. The contour starts at
    rest at `start_st`, the pitch of the first sample.
    """

    targets: list[Target]
    rmse: float
    cost: float
    boundaries: Array
    start_st: float
    order: int

    def contour_st(self, times: ArrayLike) -> Array:
        """Modelled pitch in semitones re 1 Hz; outside the boundaries it holds its end values."""
        rows = np.array([(t.slope, t.offset, t.tau) for t in self.targets], float)
        return contour_st(
            np.asarray(times, float), self.boundaries, rows, self.start_st, self.order
        )


def fit(
    times: ArrayLike,
    f0_hz: ArrayLike,
    boundaries: ArrayLike,
    *,
    order: int = 5,
    regularisation: float = 0.01,
    slope_weight: float = 1.0,
    offset_weight: float = 0.5,
    tau_weight: float = 0.1,
    slope_range: float = 50.0,
    offset_range: float = 20.0,
    tau_s: float = 0.020,
    tau_range_s: float = 0.005,
    optimise_boundaries: bool = False,
    boundary_range_s: float = 0.040,
) -> Fit:
    """Fit all syllables' targets jointly (Gao et al. 2020, equation 3).

    `times` (s) and `f0_hz` are the samples; those that are 0 or NaN, or lie outside the
    `boundaries` (s, one more than the syllables), are left out. The defaults are TargetOptimizer's.

    The cost is the squared error in semitones plus `regularisation` times each target's weighted
    squared distance from slope 0, the mean pitch and `tau_s`. As in TargetOptimizer, `tau_weight`
    applies to milliseconds. Each range is the distance allowed from that preferred value, in
    st/s, st and s. With `optimise_boundaries`, inner boundaries may move by `boundary_range_s`.
    """
    if not isinstance(order, Integral) or not 1 <= order <= MAX_ORDER:
        raise InputError(f"The filter order must be a whole number from 1 to {MAX_ORDER}.")
    _check_settings(
        regularisation=regularisation,
        slope_weight=slope_weight,
        offset_weight=offset_weight,
        tau_weight=tau_weight,
        slope_range=slope_range,
        offset_range=offset_range,
        tau=tau_s,
        tau_range=tau_range_s,
        boundary_range=boundary_range_s,
    )
    if round(tau_s - tau_range_s, 9) < MIN_TAU_S or tau_s + tau_range_s > MAX_TAU_S:
        raise InputError(
            f"The time constant must stay between {MIN_TAU_S * 1000:g} and {MAX_TAU_S * 1000:g} ms,"
            f" but {tau_s * 1000:g} ± {tau_range_s * 1000:g} ms does not."
        )
    given = _boundaries(boundaries)
    sample_s, pitch_st = _voiced_samples(times, f0_hz, given)

    mean_st = float(pitch_st.sum()) / len(pitch_st)
    pitch_st -= mean_st
    weights = (slope_weight, offset_weight, tau_weight * 1e6)
    prior = np.array(
        [
            [0.0, 0.0, tau_s],
            [regularisation * weight for weight in weights],
            [-slope_range, -offset_range, tau_s - tau_range_s],
            [slope_range, offset_range, tau_s + tau_range_s],
        ],
        float,
    )
    start = np.zeros(order)
    start[0] = pitch_st[0]
    targets = prior[CENTRE : CENTRE + 1].repeat(len(given) - 1, axis=0)
    limits = given
    for reach in (0.0, *BOUNDARY_REACHES) if optimise_boundaries else (0.0,):
        ends_s = _other_ends(limits, given, reach, boundary_range_s)
        phrase = (sample_s, pitch_st, limits, sample_edges(sample_s, limits))
        cost, squares, targets, limits = search(phrase, (0,) * order, start, prior, targets, ends_s)
    if not math.isfinite(cost):
        raise InputError("The fit overflows; check that times and boundaries are in seconds.")
    targets[:, OFFSET] += mean_st
    return Fit(
        targets=[Target(*row) for row in targets.tolist()],
        rmse=math.sqrt(squares / len(pitch_st)),
        cost=cost,
        boundaries=limits,
        start_st=float(start[0]) + mean_st,
        order=order,
    )


def _other_ends(limits: Array, given: Array, reach: float, range_s: float) -> Array:
    """Places to try for each syllable's end: near `limits`, and within range of `given`."""
    if not reach:
        return np.empty((len(limits) - 1, 0))
    ends_s = limits[1:, None] + np.linspace(-1, 1, BOUNDARY_PLACES) * reach * range_s
    return np.clip(ends_s, given[1:, None] - range_s, given[1:, None] + range_s)


def _check_settings(**settings: float) -> None:
    for name, value in settings.items():
        if not isinstance(value, (float, int, Real)) or not 0 <= value <= MAX_SETTING:
            raise InputError(
                f"The {name.replace('_', ' ')} must be a number from 0 to {MAX_SETTING:g}, "
                f"not {value!r}."
            )


def _numbers(values: ArrayLike, name: str) -> Array:
    try:
        numbers = np.array(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The {name} must be a list of numbers.") from error
    if numbers.ndim != 1:
        raise InputError(f"The {name} must be a flat list of numbers.")
    return numbers


def _boundaries(values: ArrayLike) -> Array:
    boundaries = _numbers(values, "boundaries")
    if len(boundaries) < 2:
        raise InputError("At least two boundaries are needed: a syllable's start and its end.")
    if not (np.isfinite(boundaries).all() and (boundaries[1:] > boundaries[:-1]).all()):
        raise InputError("The boundaries must be finite times, each later than the one before.")
    return boundaries


def _voiced_samples(times: ArrayLike, f0_hz: ArrayLike, boundaries: Array) -> tuple[Array, Array]:
    """The times and semitones of the samples that the fit is to follow."""
    sample_s, hz = _numbers(times, "times"), _numbers(f0_hz, "pitch values")
    if len(sample_s) != len(hz):
        raise InputError(f"There are {len(sample_s)} times but {len(hz)} pitch values.")
    if not (np.isfinite(sample_s).all() and (sample_s[1:] >= sample_s[:-1]).all()):
        raise InputError("The times must be finite and in ascending order.")
    if ((hz < 0) | (hz == np.inf)).any():
        raise InputError("Pitch values must be positive and in Hz, with 0 or NaN where unvoiced.")
    kept = (hz > 0) & (sample_s >= boundaries[0]) & (sample_s <= boundaries[-1])
    if not kept.any():
        raise InputError(
            f"No voiced pitch sample lies between the first boundary ({boundaries[0]:g} s) "
            f"and the last ({boundaries[-1]:g} s)."
        )
    return sample_s[kept], 12 * np.log2(hz[kept])
