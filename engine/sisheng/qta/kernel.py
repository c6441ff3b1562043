"""The joint regularised fit of neighbouring syllables' targets, callable from compiled code."""

import math

import numpy as np

from sisheng.arrays import Array
from sisheng.qta.model import OFFSET, TAU, Poles, Samples, compiled, cross
from sisheng.qta.step import CENTRE, HIGH, LOW, WEIGHT, plan_step

# TargetOptimizer's defaults, with tau in seconds and offsets relative to the mean pitch.
DEFAULT_PRIOR = np.array(
    [[0.0, 0.0, 0.020], [0.01, 0.005, 1000.0], [-50.0, -20.0, 0.015], [50.0, 20.0, 0.025]]
)

# The most steps to take, and the share of the cost that a step must promise to save.
Effort = tuple[int, float]
LIVE_EFFORT = (8, 3e-3)
LIVE_POLES = (0,) * 5
HALVINGS = 6


@compiled
def descend(
    phrase: Samples, poles: Poles, start: Array, prior: Array, targets: Array, effort: Effort
) -> tuple[float, float, Array]:
    """Move `targets` to the nearest minimum; the cost, the squared error and the states there.

    The first step leaves tau alone, which makes it a linear problem that needs no good start.
    `start` is the state at the first boundary.
    """
    steps, tolerance = effort
    order, count = len(poles), len(targets)
    states, tried_states = np.zeros((count + 1, 2 * order)), np.zeros((count + 1, 2 * order))
    trace, tried = np.zeros((len(phrase[0]), 2)), np.zeros((count, 3))
    gains = np.zeros((count, 3, order + 1))
    for k in range(order):
        tried_states[0, k] = start[k]
    cost = squares = math.inf
    for step in range(steps + 1):
        if step:
            gain = plan_step(phrase, poles, prior, targets, states, trace, step == 1, gains)
            if not gain > tolerance * cost + 1e-9:
                if step == 1:
                    continue
                break
        share = 1.0
        for _ in range(HALVINGS):
            tried_squares = penalty = 0.0
            for s in range(count):
                for p in range(3):
                    value = targets[s, p] + share * gains[s, p, order]
                    for k in range(order):
                        value += gains[s, p, k] * (tried_states[s, k] - states[s, k])
                    tried[s, p] = min(max(value, prior[LOW, p]), prior[HIGH, p])
                    penalty += prior[WEIGHT, p] * (tried[s, p] - prior[CENTRE, p]) ** 2
                tried_squares += cross(phrase, poles, s, tried, tried_states, trace)
            if tried_squares + penalty < cost:
                break
            share *= 0.4
        if not tried_squares + penalty < cost:
            break
        cost, squares = tried_squares + penalty, tried_squares
        for s in range(count + 1):
            for k in range(2 * order):
                states[s, k] = tried_states[s, k]
        for s in range(count):
            for p in range(3):
                targets[s, p] = tried[s, p]
    return cost, squares, states


@compiled
def fit_window(times: Array, pitch_st: Array, boundaries: Array, targets: Array) -> float:
    """Fit a few syllables with the default settings, and give the RMSE in semitones.

    `times` (s) ascend; samples outside the `boundaries` (n + 1 of them) or not finite are left out.
    `targets` (n, 3: slope, offset, tau) holds the start and gets the answer; a row whose tau is 0
    starts cold. With no sample at all, each row becomes (0, 0, 0.02) and the RMSE is 0.
    """
    count = len(targets)
    kept_s, kept_st = np.zeros(len(times)), np.zeros(len(times))
    limits_s, edges = np.zeros(count + 1), np.zeros(count + 1, np.int64)
    i = kept = 0
    mean_st = 0.0
    for s in range(count + 1):
        limits_s[s] = boundaries[s]
        while i < len(times) and not (times[i] > boundaries[s] if s else times[i] >= boundaries[0]):
            if s and math.isfinite(times[i] + pitch_st[i]):
                kept_s[kept], kept_st[kept] = times[i], pitch_st[i]
                mean_st += pitch_st[i]
                kept += 1
            i += 1
        edges[s] = kept
    mean_st /= max(kept, 1)
    for i in range(kept):
        kept_st[i] -= mean_st

    prior, found = np.zeros((4, 3)), np.zeros((count, 3))
    for p in range(3):
        for row in range(4):
            prior[row, p] = DEFAULT_PRIOR[row, p]
        for s in range(count):
            value = targets[s, p] - (mean_st if p == OFFSET else 0.0)
            warm = kept > 0 and targets[s, TAU] > 0 and math.isfinite(value)
            found[s, p] = value if warm else prior[CENTRE, p]
    start = np.zeros(len(LIVE_POLES))
    start[0] = kept_st[0] if kept else 0.0
    phrase = (kept_s, kept_st, limits_s, edges)
    _, squares, _ = descend(phrase, LIVE_POLES, start, prior, found, LIVE_EFFORT)
    for s in range(count):
        for p in range(3):
            targets[s, p] = found[s, p] + (mean_st if p == OFFSET else 0.0)
    return math.sqrt(squares / kept) if kept and math.isfinite(squares) else 0.0
