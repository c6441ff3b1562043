"""What it costs, in nats, for a reader to leave the straight way through a prompt.

A place is a number of prompt syllables that lie behind the reader. The costs were fitted on joined
clips of held-out speakers; `tools.evaluation.slips` makes such readings.
"""

from collections.abc import Sequence

import numpy as np

from sisheng.arrays import Array
from sisheng.compiling import kernel
from sisheng.events import PromptSyllable
from sisheng.units import ANY_SYLLABLE, units_of

OR, OPENS, FOREIGN = 3, 6, 7
"""A script has a row for each place: the next syllable's three units, those of its other reading or
else the same, what it opens, and whether a foreign word comes first. It holds no tones."""
NOTHING, WORD, PHRASE = range(3)

_BACK_COST = 15.0
_DISTANCE_COST = 1.5  # times the logarithm of the syllables passed over
_IN_WORD_COST = 8.0
_IN_PHRASE_COST = 2.0
_ABUTTING_COST = 10.0  # a sound right after a syllable is more likely the rest of it
_RESUME_COST = 4.0
_SKIP_COST = 17.0
_FURTHER_SKIP_COST = 13.0
_LEAP_COST = 8.0  # more than going as far back
_ASIDE_COST = 25.0
_AFTERWORD_COST = 14.0
_ASIDE_ON_COST = 1.0
_ASIDE_AGAIN_COST = 12.0
_FOREIGN_COST = 2.0


def _units(one: PromptSyllable) -> tuple[int, ...]:
    return units_of(one.pinyin) + units_of(one.choices[-1].pinyin if one.choices else one.pinyin)


def script_of(prompt: Sequence[PromptSyllable]) -> Array:
    script = np.zeros((len(prompt) + 1, FOREIGN + 1), np.int64)
    script[:, :OPENS] = [*map(_units, prompt), 2 * ANY_SYLLABLE]
    script[0, OPENS:] = PHRASE, bool(prompt and prompt[0].foreign_before)
    for place, (last, one) in enumerate(zip(prompt, [*prompt[1:], None], strict=False), 1):
        opens = PHRASE if last.punctuation else WORD * (not one or one.word != last.word)
        script[place, OPENS:] = opens, bool(last.foreign_after)
    return script


@kernel(fastmath=True)
def jump_cost(script: Array, place: int, to: int, reached: int, abutting: bool) -> float:
    """Of saying syllable `to` next, for a reader at `place` who has been as far as `reached`."""
    hurry = _ABUTTING_COST if abutting else 0.0
    if to == reached:
        return _RESUME_COST + hurry
    opens = PHRASE if to == place - 1 else script[to, OPENS]
    distance = 1 if to == 0 else min(abs(to - place), abs(to - reached))
    cost = _BACK_COST + hurry + _DISTANCE_COST * np.log(np.float32(distance))
    cost += _IN_WORD_COST if opens == NOTHING else _IN_PHRASE_COST if opens == WORD else 0.0
    if to < reached:
        return cost
    skip = _SKIP_COST + _FURTHER_SKIP_COST * (to - reached - 1)
    return min(skip, cost + _LEAP_COST) + (_RESUME_COST if place < reached else 0.0)


@kernel()
def aside_cost(script: Array, place: int, reached: int, in_aside: bool, abutting: bool) -> float:
    """Of one syllable that is not the prompt's."""
    if script[place, FOREIGN]:
        return _FOREIGN_COST
    if in_aside:
        return _ASIDE_ON_COST if abutting else _ASIDE_AGAIN_COST
    cost = _AFTERWORD_COST if reached + 1 == len(script) else _ASIDE_COST
    return cost + (_ABUTTING_COST if abutting else 0.0)
