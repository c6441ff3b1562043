"""One Gauss-Newton step for all targets at once, in time linear in the number of syllables.

A syllable reaches later ones only through the state that it hands on, so the normal equations
fall to a Riccati recursion: going backwards, the cost still to come is a quadratic in that state.
"""

import numpy as np

from sisheng.arrays import Array
from sisheng.qta.model import TAU, Poles, Samples, compiled, decay

# The rows of a `prior`, whose columns are those of `targets`.
CENTRE, WEIGHT, LOW, HIGH = 0, 1, 2, 3

# Keeps the step defined when a weight is zero and no sample bears on that parameter.
DAMPING = 1e-9


@compiled
def plan_step(
    phrase: Samples,
    poles: Poles,
    prior: Array,
    targets: Array,
    states: Array,
    trace: Array,
    hold_tau: bool,
    gains: Array,
) -> float:
    """Fill `gains`, and give the fall in cost that the step should bring.

    Parameter p of syllable s is to change by `gains[s, p] @ (change in its first state, 1)`.
    """
    times, _, boundaries, edges = phrase
    order = len(poles)
    # The variables are P's coefficients, then slope, offset and tau. Matrices are the curvature
    # of half the cost, with its gradient as one more column.
    slope, offset, tau, last = order, order + 1, order + 2, order + 3
    work = np.zeros((4, 2 * order + 4, 2 * order + 4))
    local, ahead, onward, scratch = work[0], work[1], work[2], work[3]
    gain = 0.0
    for s in range(len(targets) - 1, -1, -1):
        rate = 1.0 / targets[s, TAU]

        # The contour's derivative by tau is a multiple of t**order * decay, so a few sums of
        # powers give every product of two derivatives.
        for k in range(2 * order + 1):
            scratch[0, k] = scratch[1, k] = scratch[2, k] = 0.0
        sum_t = sum_tt = sum_error = sum_error_t = 0.0
        for i in range(edges[s], edges[s + 1]):
            t, error, fading = times[i] - boundaries[s], trace[i, 0], trace[i, 1]
            sum_t += t
            sum_tt += t * t
            sum_error += error
            sum_error_t += error * t
            term = fading
            for k in range(2 * order + 1):
                scratch[0, k] += term * fading
                if k <= order + 1:
                    scratch[1, k] += term
                    scratch[2, k] += term * error
                term *= t
        for j in range(order + 1):
            row = j if j < order else tau
            for k in range(order + 1):
                local[row, k if k < order else tau] = scratch[0, j + k]
            local[row, slope] = local[slope, row] = scratch[1, j + 1]
            local[row, offset] = local[offset, row] = scratch[1, j]
            local[row, last] = scratch[2, j]
        local[slope, slope], local[offset, offset] = sum_tt, edges[s + 1] - edges[s]
        local[slope, offset] = local[offset, slope] = sum_t
        local[slope, last], local[offset, last] = sum_error_t, sum_error

        # Add the cost to come, through the derivatives of the state handed on.
        if s < len(targets) - 1:
            length = max(boundaries[s + 1] - boundaries[s], 0.0)
            series = decay(rate * length)
            for k in range(order):
                onward[k, 0] = series
                series *= -rate / (k + 1)
                for j in range(order):
                    lower = onward[k - 1, j] if k else 0.0
                    onward[k, j + 1 if j + 1 < order else tau] = length * onward[k, j] + lower
            onward[0, slope], onward[1, slope], onward[0, offset] = length, 1.0, 1.0
            for k in range(order):
                for j in range(last):
                    total = 0.0
                    for n in range(order):
                        total += ahead[k, n] * onward[n, j]
                    scratch[k, j] = total
                scratch[k, last] = ahead[k, order]
            for i in range(last):
                for j in range(last + 1):
                    total = 0.0
                    for k in range(order):
                        total += onward[k, i] * scratch[k, j]
                    local[i, j] += total

        # Change variables from P's coefficients to the first state: rows, then columns.
        for k in range(order):
            scratch[0, k] = scratch[0, k - 1] * rate / k if k else 1.0
        by_tau = rate * rate * states[s, 2 * order - 1]
        for j in range(last + 1):
            for k in range(order):
                for n in range(k + 1, order):
                    local[k, j] += scratch[0, n - k] * local[n, j]
            local[offset, j] -= local[0, j]
            local[slope, j] -= local[1, j] if order > 1 else 0.0
            local[tau, j] *= by_tau
        for j in range(last):
            for k in range(order):
                for n in range(k + 1, order):
                    local[j, k] += scratch[0, n - k] * local[j, n]
            local[j, offset] -= local[j, 0]
            local[j, slope] -= local[j, 1] if order > 1 else 0.0
            local[j, tau] *= by_tau
        for p in range(3):
            local[order + p, order + p] += prior[WEIGHT, p] + DAMPING
            local[order + p, last] += prior[WEIGHT, p] * (targets[s, p] - prior[CENTRE, p])

        gain += _solve_syllable(local, poles, prior, targets, s, hold_tau, gains)
        for k in range(order):
            for j in range(order + 1):
                total = local[k, j if j < order else last]
                for p in range(3):
                    total += local[k, order + p] * gains[s, p, j]
                ahead[k, j] = total
    return gain


@compiled
def _solve_syllable(
    local: Array, poles: Poles, prior: Array, targets: Array, s: int, hold_tau: bool, gains: Array
) -> float:
    """Minimise one syllable's quadratic within its bounds, into `gains[s]`; the fall in cost."""
    order = len(poles)
    m, b, tau, last = order, order + 1, order + 2, order + 3
    held = 1 << TAU if hold_tau else 0
    released = 0
    step = (0.0, 0.0, 0.0)
    for _ in range(8):
        # Invert the block of the free parameters; the others get rows of zeros.
        f0, f1, f2 = 1.0 - (held & 1), 1.0 - (held >> 1 & 1), 1.0 - (held >> 2 & 1)
        d0, d1 = f0 / local[m, m], f1
        l10, l20 = local[b, m] * d0, local[tau, m] * d0
        d1 /= max(local[b, b] - l10 * local[b, m], DAMPING)
        across = local[tau, b] - l20 * local[b, m]
        l21 = across * d1
        d2 = f2 / max(local[tau, tau] - l20 * local[tau, m] - l21 * across, DAMPING)
        for p in range(3):
            gains[s, p, order] = local[order + p, last]
            for q in range(3):
                gains[s, p, order] += local[order + p, order + q] * step[q]
        pull = (gains[s, 0, order], gains[s, 1, order], gains[s, 2, order])
        for j in range(order + 1):
            r0, r1, r2 = (local[m, j], local[b, j], local[tau, j]) if j < order else pull
            r1 -= l10 * r0
            x2 = -(r2 - l20 * r0 - l21 * r1) * d2
            x1 = -r1 * d1 - l21 * x2
            gains[s, 0, j], gains[s, 1, j], gains[s, 2, j] = -r0 * d0 - l10 * x1 - l20 * x2, x1, x2

        # Go as far as the first bound, and hold that parameter there.
        share, blocked = 1.0, 0
        for p in range(3):
            move = gains[s, p, order]
            room = prior[HIGH if move > 0 else LOW, p] - targets[s, p] - step[p]
            if abs(move) * share > abs(room):
                share, blocked = abs(room / move), 1 << p
        step = (
            step[0] + share * gains[s, 0, order],
            step[1] + share * gains[s, 1, order],
            step[2] + share * gains[s, 2, order],
        )
        if not blocked:
            # A parameter held early may want to come back once the others have moved.
            for p in range(2 if hold_tau else 3):
                gradient = local[order + p, last]
                for q in range(3):
                    gradient += local[order + p, order + q] * step[q]
                inward = prior[LOW, p] + prior[HIGH, p] - 2 * (targets[s, p] + step[p])
                if (held & ~released) >> p & 1 and gradient * inward < 0:
                    blocked = 1 << p
            if not blocked:
                break
            released |= blocked
        held ^= blocked

    gain = 0.0
    for p in range(3):
        gains[s, p, order] = step[p]
        gain -= 2 * step[p] * local[order + p, last]
        for q in range(3):
            gain -= step[p] * local[order + p, order + q] * step[q]
    return gain
