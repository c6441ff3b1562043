"""Choosing among a word's readings by the words around it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sisheng.mandarin.lexicon import Sounds, sounds
from sisheng.mandarin.polyphone_rules import RULES, USUAL
from sisheng.mandarin.segment import Word

_REACH = 10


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
def _compiled(word: str) -> list[tuple[str, re.Pattern[str], re.Pattern[str]]]:
    return [(read, re.compile(text), re.compile(tags)) for read, text, tags in RULES[word]]


def warm_up() -> None:
    for word in RULES:
        _compiled(word)


def readings(word: str, context: Context) -> list[Sounds]:
    """The readings that fit, the usual one first; none if the dictionary is to decide."""
    chosen = USUAL.get(word, "")
    for read, text, tags in _compiled(word) if word in RULES else ():
        if text.search(context.around) and tags.search(context.tags):
            chosen = read
            break
    return [sounds(reading) for reading in chosen.split("|") if reading]
