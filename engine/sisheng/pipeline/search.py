"""A Viterbi search, slot by slot, for where syllables begin and end, and which they are.

From any place a reader may go on, jump back or ahead, or say something else. Only paths near the
best are followed, so work per slot hardly depends on the prompt's length.
"""

import numpy as np

from sisheng.arrays import Array
from sisheng.compiling import kernel
from sisheng.mandarin.contrasts import kindred_units
from sisheng.pipeline.encoder import SLOT_LAG
from sisheng.pipeline.paths import (
    ASIDE,
    BEFORE,
    COUNT,
    DEAD,
    END,
    GAP,
    INDEX,
    LAST,
    LEAN,
    MATCH,
    OTHER,
    PLACE,
    REACHED,
    RIME,
    SAID,
    SCORE,
    START,
    TOKEN,
    cell_at,
    copy_row,
    leader,
    prune_trail,
    tidy,
)
from sisheng.pipeline.routes import OR, aside_cost, jump_cost
from sisheng.units import FIRST_CLOSING, FIRST_INITIAL, FIRST_OPENING, SILENCE, UNITS

# Rows of a slot's log probabilities: of each part of a syllable or of QUIET; and for each unit its
# share among units of its kind, and what that costs a path. TOTAL holds each kind's probability.
KIND, MISFIT, SHARE, TOTAL = range(4)
QUIET = 3
_NOT_YET = np.float32(1)  # a misfit that no path has asked for

# Costs are in nats. An unexpected sound keeps this share of the probability of its kind, so a
# foreign accent or a hum still fills its place.
_ANY_SOUND = np.float32(0.1)
# A sound that learners confuse with the expected one counts for this much of it.
_KINDRED_SOUND = np.float32(0.2)
_KINDRED_SETS = kindred_units()
_KINDRED_ENDS = np.cumsum([0, *map(len, _KINDRED_SETS)])
_KINDRED = np.array([unit for units in _KINDRED_SETS for unit in sorted(units)])
_ANY_PART = np.float32(0.002)
_OTHER_COST = 1.0  # a slot, more than the sound that the encoder expects there
_OTHER_DOUBT = 0.5
_ABUTTING_SLOTS = 8
_SQUEEZE_COST = 3.0  # for each slot that a syllable is shorter than _SHORT_SLOTS
_SHORT_SLOTS = 6
_TELLING_SLOTS = 12  # a sound held longer says little more about which sound it is
_GAP_COST = 1.0
# In running speech the encoder merges short syllables; a word said alone it may split at a creak.
_RUNNING_BONUS = 1.5
_LONE_COST = 3.0
_BEAM = 50.0
_JUMP_BEAM = 36.0
# A jump further than this is tried only after a pause or an aside, and to an initial that is heard.
_NEAR = 3
_HEARD_INITIAL = 0.03
_HURRIED_REACH = 24
_ENDED_MARGIN = 3.0
_MOVED_SLOTS = 4


@kernel(fastmath=True, error_model="numpy")
def _weigh(probabilities: Array, free: bool, heard: Array) -> None:
    """Fill `heard` for one slot, but for the prompt's units."""
    edges = FIRST_INITIAL, FIRST_OPENING, FIRST_CLOSING, UNITS
    speech = 1 - probabilities[SILENCE]
    heard[KIND, QUIET] = np.log(probabilities[SILENCE] + np.float32(1e-6))
    for part in range(3):
        kind, squares = np.float32(1e-6), np.float32(0)
        for unit in range(edges[part], edges[part + 1]):
            kind += probabilities[unit]
            squares += probabilities[unit] * probabilities[unit]
            heard[MISFIT, unit] = _NOT_YET
        heard[TOTAL, part], heard[KIND, part] = kind, np.log(kind + _ANY_PART * speech)
        usual = np.log((squares / (kind * kind) + _ANY_SOUND) / (1 + _ANY_SOUND))
        heard[MISFIT, UNITS + part] = 0 if free else _OTHER_DOUBT * usual - _OTHER_COST


@kernel(fastmath=True, error_model="numpy", inline="always")
def _work_out(heard: Array, sounds: Array, part: int, unit: int) -> None:
    if heard[MISFIT, unit] == _NOT_YET:
        share = sounds[unit]
        for n in range(_KINDRED_ENDS[unit], _KINDRED_ENDS[unit + 1]):
            share += _KINDRED_SOUND * sounds[_KINDRED[n]]
        share /= heard[TOTAL, part]
        heard[MISFIT, unit] = np.log((share + _ANY_SOUND) / (1 + _ANY_SOUND))
        heard[SHARE, unit] = np.log(share + np.float32(0.002))


@kernel(fastmath=True, error_model="numpy", inline="always")
def _step_syllable(
    states: Array, entry: Array, cost: float, units: Array, sounds: Array, heard: Array, slot: int
) -> float:
    """Move one slot through a syllable's three states. Returns their best score."""
    best = float(DEAD)
    for part in range(2, -1, -1):
        token, unit = states[part], units[part]
        score = states[part - 1, SCORE] if part else entry[SCORE] - cost
        if max(score, token[SCORE]) < -_BEAM:
            token[SCORE] = DEAD
            continue
        if score > token[SCORE]:
            copy_row(states[part - 1] if part else entry, token)
            token[SCORE] = score
            if part == 0:
                token[START], token[MATCH], token[LEAN] = slot, 0, 0
            elif part == 1:
                token[RIME] = slot
        _work_out(heard, sounds, part, unit)
        other = units[OR + part]
        if other != unit:
            _work_out(heard, sounds, part, other)
            floor = _ANY_SOUND * heard[TOTAL, part]
            token[LEAN] += np.log((sounds[other] + floor) / (sounds[unit] + floor))
            unit = other if heard[MISFIT, other] > heard[MISFIT, unit] else unit
        age = slot - token[RIME if part else START] + 1
        telling = min(_TELLING_SLOTS / age, 1.0)
        token[SCORE] += heard[KIND, part] + telling * heard[MISFIT, unit]
        token[MATCH] += heard[SHARE, unit]
        best = max(best, token[SCORE])
    return best


@kernel(inline="always")
def _finish(token: Array, index: int, slot: int, trail: Array) -> float:
    """Add the token's syllable to the trail, and return its row."""
    trail[0, BEFORE] += 1
    span = trail[int(trail[0, BEFORE])]
    span[INDEX], span[START], span[RIME], span[END] = index, token[START], token[RIME], slot
    span[MATCH], span[BEFORE] = token[MATCH] / (slot - token[START]), token[LAST]
    span[LEAN] = token[LEAN]
    span[REACHED] = max(trail[int(token[LAST]), REACHED], index + 1)
    return float(trail[0, BEFORE])


@kernel(inline="always")
def _leave(states: Array, place: int, slot: int, trail: Array, out: Array) -> None:
    """Put in `out` the best token that stands between syllables in this cell."""
    best, out[SCORE], out[LAST] = GAP, states[GAP, SCORE], states[GAP, LAST]
    for state in (SAID + 2, OTHER + 2):
        if states[state, SCORE] > max(out[SCORE], -_BEAM):
            short = max(_SHORT_SLOTS - slot + states[state, START], 0)
            score = states[state, SCORE] - _SQUEEZE_COST * short
            if score > out[SCORE]:
                best, out[SCORE] = state, score
    if best != GAP:
        out[LAST] = _finish(states[best], place - 1 if best < GAP else ASIDE, slot, trail)


@kernel(inline="always")
def _free_cost(last: Array, trail: Array) -> float:
    """What one more syllable costs without a prompt, by whether the last two ran together."""
    before = trail[int(last[BEFORE]) if last[INDEX] == ASIDE else 0]
    return (
        -_RUNNING_BONUS
        if last[START] - before[END] < _ABUTTING_SLOTS and last[END] > 0
        else _LONE_COST
    )


@kernel(fastmath=True, error_model="numpy")
def _jump(
    tokens: Array,
    cells: Array,
    script: Array,
    source: int,
    sounds: Array,
    slot: int,
    scratch: tuple,
) -> None:
    """Offer the exit of cell `source` to the syllables that it might jump to."""
    trail, exits, heard, sources, costs = scratch
    last, place = trail[int(exits[source, LAST])], cells[PLACE, source]
    reached, abutting = int(last[REACHED]), slot - last[END] < _ABUTTING_SLOTS
    most = _JUMP_BEAM + exits[source, SCORE] + heard[KIND, 0]
    reach = _HURRIED_REACH if abutting and last[INDEX] != ASIDE else len(script)
    for to in range(max(place - reach, 0), min(place + reach, len(script) - 1)):
        initial = script[to, 0]
        heard_initial = initial < UNITS and sounds[initial] > _HEARD_INITIAL
        if to != place and (heard_initial or abs(to - place) <= _NEAR or to in (0, reached)):
            cost = jump_cost(script, place, to, reached, abutting)
            if cost < most:
                new = cells[PLACE, COUNT]
                cell = cell_at(tokens, cells, to + 1)
                score = exits[source, SCORE] - cost
                if cell == new or score > exits[sources[cell], SCORE] - costs[cell]:
                    sources[cell], costs[cell] = source, cost


@kernel(fastmath=True, error_model="numpy")
def _step_slot(
    tokens: Array, cells: Array, script: Array, sounds: Array, slot: int, scratch: tuple
) -> None:
    trail, exits, heard, sources, costs = scratch
    free, living, foremost = len(script) == 1, cells[PLACE, COUNT], 0
    _weigh(sounds, free, heard)
    for cell in range(living):
        _leave(tokens[cell], cells[PLACE, cell], slot, trail, exits[cell])
        sources[cell], costs[cell] = 0, -DEAD
        if exits[cell, SCORE] > exits[foremost, SCORE]:
            foremost = cell
    for cell in range(living):
        if exits[cell, SCORE] + heard[KIND, 0] > -_BEAM and cells[PLACE, cell] + 1 < len(script):
            onward = cell_at(tokens, cells, cells[PLACE, cell] + 1)
            sources[onward], costs[onward] = cell, 0
    if heard[TOTAL, 0] > _HEARD_INITIAL:
        _jump(tokens, cells, script, foremost, sounds, slot, scratch)
    best = float(DEAD)
    for cell in range(cells[PLACE, COUNT]):
        place, states, here = cells[PLACE, cell], tokens[cell], exits[cell]
        if place:
            entry, units = exits[sources[cell]], script[place - 1]
            said = _step_syllable(states[SAID:], entry, costs[cell], units, sounds, heard, slot)
            best = max(best, said)
        if cell >= living:
            continue
        gap, cost = states[GAP], 0.0
        if here[SCORE] - _GAP_COST > gap[SCORE]:
            gap[SCORE], gap[LAST] = here[SCORE] - _GAP_COST, here[LAST]
        gap[SCORE] = gap[SCORE] + heard[KIND, QUIET] if gap[SCORE] > -_BEAM else DEAD
        if here[SCORE] > -_BEAM:
            last = trail[int(here[LAST])]
            abutting, in_aside = slot - last[END] < _ABUTTING_SLOTS, last[INDEX] == ASIDE
            cost = (
                _free_cost(last, trail)
                if free
                else aside_cost(script, place, last[REACHED], in_aside, abutting)
            )
        other = _step_syllable(states[OTHER:], here, cost, script[-1], sounds, heard, slot)
        best = max(best, gap[SCORE], other)
    tidy(tokens, cells, best)


@kernel()
def _surely_ended(tokens: Array, trail: Array, span: Array) -> bool:
    """Whether every path on which this syllable is still going on has fallen behind."""
    middle = (span[START] + span[END]) / 2
    for token in tokens.reshape(-1, TOKEN):
        if token[SCORE] > -_ENDED_MARGIN and trail[int(token[LAST]), END] <= middle:
            return False
    return True


@kernel(nogil=True, error_model="numpy")
def search(
    tokens: Array,
    cells: Array,
    trail: Array,
    script: Array,
    units: Array,
    step: int,
    pause: int,
    told: Array,
) -> int:
    """Take steps of encoder `units`, numbered from `step`, until there is news or none are left.

    News is a newly ended syllable, or `pause` slots of quiet after it. `told` holds the last news
    (index, end, paused), the slots of silence now under way, and the news' row in the trail, which
    stands until the next call. Returns the steps up to the news, or 0.
    """
    places = len(tokens)
    exits, heard = np.empty((places, TOKEN), np.float32), np.zeros((4, UNITS + 3), np.float32)
    scratch = trail, exits, heard, np.empty(places, np.int64), np.empty(places, np.float32)
    ahead, cells_ahead = np.empty_like(tokens), np.empty_like(cells)
    for taken in range(len(units)):
        slot, used = 2 * (step + taken) - SLOT_LAG, trail[0, BEFORE]
        # Pruning early keeps the part of the trail in use small enough to stay in the cache.
        if used + 4 * places + 1 >= len(trail) or (step + taken) % 16 == 0:
            prune_trail(tokens[: cells[PLACE, COUNT]], trail)
        for n in range(4):
            if n == 2:  # the first look moves a copy, since the next step scores it again
                used = trail[0, BEFORE]
                copy_row(tokens[: cells[PLACE, COUNT]].reshape(-1), ahead.reshape(-1))
                copy_row(cells.reshape(-1), cells_ahead.reshape(-1))
            if slot + n >= 0:
                moved, its_cells = (tokens, cells) if n < 2 else (ahead, cells_ahead)
                _step_slot(moved, its_cells, script, units[taken, n], slot + n, scratch)
        trail[0, BEFORE] = used
        cell, state = leader(ahead, cells_ahead)
        row = int(ahead[cell, state, LAST])
        newest = trail[row]
        told[3] = told[3] + 2 if state == GAP else 0
        if not (row and _surely_ended(ahead[: cells_ahead[PLACE, COUNT]], trail, newest)):
            continue
        speaking = state < GAP or (state > GAP and len(script) == 1)
        paused = slot + 4 - int(newest[END]) >= pause and not speaking
        same = newest[INDEX] == told[0] and abs(newest[END] - told[1]) < _MOVED_SLOTS
        if not same or paused > told[2]:
            told[0], told[1], told[2], told[4] = newest[INDEX], newest[END], paused, row
            return taken + 1
    return 0


@kernel()
def best_end(tokens: Array, cells: Array, trail: Array, slot: int) -> int:
    """The trail's row for the best settled path, with the syllable under way closed at `slot`."""
    cell, state = leader(tokens, cells)
    token = tokens[cell, state].copy()
    if state in (SAID + 2, OTHER + 2):
        _leave(tokens[cell], cells[PLACE, cell], slot, trail, token)
    return int(token[LAST])
