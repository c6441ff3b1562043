"""The search's living paths: a token for each state, and a shared trail of finished syllables.

Only places with a living token have a cell. A cell holds the three parts of the syllable that
leads to its place, the silence there, and the three parts of any other syllable said there.
"""

import numpy as np

from sisheng.arrays import Array
from sisheng.compiling import kernel

SAID, GAP, OTHER = 0, 3, 4
STATES = 7

# A token is a row: its score, the syllable under way, and its last finished one in the trail.
# LEAN is how much better its other reading has fitted.
SCORE, START, RIME, LAST, MATCH, LEAN = range(6)
TOKEN = 6
# A row of the trail is a finished syllable, the furthest place that its path has reached, and the
# row of the one before. Row 0 is no syllable, and counts the rows in use in place of that.
INDEX, END, REACHED, BEFORE = 0, 3, 6, 7
ASIDE = -1
"""The index of a syllable that is not the prompt's."""
HISTORY = 7
"""How many of a path's latest syllables are remembered."""
DEAD = np.float32(-1e30)
# `cells[PLACE, cell]` and `cells[CELL, place]` lead to each other. The last entry counts cells.
PLACE, CELL, COUNT = 0, 1, -1

_AGREEING_SLOTS = 6


def new_paths(places: int) -> tuple[Array, Array, Array]:
    """The tokens, cells and trail of a search that has not begun. Unused rows stay untouched."""
    tokens, cells = np.empty((places, STATES, TOKEN), np.float32), np.zeros((2, places + 1), int)
    tokens[0], cells[PLACE, COUNT] = 0, 1
    tokens[0, :, SCORE] = np.where(np.arange(STATES) == GAP, 0, DEAD)
    # Room for every token's own history, and for one step's new syllables.
    trail = np.empty((places * (STATES * HISTORY + 4) + 2, BEFORE + 1), np.float32)
    trail[0] = -2, -99, -99, -99, 0, 0, 0, 0
    return tokens, cells, trail


@kernel(inline="always")
def copy_row(source: Array, to: Array) -> None:
    for n in range(len(source)):
        to[n] = source[n]


@kernel()
def cell_at(tokens: Array, cells: Array, place: int) -> int:
    """A place's cell, made if need be."""
    cell = int(cells[CELL, place])
    if cell >= cells[PLACE, COUNT] or cells[PLACE, cell] != place:
        cell = cells[CELL, place] = cells[PLACE, COUNT]
        cells[PLACE, cell], cells[PLACE, COUNT] = place, cell + 1
        for state in range(STATES):
            tokens[cell, state, SCORE] = DEAD
    return cell


@kernel()
def tidy(tokens: Array, cells: Array, lead: float) -> None:
    """Count scores from `lead`, and drop the cells in which nothing lives."""
    for cell in range(cells[PLACE, COUNT] - 1, -1, -1):
        alive = False
        for state in range(STATES):
            if tokens[cell, state, SCORE] > DEAD:
                tokens[cell, state, SCORE] -= lead
                alive = True
        if not alive:
            last = cells[PLACE, COUNT] = cells[PLACE, COUNT] - 1
            for state in range(STATES):
                copy_row(tokens[last, state], tokens[cell, state])
            cells[PLACE, cell] = cells[PLACE, last]
            cells[CELL, cells[PLACE, cell]] = cell


@kernel()
def prune_trail(tokens: Array, trail: Array) -> None:
    """Keep only the rows that one of these tokens remembers."""
    used = int(trail[0, BEFORE])
    reach, moved = np.zeros(used + 1, np.int64), np.zeros(used + 1, np.int64)
    rows = tokens.reshape(-1, TOKEN)
    for token in rows:
        if token[SCORE] > DEAD:
            reach[int(token[LAST])] = HISTORY
    for row in range(used, 0, -1):
        before = int(trail[row, BEFORE])
        reach[before] = max(reach[before], reach[row] - 1)
    kept = 0
    for row in range(1, used + 1):
        if reach[row] > 0:
            kept += 1
            moved[row] = kept
            copy_row(trail[row], trail[kept])
            trail[kept, BEFORE] = moved[int(trail[row, BEFORE])]
    trail[0, BEFORE] = kept
    for token in rows:
        token[LAST] = moved[int(token[LAST])] if token[SCORE] > DEAD else 0


@kernel()
def leader(tokens: Array, cells: Array) -> tuple[int, int]:
    best = 0, 0
    for cell in range(cells[PLACE, COUNT]):
        for state in range(STATES):
            if tokens[cell, state, SCORE] > tokens[best[0], best[1], SCORE]:
                best = cell, state
    return best


@kernel()
def settle(tokens: Array, cells: Array, trail: Array, index: int, end: int) -> None:
    """Keep the paths that agree with syllable `index` ending at `end`, if there are any."""
    agreeing = np.zeros((cells[PLACE, COUNT], STATES), np.bool_)
    lead = float(DEAD)
    for cell in range(len(agreeing)):
        for state in range(STATES):
            token = tokens[cell, state]
            row = int(token[LAST]) if token[SCORE] > DEAD else 0
            while row and trail[row, END] >= end - _AGREEING_SLOTS:
                if trail[row, INDEX] == index and trail[row, END] <= end + _AGREEING_SLOTS:
                    agreeing[cell, state], lead = True, max(lead, token[SCORE])
                row = int(trail[row, BEFORE])
    if lead > DEAD:
        for cell in range(len(agreeing)):
            for state in range(STATES):
                if not agreeing[cell, state]:
                    tokens[cell, state, SCORE] = DEAD
        tidy(tokens, cells, lead)
