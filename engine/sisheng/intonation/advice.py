"""Four faults of phrasing. Each check measures how strong its fault is, and a limit decides."""

from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.events import Advice, PromptSyllable
from sisheng.intonation.delivery import Delivery
from sisheng.intonation.tonal import PAUSE_S

_MOST_OF_A_KIND = 3
_MIN_JOINS = 2
_LONGEST_DRILL = 5
# A gap with this much voice in it is more often a misplaced syllable than a break.
_STRAY_VOICE_S = 0.1
_SHORT_PAUSE_S = 0.1
_MIN_RIME_FRAMES = 4
_STATEMENT_MARKS = frozenset("。.．!！")
_OPEN_MARKS = frozenset("?？,，、;；:：…")
_QUESTION_PARTICLES = ("ma", "ne", "ba", "a", "ya")


class Sign(NamedTuple):
    """Evidence of a fault in the prompt syllables from `first` to `last`."""

    strength: float
    first: int
    last: int


class Check(NamedTuple):
    signs: Callable[[Delivery], Iterator[Sign]]
    limit: float
    text: str


def advise(delivery: Delivery) -> list[Advice]:
    """The strongest few cases of each fault, in the order of the prompt."""
    found: dict[str, list[Advice]] = {}
    for code, check in CHECKS.items():
        signs = sorted(sign for sign in check.signs(delivery) if sign.strength > check.limit)
        spans = list(dict.fromkeys((sign.first, sign.last) for sign in reversed(signs)))
        found[code] = [
            Advice(code, check.text.format(_quoted(delivery.prompt[first : last + 1])), first, last)
            for first, last in spans[:_MOST_OF_A_KIND]
        ]
    if found["word_by_word"]:  # then the breaks inside words are part of the same habit
        del found["restart_in_word"]
    return sorted((one for kind in found.values() for one in kind), key=lambda one: one.first)


def _restarts(delivery: Delivery) -> Iterator[Sign]:
    """The magnitude of each phrase command that falls in a break inside a word."""
    prompt, phrases = delivery.prompt, delivery.commands.phrases
    for index, gap_s in _joins(delivery, inside_words=True):
        if gap_s >= PAUSE_S and delivery.stray_s[index] < _STRAY_VOICE_S:
            latest = bisect(phrases, delivery.heard[index].rime_start, key=lambda p: p.time) - 1
            first = last = index
            while first > 0 and prompt[first - 1].word == prompt[index].word:
                first -= 1
            while last + 1 < len(prompt) and prompt[last + 1].word == prompt[index].word:
                last += 1
            yield Sign(phrases[latest].magnitude, first, last)


def _pauses_between_words(delivery: Delivery) -> Iterator[Sign]:
    """The share of joins between words that hold a pause."""
    paused = [
        gap_s >= _SHORT_PAUSE_S and delivery.stray_s[index] < _STRAY_VOICE_S
        for index, gap_s in _joins(delivery, inside_words=False)
    ]
    if sum(paused) >= _MIN_JOINS and _is_sentence(delivery.prompt):
        yield Sign(sum(paused) / len(paused), 0, len(delivery.prompt) - 1)


def _final_rises(delivery: Delivery) -> Iterator[Sign]:
    """How far above the median, in semitones, each statement's last syllable climbs."""
    for first, last in _statements(delivery.prompt):
        said, wanted = delivery.heard.get(last), delivery.prompt[last]
        earlier = [delivery.heard[i] for i in range(first, last) if i in delivery.heard]
        if said is None or not earlier:
            continue
        rime_st = delivery.pitch_st(said.rime_start, said.end)
        if len(rime_st) < _MIN_RIME_FRAMES:
            continue
        end_st = _quantile(rime_st[-max(3, len(rime_st) // 4) :], 0.5)
        rise_st = end_st - _quantile(rime_st[: len(rime_st) // 2], 0.25)
        strength = min(end_st, rise_st + 1)
        if wanted.spoken in (1, 2) and not any(one.tone in (1, 4) for one in earlier):
            continue  # the sentence's first high tone is bound to tower over the rest
        if wanted.spoken == 2:
            # Tone 2 should rise, so only overshooting the sentence's own high tones is a fault.
            before_st = delivery.pitch_st(earlier[0].start, said.start)
            if not len(before_st):
                continue
            strength = min(strength, end_st - _quantile(before_st, 0.9) + 2)
        yield Sign(strength, last, last)


def _narrowness(delivery: Delivery) -> Iterator[Sign]:
    """Minus the semitones from the 10th to the 90th percentile, if the tones call for a range."""
    tones = [delivery.prompt[index].spoken for index in delivery.heard]
    # Tone 1 stays high and tone 3 low, so a sentence of either alone is rightly level.
    if max(tones.count(1), tones.count(3)) <= 0.7 * (len(tones) - tones.count(5)):
        pitch_st = delivery.pitch_st(0, delivery.heard[max(delivery.heard)].end)
        if len(pitch_st):
            range_st = _quantile(pitch_st, 0.9) - _quantile(pitch_st, 0.1)
            yield Sign(-range_st, 0, len(delivery.prompt) - 1)


# Each limit passes about 97% of native training sentences or more; `tools.intonation.advice`
# prints their strengths.
CHECKS = {
    "restart_in_word": Check(
        _restarts, 0.025, "You stopped and started again inside {}. Say the word in one piece."
    ),
    "word_by_word": Check(
        _pauses_between_words,
        0.4,
        "You paused after many words. Run them together, and pause only between phrases.",
    ),
    "question_rise": Check(
        _final_rises,
        3.4,
        "Your voice went up on {} as if asking. This is a statement: keep the syllable's own tone, "
        "and end lower.",
    ),
    "narrow_range": Check(
        _narrowness,
        -3.55,
        "Your pitch stayed in a narrow band. Take the high tones higher and the low ones lower.",
    ),
}


def _joins(delivery: Delivery, inside_words: bool) -> Iterator[tuple[int, float]]:
    """Each syllable that follows the one before it without punctuation, and the gap between."""
    for (before, earlier), (index, said) in pairwise(delivery.heard.items()):
        left, right = delivery.prompt[before], delivery.prompt[index]
        joined = index == before + 1 and not left.punctuation
        if joined and not left.foreign_after and (left.word == right.word) == inside_words:
            yield index, said.start - earlier.end


def _is_sentence(prompt: list[PromptSyllable]) -> bool:
    """False for a drill such as "mā má mǎ mà": a few single syllables with no closing mark."""
    return (
        bool(prompt[-1].punctuation)
        or any(a.word == b.word for a, b in pairwise(prompt))
        or len({syllable.pinyin for syllable in prompt}) > _LONGEST_DRILL
    )


def _statements(prompt: list[PromptSyllable]) -> Iterator[tuple[int, int]]:
    """The first and last syllable of each sentence that neither asks nor trails off."""
    first = 0
    for last, syllable in enumerate(prompt):
        marks = set(syllable.punctuation)
        if marks & _STATEMENT_MARKS or (last == len(prompt) - 1 and _is_sentence(prompt)):
            asks = syllable.citation == 5 and syllable.pinyin in _QUESTION_PARTICLES
            if not asks and not marks & _OPEN_MARKS:
                yield first, last
            first = last + 1


def _quantile(values: Array, share: float) -> float:
    return float(np.sort(values)[int(share * len(values))])  # a tenth of np.quantile's time


def _quoted(syllables: list[PromptSyllable]) -> str:
    return f"“{''.join(syllable.text for syllable in syllables)}”"
