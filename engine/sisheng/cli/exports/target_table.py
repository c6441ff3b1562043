"""Fitted targets in TargetOptimizer's CSV layout."""

import numpy as np

from sisheng.qta import Fit

SHORTEST_FILLER_S = 0.01


def target_table(fit: Fit) -> str:
    """Row 0 is that program's filler up to the first syllable, at the contour's first pitch."""
    edges = np.array([0.0, max(fit.boundaries[0], SHORTEST_FILLER_S), *fit.boundaries[1:]])
    rows = [(0.0, fit.start_st, 0.01), *((t.slope, t.offset, t.tau * 1000) for t in fit.targets)]
    lines = ["target-No.,slope[st/s],offset[st],tau[ms],duration[s]"]
    for number, (row, duration_s) in enumerate(zip(rows, np.diff(edges), strict=True)):
        lines.append(",".join([str(number), *(f"{value:.6f}" for value in (*row, duration_s))]))
    return "\n".join(lines) + "\n"
