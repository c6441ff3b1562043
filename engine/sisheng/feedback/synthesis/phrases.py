"""Where a prompt is broken for breath, and how long each of its sounds lasts."""

from collections.abc import Iterator

import numpy as np

from sisheng.arrays import Array
from sisheng.events import PromptSyllable
from sisheng.feedback.shapes import NEUTRAL, ends_phrase
from sisheng.units import ANY_SYLLABLE, units_of

MARGIN_S = 0.1
"""The silence on either side of a phrase."""
_PAUSE_S, _SENTENCE_PAUSE_S = 0.1, 0.35  # more than the margins
_LONGEST_BREATH = 20
# A final's length by its tone, within a word said alone and at a phrase's end.
_FINAL_S = {1: 0.27, 2: 0.28, 3: 0.25, 4: 0.26, NEUTRAL: 0.09}
_LAST_FINAL_S = {1: 0.38, 2: 0.39, 3: 0.45, 4: 0.32, NEUTRAL: 0.14}
_PACE_BY_SYLLABLES = [2, 6], [1.0, 0.8]
_WORD_END_STRETCH = 1.08
_STAND_INS = {"lo": "luo", "yo": "you", "ê": "ei"}


def phrases_of(prompt: list[PromptSyllable]) -> Iterator[tuple[list[PromptSyllable], float]]:
    """Each phrase and the pause after it. A foreign word is not said, and leaves a pause."""
    first = 0
    for n, one in enumerate(prompt):
        stops = ends_phrase(prompt, n) or one.foreign_after
        room = _LONGEST_BREATH * (1 if stops or prompt[n + 1].word != one.word else 2)
        if stops or n + 1 - first >= room:
            is_long = one.foreign_after or set(one.punctuation) & set("。！？.!?\n")
            yield prompt[first : n + 1], _SENTENCE_PAUSE_S if is_long else _PAUSE_S
            first = n + 1


def sounds_of(pinyin: str) -> tuple[int, ...]:
    """The initial and the final. An interjection gets the nearest that the voice can say."""
    units = units_of(_STAND_INS.get(pinyin, pinyin))
    return (units_of("en") if units == ANY_SYLLABLE else units)[:2]


def timed(phrase: list[PromptSyllable], initials_s: list[list[float]], speed: float) -> Array:
    """Each syllable's start, start of the final and end. Consonants stretch less than vowels."""
    pace = np.interp(len(phrase), *_PACE_BY_SYLLABLES)
    spans, at = [], MARGIN_S
    for n, one in enumerate(phrase):
        last = n + 1 == len(phrase)
        stretch = (
            pace / speed * (_WORD_END_STRETCH if last or phrase[n + 1].word != one.word else 1)
        )
        initial_s = initials_s[sounds_of(one.pinyin)[0]][n > 0] * 0.85 * pace / speed**0.5
        rime = at + initial_s * (0.7 if one.spoken == NEUTRAL else 1)
        spans.append((at, rime, rime + (_LAST_FINAL_S if last else _FINAL_S)[one.spoken] * stretch))
        at = spans[-1][2]
    return np.array(spans).round(2)
