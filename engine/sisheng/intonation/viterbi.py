"""The hard E-step: the likeliest state path for given command signals.

Scores are log-likelihood gains over resting throughout. A chain of sub-states with an exit from
each is the same as one score for each duration, so accents are scored whole, by end and length.
A rest lasts at least one frame.
"""

import numpy as np

from sisheng.arrays import Array
from sisheng.compiling import kernel
from sisheng.intonation.path import HIGH, PHRASE

_NEVER = -1e30


@kernel(nogil=True, fastmath=True)
def accent_gains(signal: Array, levels: Array, signal_sd: float, duration_score: Array) -> Array:
    """[sign, end, length]: the gain of an accent state at the best of `levels[sign]`."""
    signs, longest = len(levels), len(duration_score)
    gains = np.full((signs, len(signal), longest), _NEVER, np.float32)
    sums = np.zeros(longest, np.float32)
    lengths = np.arange(longest).astype(np.float32)
    for end in range(1, len(signal)):
        for length in range(longest - 1, 0, -1):
            sums[length] = sums[length - 1] + signal[end - 1]
        for sign in range(signs):
            row = gains[sign, end]
            for level in levels[sign]:
                slope, toll = np.float32(level / signal_sd**2), np.float32(level / 2)
                for length in range(longest):
                    gain = slope * (sums[length] - toll * lengths[length]) + duration_score[length]
                    row[length] = gain if gain > row[length] else row[length]
    return gains


@kernel(nogil=True)
def free_path(phrase_gains: Array, gains: Array) -> Array:
    """[n, 3] of kind, onset and offset under the looping topology: a phrase comes first, and at
    least one accent follows each phrase before the next."""
    signs, frames, longest = gains.shape
    # Row 0 rests after a phrase and row 1 after an accent. Each cell remembers the last command
    # (kind, onset, offset) and the row that came before it, -1 at the start.
    best = np.full((2, frames), _NEVER)
    last = np.full((2, frames, 4), -1, np.int32)
    for end in range(2, frames):
        for row in range(2):
            best[row, end] = best[row, end - 1]
            for field in range(4):
                last[row, end, field] = last[row, end - 1, field]
        score = max(best[1, end - 2], 0.0) + phrase_gains[end - 1]
        if score > best[0, end]:
            best[0, end] = score
            _note(last[0, end], PHRASE, end - 1, end, 1 if best[1, end - 2] > 0 else -1)
        for length in range(1, min(longest, end)):
            rest = end - length - 1
            row = int(best[1, rest] > best[0, rest])
            for sign in range(signs):
                score = best[row, rest] + gains[sign, end, length]
                if score > best[1, end]:
                    best[1, end] = score
                    _note(last[1, end], HIGH + sign, end - length, end, row)
    commands = np.zeros((frames // 2, 3), np.int64)
    first, rest = len(commands), frames - 1
    row = int(best[1, rest] > best[0, rest])
    while row >= 0:
        first -= 1
        for field in range(3):
            commands[first, field] = last[row, rest, field]
        row, rest = last[row, rest, 3], commands[first, 1] - 1
    return commands[first:]


@kernel(nogil=True)
def fixed_path(phrase_gains: Array, gains: Array, kinds: Array, ends: Array, reach: int) -> Array:
    """The same under a left-to-right topology: exactly `kinds`, in order; empty if they cannot fit.

    Each command ends within `reach` frames of its entry in `ends`, which must ascend. Without that
    band the search would grow with the square of the length.
    """
    _, frames, longest = gains.shape
    count, width = len(kinds), 2 * reach + 1
    # Cell (i, j): commands up to i are over by frame ends[i] - reach + j.
    best = np.full((count, width), _NEVER)
    last = np.zeros((count, width, 4), np.int32)
    for i in range(count):
        for j in range(width):
            end = ends[i] - reach + j
            if j > 0:
                best[i, j] = best[i, j - 1]
                for field in range(4):
                    last[i, j, field] = last[i, j - 1, field]
            if end >= frames:
                continue
            for length in range(1, min(2 if kinds[i] == PHRASE else longest, end)):
                earlier, score = 0, 0.0
                if i > 0:
                    earlier = min(end - length - 1 - (ends[i - 1] - reach), width - 1)
                    if earlier < 0:
                        break
                    score = best[i - 1, earlier]
                if kinds[i] == PHRASE:
                    score += phrase_gains[end - 1]
                else:
                    score += gains[kinds[i] - HIGH, end, length]
                if score > best[i, j]:
                    best[i, j] = score
                    _note(last[i, j], kinds[i], end - length, end, earlier)
    commands = np.zeros((count, 3), np.int64)
    j = width - 1
    if count == 0 or best[-1, j] < _NEVER / 2:
        return commands[:0]
    for i in range(count - 1, -1, -1):
        for field in range(3):
            commands[i, field] = last[i, j, field]
        j = last[i, j, 3]
    return commands


@kernel(inline="always")
def _note(cell: Array, kind: int, onset: int, offset: int, earlier: int) -> None:
    cell[0], cell[1], cell[2], cell[3] = kind, onset, offset, earlier
