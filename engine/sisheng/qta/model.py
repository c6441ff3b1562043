"""The target approximation model, compiled. docs/qta.md has the equations.

Within a syllable, pitch is `slope * t + offset + P(t) * exp(-t / tau)`. The polynomial P makes the
contour continue the *state*: its Taylor coefficients at the end of the syllable before.
"""

import math

from numba import njit

from sisheng.arrays import Array

# One number for each order of the filter. Being a tuple, it gives every order its own compiled
# code, with loops of fixed length.
State = tuple[float, ...]
# Sample times (s), pitch (st), boundaries (s) and edges: syllable s owns samples edges[s:s + 2].
Phrase = tuple[Array, Array, Array, Array]

# The columns of `targets`, in st/s, st and s.
SLOPE, OFFSET, TAU = 0, 1, 2

# Past this many time constants the transient is below rounding, and exp() would go subnormal.
SETTLED = 80.0

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "reassoc"})


@compiled
def decay(taus: float) -> float:
    return math.exp(-taus) if taus < SETTLED else 0.0


@compiled
def cross(
    phrase: Phrase, start: State, s: int, targets: Array, states: Array, trace: Array
) -> float:
    """Run syllable s from `states[s]` into `states[s + 1]`, and give its sum of squared errors.

    A row of `states` is a state and then P's coefficients; a row of `trace` is a sample's error
    (model less pitch) and decay.
    """
    times, pitch_st, boundaries, edges = phrase
    order = len(start)
    slope, offset, rate = targets[s, SLOPE], targets[s, OFFSET], 1.0 / targets[s, TAU]
    for k in range(order):
        states[s, order + k] = 0.0
    series = 1.0
    for j in range(order):
        for k in range(order - j):
            aim = offset if k == 0 else slope if k == 1 else 0.0
            states[s, order + k + j] += series * (states[s, k] - aim)
        series *= rate / (j + 1)

    squares = 0.0
    for i in range(edges[s], edges[s + 1]):
        t = times[i] - boundaries[s]
        fading = decay(rate * t)
        transient = 0.0
        for k in range(order):
            transient = transient * t + states[s, 2 * order - 1 - k]
        error = slope * t + offset + transient * fading - pitch_st[i]
        trace[i, 0], trace[i, 1] = error, fading
        squares += error * error

    # Expand P about the syllable's end, then multiply by the series of the exponential there.
    length = max(boundaries[s + 1] - boundaries[s], 0.0)
    for k in range(order):
        states[s + 1, k] = states[s, order + k]
    for j in range(order - 1):
        for k in range(order - 2, j - 1, -1):
            states[s + 1, k] += length * states[s + 1, k + 1]
    fading = decay(rate * length)
    for k in range(order - 1, -1, -1):
        total = offset + slope * length if k == 0 else slope if k == 1 else 0.0
        series = fading
        for j in range(k + 1):
            total += series * states[s + 1, k - j]
            series *= -rate / (j + 1)
        states[s + 1, k] = total
    return squares
