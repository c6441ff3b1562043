"""Weighing a character's readings in context, by a small log-linear model.

Its cues are what the rules and dictionaries say, and the characters and parts of speech around.
`tools.polyphones` trains it.
"""

import math
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from sisheng.mandarin import lexicon
from sisheng.mandarin.lexicon import Sound, Sounds, sounds
from sisheng.mandarin.polyphone_rules import RULES, TITLES, USUAL
from sisheng.mandarin.segment import NAME_TAGS, Word
from sisheng.mandarin.unit import ERHUA, NEUTRAL

WEIGHTS_FILE = Path(__file__).with_name("polyphones.json")
# How likely a further reading must be to be accepted. In an everyday character it could hide an
# error that learners often make, above all if its sounds are the same.
_LEAST_SHARE, _LEAST_EVERYDAY_SHARE, _LEAST_EVERYDAY_TONE_SHARE = 0.005, 0.05, 0.11
_REACH = 10
_NEAR = 4
_TITLE = re.compile(f"^[老小]_(?:$|[是在说的你来])|_(?:{TITLES})")
_NO_SURNAMES = frozenset(
    "那过还教都应当种将要为给和看相少行尽冲好"
)  # before 老师, they mean what they say
# Characters that mostly spell foreign names.
_FOREIGN_SOUNDS = frozenset("尔斯特克拉德罗卡利尼亚维布里奥阿巴伊姆瓦诺莱夫洛科弗纳兰蒂鲁塔普雷")


class CueWeights(msgspec.Struct):
    """Of the cues that all characters share, and of each character's own, by numbered reading."""

    shared: dict[str, float]
    own: dict[str, dict[str, dict[str, float]]]
    everyday: str


class Context(NamedTuple):
    """The nearby characters of the same phrase, and the parts of speech. "-" is a phrase's edge."""

    around: str  # with _ for the word itself
    tags: str  # of the word before, the word and the word after: "r_d_v"


def contexts(words: list[Word]) -> Iterator[Context]:
    text = "".join(word.text for word in words)
    tags = ["-", *(word.tag for word in words), "-"]
    start = 0
    for index, word in enumerate(words):
        end = start + len(word.text)
        around = f"{text[max(0, start - _REACH) : start]}_{text[end : end + _REACH]}"
        yield Context(around, "_".join(tags[index : index + 3]))
        start = end


@cache
def shipped_weights() -> CueWeights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=CueWeights)


@cache
def _compiled(word: str) -> list[tuple[str, re.Pattern[str], re.Pattern[str]]]:
    return [(read, re.compile(text), re.compile(tags)) for read, text, tags in RULES[word]]


def warm_up() -> None:
    for word in RULES:
        _compiled(word)


def _listed(text: str) -> list[Sounds]:
    return [sounds(reading) for reading in text.split("|") if reading]


def as_surname(word: str, context: Context) -> list[Sounds]:
    """Its readings as a family name, if it stands as one: 曾老师, 我姓解."""
    if context.around.partition("_")[0].endswith("姓") or (
        _TITLE.search(context.around) and word not in _NO_SURNAMES
    ):
        return lexicon.surnames(word)
    return []


def by_rule(word: str, context: Context) -> list[Sounds]:
    """The readings that a rule gives here, the usual one first."""
    for read, text, tags in _compiled(word) if word in RULES else ():
        if text.search(context.around) and tags.search(context.tags):
            return _listed(read)
    return []


def usual(word: str) -> list[Sounds]:
    """The readings of a word by itself, where those are not the dictionary's first."""
    return _listed(USUAL.get(word, ""))


def is_open(word: Word, place: int, listed: Sound, context: Context) -> bool:
    """Whether context could say more of this character than the dictionary does."""
    is_weak = listed[0] == ERHUA or (listed[1] == NEUTRAL and len(word.text) > 1)
    has_context = context.around != "_" or (len(word.text) > 2 and word.tag.startswith(NAME_TAGS))
    return has_context and not (is_weak or word.units[place].spelt)


def cues(
    word: Word, place: int, listed: list[Sounds], context: Context
) -> tuple[list[tuple[Sound, str]], list[str]]:
    """The shared cues, each with the reading that it speaks for, and the character's own."""
    character, is_name = word.text[place], word.tag.startswith(NAME_TAGS)
    size = min(len(word.text), 3)
    before, _, after = context.around.partition("_")
    before, after = before + word.text[:place], word.text[place + 1 :] + after
    kind = "ruled" if by_rule(word.text, context) else f"{size}{'name' if is_name else ''}"
    votes = [(one[place], f"{'also' if n else 'listed'} {kind}") for n, one in enumerate(listed)]
    if size > 1 and len(phrase := lexicon.phrase_sounds(word.text)) == len(word.text):
        votes.append((phrase[place], "phrase"))
    for left, right in (1, 0), (0, 1), (1, 1), (2, 0), (0, 2):
        text = before[len(before) - left :] + character + after[:right]
        if len(before) >= left and len(after) >= right and text != word.text:
            found = lexicon.entries(text)
            if known := found[0].sounds if found else lexicon.phrase_sounds(text):
                votes.append((known[min(left, len(known) - 1)], f"overlap {left}{right} {size}"))
    if size == 1 and (names := lexicon.surnames(character)):
        votes.append((names[0][0], f"surname {is_name} {place == 0 and not before}"))
    if size > 1:
        return votes, ["word", f"={word.text}", *(["name"] if is_name else [])]
    tag_before, tag, tag_after = context.tags.split("_")
    own = ["alone", f"<{before[-1:]}", f">{after[:1]}", f"<<{before[-2:]}", f">>{after[:2]}"]
    own += [f"tag {tag}", f"<tag {tag_before[0]}", f">tag {tag_after[0]}"]
    own += [f"near {one}" for one in dict.fromkeys(before[-_NEAR:] + after[:_NEAR])]
    own += ["foreign"] if _FOREIGN_SOUNDS & set(before[-2:] + after[:2]) else []
    return votes, own


def weighed(word: Word, listed: list[Sounds], context: Context) -> list[Sounds]:
    """The word's plausible readings, the likeliest first."""
    weights, best, others = shipped_weights(), list(listed[0]), []
    for place, character in enumerate(word.text):
        if character in weights.own and is_open(word, place, listed[0][place], context):
            best[place], *rest = _plausible(weights, character, *cues(word, place, listed, context))
            others += [(place, sound) for sound in rest]
    varied = [(*best[:place], sound, *best[place + 1 :]) for place, sound in others]
    # Where several are listed, natives differ, so one that stands brings the rest.
    agreed = listed if len(listed) > 1 and tuple(best) in listed else [tuple(best)]
    return list(dict.fromkeys(agreed + varied))


def _plausible(
    weights: CueWeights, character: str, votes: list[tuple[Sound, str]], own: list[str]
) -> list[Sound]:
    scores = {
        (name[:-1], int(name[-1])): sum([its.get(cue, 0.0) for cue in own])
        for name, its in weights.own[character].items()
    }
    for sound, cue in votes:
        scores[sound] = scores.get(sound, 0.0) + weights.shared.get(cue, 0.0)
    total = sum(map(math.exp, scores.values()))
    best, *others = sorted(scores, key=scores.__getitem__, reverse=True)
    everyday = _LEAST_EVERYDAY_SHARE, _LEAST_EVERYDAY_TONE_SHARE
    least = everyday if character in weights.everyday else (_LEAST_SHARE, _LEAST_SHARE)
    return [best, *(s for s in others if math.exp(scores[s]) >= total * least[s[0] == best[0]])]
