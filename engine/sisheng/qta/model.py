"""The target approximation model, compiled. docs/qta.md has the equations.

Within a syllable, pitch is `slope * t + offset + P(t) * exp(-t / tau)`. The polynomial P makes the
contour continue the *state*: its Taylor coefficients at the end of the syllable before.
"""

import math

import numpy as np

from sisheng.arrays import Array
from sisheng.compiling import kernel

# As many zeros as the filter has poles. A tuple's length is part of its type, so every order gets
# its own compiled code, with loops of fixed length.
Poles = tuple[int, ...]
# Sample times (s), pitch (st), boundaries (s) and edges: syllable s owns samples edges[s:s + 2].
Samples = tuple[Array, Array, Array, Array]

# The columns of `targets`, in st/s, st and s.
SLOPE, OFFSET, TAU = 0, 1, 2

# Past this many time constants the transient is below rounding, and exp() would go subnormal.
SETTLED = 80.0

compiled = kernel(nogil=True, error_model="numpy", fastmath={"contract", "reassoc"})


@compiled
def decay(taus: float) -> float:
    return math.exp(-taus) if taus < SETTLED else 0.0


@compiled
def cross(
    phrase: Samples, poles: Poles, s: int, targets: Array, states: Array, trace: Array
) -> float:
    """Run syllable s from `states[s]` into `states[s + 1]`, and give its sum of squared errors.

    A row of `states` is a state and then P's coefficients; a row of `trace` is a sample's error
    (model less pitch) and decay.
    """
    times, pitch_st, boundaries, edges = phrase
    order = len(poles)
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


@compiled
def sample_edges(times: Array, boundaries: Array) -> Array:
    """A phrase's edges. A sample on a boundary goes to the syllable before, if there is one."""
    edges = np.zeros(len(boundaries), np.int64)
    i = 0
    for s in range(1, len(boundaries)):
        while i < len(times) and times[i] <= boundaries[s]:
            i += 1
        edges[s] = i
    return edges


@compiled
def run(phrase: Samples, poles: Poles, start_st: float, targets: Array) -> Array:
    """Each sample's error (model less pitch), for a contour that starts at rest at `start_st`."""
    states = np.zeros((len(targets) + 1, 2 * len(poles)))
    trace = np.zeros((len(phrase[0]), 2))
    states[0, 0] = start_st
    for s in range(len(targets)):
        cross(phrase, poles, s, targets, states, trace)
    return trace[:, 0]


def contour_st(
    times: Array, boundaries: Array, targets: Array, start_st: float, order: int = 5
) -> Array:
    """The model's pitch at `times`, in any order. Outside the boundaries it holds its end values.

    `targets` has a row (slope, offset, tau) for each syllable.
    """
    inside = np.clip(times, boundaries[0], boundaries[-1]).astype(float).ravel()
    rank = np.argsort(inside, kind="stable")
    ranked = inside[rank]
    phrase = (ranked, np.zeros(len(ranked)), boundaries, sample_edges(ranked, boundaries))
    pitch_st = np.empty(len(ranked))
    pitch_st[rank] = run(phrase, (0,) * order, start_st, targets)
    return np.where(np.isnan(times), np.nan, pitch_st.reshape(np.shape(times)))
