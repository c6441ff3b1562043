"""The working form of one syllable, which each stage of the parser fills in further."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

Rule = Literal["third_tone", "yi", "bu", "neutral"]
NEUTRAL = 5
NO_TONE = 0
# The base of erhua's 儿, a unit of its own until it joins the syllable before it.
ERHUA = "r"


class Gap(IntEnum):
    """What the writer put after a syllable."""

    NONE = 0
    SPACE = 1
    QUOTE = 2  # A mark that a speaker may or may not pause at.
    PAUSE = 3


class Link(IntEnum):
    """How closely a syllable is bound to the next one."""

    FOOT = 0  # 展览 in 展览馆
    WORD = 1  # 览 and 馆
    COMPOUND = 2  # 主 and 讲 in 民主讲座, or the halves of an idiom
    PHRASE = 3


@dataclass(slots=True)
class Unit:
    start: int
    end: int
    text: str
    # Empty for a syllable written in pinyin or zhuyin.
    simplified: str = ""
    traditional: str = ""
    base: str = ""
    tone: int = NO_TONE
    # The writer gave the reading, so no dictionary may change it.
    spelt: bool = False
    # Another word that a figure may be said with here, such as 二 for 两.
    synonym: str = ""
    gap: Gap = Gap.NONE
    punctuation: str = ""
    foreign_before: str = ""
    foreign_after: str = ""
    link: Link = Link.PHRASE
    # The dictionary word that holds the syllable, in simplified characters, and the place in it.
    word: str = ""
    place: int = 0
    part: str = ""  # a shorter word within that, from which it has a neutral tone
    # That word's part of speech, as jieba's tag: n for a noun, v for a verb and so on.
    tag: str = ""
    accepted: set[int] = field(default_factory=set)
    # Its plausible readings, where they are not all the same syllable.
    sounds: list[tuple[str, int]] = field(default_factory=list)
    spoken: int = NO_TONE
    rule: Rule | None = None

    def read_as(self, base: str, tone: int) -> None:
        self.base, self.tone, self.spoken, self.accepted = base, tone, tone, {tone}

    def allow(self, tone: int, rule: Rule | None, *, usual: bool = False) -> None:
        """Accept `tone` as well; a `usual` one is also the tone to model."""
        if tone not in self.accepted:
            self.accepted.add(tone)
            self.rule = self.rule or rule
        if usual:
            self.spoken, self.rule = tone, rule

    def change(self, tone: int, rule: Rule) -> None:
        """Accept `tone` in place of the dictionary's."""
        self.accepted.discard(self.tone)
        self.allow(tone, rule, usual=True)


def stretches(units: list[Unit], gap: Gap) -> Iterator[list[Unit]]:
    """The runs of syllables that no gap of this size or more divides."""
    first = 0
    for after, unit in enumerate(units, 1):
        if unit.gap >= gap or after == len(units):
            yield units[first:after]
            first = after
