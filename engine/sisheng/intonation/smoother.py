"""The posterior of the command signals given a state path, by a Kalman smoother.

Each filter is two first-order lags in a row, which makes the model a six-state linear system:
two phrase lags, two accent lags, the running accent command's amplitude, and the base value.
One pass forward and one back give the exact posterior means in time linear in the length.
"""

import math
from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.compiling import kernel
from sisheng.intonation.contour import STEP_S, LogPitch
from sisheng.intonation.model import ALPHA_PER_S, BETA_PER_S
from sisheng.intonation.path import PHRASE, StatePath

_P1, _P2, _A1, _A2, _AMPLITUDE, _BASE = range(6)
_STATES = 6
# The lags' exact response over one frame.
_P_KEEP = math.exp(-ALPHA_PER_S * STEP_S)
_P_PASS = ALPHA_PER_S * STEP_S * _P_KEEP
_A_KEEP = math.exp(-BETA_PER_S * STEP_S)
_A_PASS = BETA_PER_S * STEP_S * _A_KEEP
_A1_IN = 1 - _A_KEEP
_A2_IN = 1 - _A_KEEP - _A_PASS
# To first order, delaying a unit impulse by a frame moves this much from one lag to the other.
_P_DELAY = ALPHA_PER_S**2 * STEP_S
# Rows of the inputs' priors and posteriors.
_IMPULSE, _DELAY, _HELD, _RIPPLE = range(4)
_BASE_SD = 0.1


class Spreads(NamedTuple):
    """Standard deviations. In the paper's notation the first three are v_n, v_p and v_a."""

    noise: float
    phrase_signal: float = 0.0
    accent_signal: float = 0.0
    timing_frames: float = 0.0


class Posterior(NamedTuple):
    """`size` and the shifts, in frames, are by command; the signals u_p and u_a are by frame."""

    size: Array
    base: float
    onset_shift: Array
    offset_shift: Array
    phrase_signal: Array
    accent_signal: Array


def smooth(contour: LogPitch, prior: StatePath, size_sd: Array, spreads: Spreads) -> Posterior:
    """Condition on the contour. Each command's size has mean `prior.size` and deviation `size_sd`.

    With `timing_frames`, every command edge may also slide, to first order: the shifts are then a
    damped Gauss-Newton step on the times.
    """
    frames = len(contour.log_f0)
    is_phrase = prior.kind == PHRASE
    size_row = np.where(is_phrase, _IMPULSE, _HELD)
    shift_row = np.where(is_phrase, _DELAY, _RIPPLE)
    onset, offset = prior.onset, prior.offset
    mean, variance = np.zeros((2, 4, frames))
    variance[_IMPULSE] = spreads.phrase_signal**2
    variance[_RIPPLE] = spreads.accent_signal**2
    mean[size_row, onset] = prior.size
    variance[size_row, onset] = size_sd**2
    # An accent edge that slides adds or removes a sliver of the command beside it.
    sliver = (prior.size * spreads.timing_frames) ** 2
    variance[shift_row, onset] += sliver
    variance[_RIPPLE, offset - 1] += sliver * ~is_phrase
    restart = np.zeros(frames, np.bool_)
    restart[onset] = restart[offset] = True

    precision = contour.weight / spreads.noise**2
    base = prior.base + _condition(contour.log_f0 - prior.base, precision, restart, mean, variance)
    return Posterior(
        size=mean[size_row, onset],
        base=base,
        onset_shift=mean[shift_row, onset] / np.where(is_phrase, prior.size, -prior.size),
        offset_shift=mean[_RIPPLE, offset - 1] / prior.size,
        phrase_signal=mean[_IMPULSE],
        accent_signal=mean[_RIPPLE]
        + mean[_HELD, np.maximum.accumulate(np.arange(frames) * restart)],
    )


@kernel(nogil=True, fastmath=True)
def _condition(
    log_f0: Array, precision: Array, restart: Array, mean: Array, variance: Array
) -> float:
    """Turn the inputs' prior `mean` into their posterior mean, and return the base's."""
    frames = len(log_f0)
    gains = np.zeros((frames, _STATES))
    surprises = np.zeros((frames, 1))
    # The covariance, with the state's mean as one more column so that both advance together.
    moments = np.zeros((_STATES, _STATES + 1))
    moments[_BASE, _BASE] = _BASE_SD**2
    for k in range(frames):
        if restart[k]:
            for i in range(_STATES):
                moments[i, _AMPLITUDE] = moments[_AMPLITUDE, i] = 0.0
            moments[_AMPLITUDE, _AMPLITUDE] = variance[_HELD, k]
            moments[_AMPLITUDE, _STATES] = mean[_HELD, k]
        moments[_P1, _STATES] += ALPHA_PER_S * mean[_IMPULSE, k]
        moments[_P1, _P1] += ALPHA_PER_S**2 * variance[_IMPULSE, k]
        _add_noise(moments, _P1, _P_DELAY, -_P_DELAY, variance[_DELAY, k])
        if precision[k] > 0:
            for i in range(_STATES):
                gains[k, i] = moments[i, _P2] + moments[i, _A2] + moments[i, _BASE]
            trust = 1 / (gains[k, _P2] + gains[k, _A2] + gains[k, _BASE] + 1 / precision[k])
            expected = moments[_P2, _STATES] + moments[_A2, _STATES] + moments[_BASE, _STATES]
            surprises[k, 0] = (log_f0[k] - expected) * trust
            for i in range(_STATES):
                moments[i, _STATES] += gains[k, i] * surprises[k, 0]
                for j in range(_STATES):
                    moments[i, j] -= gains[k, i] * gains[k, j] * trust
            for i in range(_STATES):
                gains[k, i] *= trust
        _advance(moments)
        _add_noise(moments, _A1, _A1_IN, _A2_IN, variance[_RIPPLE, k])

    # The log-likelihood's gradient with respect to each state, carried back through time.
    p1 = p2 = a1 = a2 = amplitude = base = 0.0
    for k in range(frames - 1, -1, -1):
        drive = _A1_IN * a1 + _A2_IN * a2
        mean[_RIPPLE, k] += variance[_RIPPLE, k] * drive
        amplitude += drive
        p1, p2 = _P_KEEP * p1 + _P_PASS * p2, _P_KEEP * p2
        a1, a2 = _A_KEEP * a1 + _A_PASS * a2, _A_KEEP * a2
        error = surprises[k, 0] - gains[k, _P1] * p1 - gains[k, _P2] * p2 - gains[k, _BASE] * base
        error -= gains[k, _A1] * a1 + gains[k, _A2] * a2 + gains[k, _AMPLITUDE] * amplitude
        p2, a2, base = p2 + error, a2 + error, base + error
        mean[_IMPULSE, k] += variance[_IMPULSE, k] * ALPHA_PER_S * p1
        mean[_DELAY, k] += variance[_DELAY, k] * _P_DELAY * (p1 - p2)
        if restart[k]:
            mean[_HELD, k] += variance[_HELD, k] * amplitude
            amplitude = 0.0
    return _BASE_SD**2 * base


@kernel(inline="always")
def _add_noise(moments: Array, lag: int, first: float, second: float, variance: float) -> None:
    """Add a noise that enters a filter's two lags with weights `first` and `second`."""
    moments[lag, lag] += first * first * variance
    moments[lag, lag + 1] += first * second * variance
    moments[lag + 1, lag] += first * second * variance
    moments[lag + 1, lag + 1] += second * second * variance


@kernel(inline="always")
def _advance(moments: Array) -> None:
    """One frame on: T·[P | x] by columns, then P·Tᵀ by rows."""
    for j in range(_STATES + 1):
        moments[0, j], moments[1, j], moments[2, j], moments[3, j] = _lags(
            moments[0, j], moments[1, j], moments[2, j], moments[3, j], moments[_AMPLITUDE, j]
        )
    for i in range(_STATES):
        moments[i, 0], moments[i, 1], moments[i, 2], moments[i, 3] = _lags(
            moments[i, 0], moments[i, 1], moments[i, 2], moments[i, 3], moments[i, _AMPLITUDE]
        )


@kernel(inline="always")
def _lags(
    p1: float, p2: float, a1: float, a2: float, amplitude: float
) -> tuple[float, float, float, float]:
    return (
        _P_KEEP * p1,
        _P_KEEP * p2 + _P_PASS * p1,
        _A_KEEP * a1 + _A1_IN * amplitude,
        _A_KEEP * a2 + _A_PASS * a1 + _A2_IN * amplitude,
    )
