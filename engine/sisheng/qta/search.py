"""The search past the nearest minimum: other time constants and, on request, other boundaries.

The filter forgets within a few syllables, so each alternative is tried on a short window and the
time stays linear in the phrase's length.
"""

import numpy as np

from sisheng.arrays import Array
from sisheng.qta.kernel import descend
from sisheng.qta.model import TAU, Poles, Samples, compiled, sample_edges
from sisheng.qta.step import HIGH, LOW

# A long phrase takes as many steps as its slowest syllable, so the passes over the whole phrase
# are kept short and the windows do most of the work.
FIRST_EFFORT = (3, 1e-3)
LAST_EFFORT = (8, 1e-7)
TRIAL_EFFORT = (8, 1e-3)
SYLLABLES_BEFORE, SYLLABLES_AFTER = 1, 2
# Moving a boundary never leaves a syllable shorter than this.
SHORTEST_S = 0.02


@compiled
def search(
    phrase: Samples, poles: Poles, start: Array, prior: Array, targets: Array, ends_s: Array
) -> tuple[float, float, Array, Array]:
    """The cost, squared error, targets and boundaries of the best fit found from `targets`.

    `ends_s[s]` lists other places to try for the end of syllable s; it may have no columns.
    """
    times, pitch_st, given, edges = phrase
    cost, squares, _ = descend(phrase, poles, start, prior, targets, FIRST_EFFORT)
    found, boundaries, state, count = targets.copy(), given.copy(), start, len(targets)
    first_sample = 0
    for s in range(count):
        first, stop = max(s - SYLLABLES_BEFORE, 0), min(s + SYLLABLES_AFTER + 1, count)
        samples = slice(first_sample, edges[stop])
        here = s - first
        best_cost, best_states, best_edges = np.inf, np.zeros((1, 1)), edges
        # First as it is, then with tau at either bound, then with each other end.
        for trial in range(3 + (ends_s.shape[1] if s < count - 1 else 0)):
            tried, limits = found[first:stop].copy(), boundaries[first : stop + 1].copy()
            if trial >= 3:
                limits[here + 1] = ends_s[s, trial - 3]
                before, end, after = limits[here], limits[here + 1], limits[here + 2]
                if min(end - before, after - end) < SHORTEST_S:
                    continue
            elif trial:
                tried[here, TAU] = prior[LOW if trial == 1 else HIGH, TAU]
                if tried[here, TAU] == found[s, TAU]:
                    continue
            window = (
                times[samples],
                pitch_st[samples],
                limits,
                sample_edges(times[samples], limits),
            )
            tried_cost, _, states = descend(window, poles, state, prior, tried, TRIAL_EFFORT)
            if tried_cost < best_cost or not trial:
                best_cost, best_states, best_edges = tried_cost, states, window[3]
                boundaries[s + 1] = limits[here + 1]
                for row in range(stop - first):
                    for p in range(3):
                        found[first + row, p] = tried[row, p]
        if s >= SYLLABLES_BEFORE:
            state, first_sample = best_states[1], first_sample + best_edges[1]

    moved = (times, pitch_st, boundaries, sample_edges(times, boundaries))
    found_cost, found_squares, _ = descend(moved, poles, start, prior, found, LAST_EFFORT)
    if found_cost < cost:
        return found_cost, found_squares, found, boundaries
    return cost, squares, targets, given
