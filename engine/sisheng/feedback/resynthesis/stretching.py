"""Slower or faster playback at the same pitch."""

import numpy as np

from sisheng.arrays import Array
from sisheng.feedback.resynthesis.overlap_add import PIECE_S, Piece

# Pieces are cut at their last third's quietest block, and overlap by a block on each side.
BLOCK_S = 0.01
CONTEXT_BLOCKS = 4


def stretched(samples: Array, rate_hz: int, factor: float) -> Array:
    """A recording of any length, made to last `factor` times as long."""
    block, longest = round(BLOCK_S * rate_hz), round(PIECE_S * rate_hz)
    output = np.zeros(round(len(samples) * factor), np.float32)
    start = 0
    while start < len(samples):
        stop = start + longest
        if stop + longest // 3 < len(samples):
            blocks = longest // 3 // block
            tail = samples[stop - blocks * block : stop].reshape(blocks, block)
            stop -= (blocks - int(tail.std(axis=1).argmin())) * block
        else:
            stop = len(samples)
        first = max(start - CONTEXT_BLOCKS * block, 0)
        piece = Piece(samples[first : stop + CONTEXT_BLOCKS * block], rate_hz).stretched(factor)
        origin, here = round(first * factor), round(start * factor)
        new = piece[here - origin : len(output) - origin]
        old = output[here : here + len(new)]
        fade = np.minimum(np.arange(len(new)) / (block * factor), 1) if start else 1
        old += (new - old) * fade
        start = stop
    return output
