"""A Viterbi search, slot by slot, for where syllables begin and end.

A place is a number of syllables said so far. Each place has a silence, the three parts of the
next syllable, of any stray syllable, and of a repeat of the last one; a syllable can also be
reached from an earlier place, by skipping. Each state holds one token: its best path's score, and
where in a shared trail its latest syllable lies. Only a fixed number of places ahead is searched,
so work per slot is constant.
"""

import numpy as np

from sisheng.arrays import Array
from sisheng.compiling import kernel
from sisheng.pipeline.encoder import SLOT_LAG
from sisheng.pipeline.units import FIRST_CLOSING, FIRST_INITIAL, FIRST_OPENING, SILENCE, UNITS

GAP, NEXT, STRAY, REPEAT = 0, 1, 4, 7
STATES = 10

# A token is a row: its score, the syllable under way, and its last finished one in the trail.
SCORE, START, RIME, LAST, MATCH = range(5)
TOKEN = 5
# A row of the trail is a finished syllable, with the row of the one before it. Row 0 is no
# syllable, and counts the rows in use in place of that.
INDEX, END, BEFORE = 0, 3, 5
SPAN = 5
HISTORY = 7
"""How many of a path's latest syllables are remembered."""
DEAD = np.float32(-1e30)

# Rows of a slot's log probabilities: of each part of a syllable or of QUIET, and for each unit
# what it costs a path and its share among units of its kind.
KIND, MISFIT, SHARE = range(3)
QUIET = 3

# Costs are in nats. An unexpected sound keeps this share of the probability of its kind, so a
# foreign accent or a hum still fills its place.
_ANY_SOUND = np.float32(0.1)
_ANY_PART = np.float32(0.002)
_STRAY_COST = 5.0
_REPEAT_COST = 7.0
_ABUTTING_COST = 10.0  # a stray sound right after a syllable is more likely the rest of it
_ABUTTING_SLOTS = 8
_SKIP_COST = 15.0
_FURTHER_SKIP_COST = 9.0
_LEAP_COST = 50.0  # any longer skip, such as to the next line
_SQUEEZE_COST = 3.0  # for each slot that a syllable is shorter than _SHORT_SLOTS
_SHORT_SLOTS = 6
_TELLING_SLOTS = 12  # a sound held longer says little more about which sound it is
_GAP_COST = 1.0
# In running speech the encoder merges short syllables; a word said alone it may split at a creak.
_RUNNING_BONUS = 1.5
_LONE_COST = 3.0
_BEAM = 70.0
_ENDED_MARGIN = 3.0
_MOVED_SLOTS = 4


def new_paths(places: int) -> tuple[Array, Array]:
    """The tokens and the trail of a search that has not begun."""
    tokens = np.zeros((places, STATES, TOKEN), np.float32)
    tokens[..., SCORE] = DEAD
    tokens[0, GAP, SCORE] = 0
    # Room for every token's own history, and for one step's new syllables.
    trail = np.empty((places * (STATES * HISTORY + 4) + 2, SPAN + 1), np.float32)
    trail[0] = -1, -1, -1, -1, -1, 0
    return tokens, trail


@kernel(inline="always")
def _copy(source: Array, to: Array) -> None:
    for n in range(TOKEN):
        to[n] = source[n]


@kernel(inline="always")
def _leave(tokens: Array, trail: Array, place: int, index: int, slot: int, out: Array) -> None:
    """Put in `out` the best token that stands between syllables at `place`."""
    best = GAP
    for state in (STRAY + 2, REPEAT + 2):
        if tokens[place, state, SCORE] > tokens[place, best, SCORE]:
            best = state
    ended = tokens[max(place - 1, 0), NEXT + 2]
    score = ended[SCORE] - _SQUEEZE_COST * max(_SHORT_SLOTS - slot + ended[START], 0)
    if place and score > tokens[place, best, SCORE] and ended[SCORE] > DEAD:
        trail[0, BEFORE] += 1
        span = trail[int(trail[0, BEFORE])]
        span[INDEX], span[START], span[RIME], span[END] = index - 1, ended[START], ended[RIME], slot
        span[MATCH], span[BEFORE] = ended[MATCH] / (slot - ended[START]), ended[LAST]
        out[SCORE], out[LAST] = score, trail[0, BEFORE]
    elif tokens[place, best, SCORE] > DEAD:
        _copy(tokens[place, best], out)
    else:
        out[SCORE], out[LAST] = DEAD, 0


@kernel()
def _prune_trail(tokens: Array, trail: Array) -> None:
    """Keep only the rows that some living token remembers."""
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
            _copy(trail[row], trail[kept])
            trail[kept, BEFORE] = moved[int(trail[row, BEFORE])]
    trail[0, BEFORE] = kept
    for token in rows:
        token[LAST] = moved[int(token[LAST])] if token[SCORE] > DEAD else 0


@kernel(fastmath=True, error_model="numpy", inline="always")
def _step_syllable(
    states: Array, entry: Array, cost: float, units: Array, heard: Array, slot: int, least: float
) -> float:
    """Move one slot through a syllable's three states. Returns their best score."""
    best = float(DEAD)
    for part in range(2, -1, -1):
        token = states[part]
        score = states[part - 1, SCORE] if part else entry[SCORE] - cost
        if max(score, token[SCORE]) < least:
            token[SCORE] = DEAD
            continue
        if score > token[SCORE]:
            _copy(states[part - 1] if part else entry, token)
            token[SCORE] = score
            if part == 0:
                token[START], token[MATCH] = slot, 0
            elif part == 1:
                token[RIME] = slot
        age = slot - token[RIME if part else START] + 1
        telling = min(_TELLING_SLOTS / age, 1.0)
        token[SCORE] += heard[KIND, part] + telling * heard[MISFIT, units[part]]
        token[MATCH] += heard[SHARE, units[part]]
        best = max(best, token[SCORE])
    return best


@kernel(fastmath=True, error_model="numpy")
def _weigh(probabilities: Array, expected: Array, heard: Array) -> None:
    """Fill `heard` for one slot: only the `expected` units are worked out."""
    edges = FIRST_INITIAL, FIRST_OPENING, FIRST_CLOSING, UNITS
    speech = 1 - probabilities[SILENCE]
    heard[KIND, QUIET] = np.log(probabilities[SILENCE] + np.float32(1e-6))
    for part in range(3):
        kind = np.float32(1e-6)
        for unit in range(edges[part], edges[part + 1]):
            kind += probabilities[unit]
        heard[KIND, part] = np.log(kind + _ANY_PART * speech)
        for unit in expected[:, part]:
            if unit < UNITS:
                share = probabilities[unit] / kind
                heard[MISFIT, unit] = np.log((share + _ANY_SOUND) / (1 + _ANY_SOUND))
                heard[SHARE, unit] = np.log(share + np.float32(0.002))


@kernel()
def _free_cost(token: Array, trail: Array) -> float:
    """What one more syllable costs without a prompt, by whether the last two ran together."""
    last = trail[int(token[LAST])]
    before = trail[int(last[BEFORE]) if token[LAST] else 0]
    running = before[INDEX] >= 0 and last[START] - before[END] < _ABUTTING_SLOTS
    return -_RUNNING_BONUS if running else _LONE_COST


@kernel(fastmath=True, error_model="numpy")
def _step_slot(
    tokens: Array, prompt: Array, first: int, probabilities: Array, slot: int, scratch: tuple
) -> None:
    trail, exits, heard, anything = scratch
    free = len(prompt) == 0
    places = len(tokens) if free else min(len(tokens), len(prompt) - first + 1)
    _weigh(probabilities, prompt[max(first - 1, 0) : first + places], heard)
    for place in range(places):
        _leave(tokens, trail, place, first + place, slot, exits[place])
    best, skipped_from, skip_cost = float(DEAD), 0, 1e9
    for place in range(places):
        index, here, states = first + place, exits[place], tokens[place]
        gap = states[GAP]
        if here[SCORE] - _GAP_COST > gap[SCORE]:
            _copy(here, gap)
            gap[SCORE] -= _GAP_COST
        gap[SCORE] = gap[SCORE] + heard[KIND, QUIET] if gap[SCORE] > -_BEAM else DEAD
        best = max(best, gap[SCORE])
        skipping = exits[skipped_from, SCORE] - skip_cost
        for state in (NEXT, STRAY, REPEAT):
            entry, units, cost = here, anything, _STRAY_COST
            if state == NEXT and place + 1 < places:
                units, cost = (anything, _free_cost(here, trail)) if free else (prompt[index], 0.0)
                if not free and skipping > here[SCORE]:
                    entry, cost = exits[skipped_from], skip_cost
            elif state == REPEAT and index and not free:
                units, cost = prompt[index - 1], _REPEAT_COST
            elif state != STRAY or free:
                continue
            if state != NEXT and trail[int(here[LAST]), END] > max(slot - _ABUTTING_SLOTS, 0):
                cost += _ABUTTING_COST
            parts = states[state : state + 3]
            best = max(best, _step_syllable(parts, entry, cost, units, heard, slot, -_BEAM))
        if skip_cost < _LEAP_COST:
            skip_cost = min(skip_cost + _FURTHER_SKIP_COST, _LEAP_COST)
        if here[SCORE] - _SKIP_COST > exits[skipped_from, SCORE] - skip_cost:
            skipped_from, skip_cost = place, _SKIP_COST
    for place in range(places):
        for state in range(STATES):
            if tokens[place, state, SCORE] > DEAD:
                tokens[place, state, SCORE] -= best


@kernel()
def _leader(tokens: Array) -> tuple[int, int]:
    best = 0, 0
    for place in range(len(tokens)):
        for state in range(STATES):
            if tokens[place, state, SCORE] > tokens[best[0], best[1], SCORE]:
                best = place, state
    return best


@kernel()
def _surely_ended(tokens: Array, trail: Array, span: Array) -> bool:
    """Whether every path on which this syllable is still going on has fallen behind."""
    middle = (span[START] + span[END]) / 2
    for place in range(len(tokens)):
        for state in range(STATES):
            token = tokens[place, state]
            if token[SCORE] > -_ENDED_MARGIN and trail[int(token[LAST]), END] <= middle:
                return False
    return True


@kernel(nogil=True, error_model="numpy")
def search(
    tokens: Array,
    trail: Array,
    prompt: Array,
    first: int,
    units: Array,
    step: int,
    pause: int,
    told: Array,
) -> int:
    """Take steps of encoder `units`, numbered from `step`, until there is news or none are left.

    `tokens[0]` is the place of syllable `first`, and `prompt` is (syllables, 3) units, or empty
    for free speech. News is a newly ended syllable, or `pause` slots of quiet after it. `told`
    holds the last news (index, end, paused), the slots of silence now under way, and the news'
    row in the trail, which stands until the next call. Returns the steps up to the news, or 0.
    """
    exits = np.empty((len(tokens), TOKEN), np.float32)
    anything = np.arange(UNITS, UNITS + 3)
    heard = np.zeros((3, UNITS + 3), np.float32)
    if len(prompt):
        heard[MISFIT, UNITS:] = np.log(_ANY_SOUND / (1 + _ANY_SOUND))
    scratch = trail, exits, heard, anything
    ahead = np.empty_like(tokens)
    for taken in range(len(units)):
        slot, used = 2 * (step + taken) - SLOT_LAG, trail[0, BEFORE]
        # Pruning early keeps the part of the trail in use small enough to stay in the cache.
        if used + 4 * len(tokens) + 1 >= len(trail) or (step + taken) % 16 == 0:
            _prune_trail(tokens, trail)
        for n in range(4):
            if n == 2:  # the first look moves a copy, since the next step scores it again
                used = trail[0, BEFORE]
                source, copy = tokens.reshape(-1), ahead.reshape(-1)
                for k in range(len(source)):
                    copy[k] = source[k]
            if slot + n >= 0:
                moved = tokens if n < 2 else ahead
                _step_slot(moved, prompt, first, units[taken, n], slot + n, scratch)
        trail[0, BEFORE] = used
        place, state = _leader(ahead)
        newest = trail[int(ahead[place, state, LAST])]
        told[3] = told[3] + 2 if state == GAP else 0
        if newest[INDEX] < first or not _surely_ended(ahead, trail, newest):
            continue
        quiet = slot + 4 - int(newest[END])
        paused = quiet >= pause and not NEXT <= state < STRAY
        same = newest[INDEX] == told[0] and abs(newest[END] - told[1]) < _MOVED_SLOTS
        if not same or paused > told[2]:
            told[0], told[1], told[2] = newest[INDEX], newest[END], paused
            told[4] = ahead[place, state, LAST]
            return taken + 1
    return 0


@kernel()
def settle(tokens: Array, trail: Array, places: int, index: int, end: int) -> None:
    """Move the search on by `places`, keeping the paths that agree with syllable `index`."""
    alive = False
    for place in range(len(tokens)):
        for state in range(STATES):
            token, agrees = tokens[place, state], False
            if place + places < len(tokens) and tokens[place + places, state, SCORE] > DEAD:
                _copy(tokens[place + places, state], token)
                row = int(token[LAST])
                for _ in range(HISTORY):
                    agrees |= trail[row, INDEX] == index and abs(trail[row, END] - end) <= 6
                    row = int(trail[row, BEFORE]) if row else 0
            if not agrees:
                token[SCORE] = DEAD
            alive |= agrees
    if not alive:
        tokens[0, GAP] = 0
    place, state = _leader(tokens)
    lead = tokens[place, state, SCORE]
    for place in range(len(tokens)):
        for state in range(STATES):
            if tokens[place, state, SCORE] > DEAD:
                tokens[place, state, SCORE] -= lead


@kernel()
def best_end(tokens: Array, trail: Array, first: int, slot: int) -> int:
    """The trail's row for the best settled path, with the syllable under way closed at `slot`."""
    place, state = _leader(tokens)
    token = tokens[place, state].copy()
    if state == NEXT + 2:
        _leave(tokens, trail, place + 1, first + place + 1, slot, token)
    return int(token[LAST])
