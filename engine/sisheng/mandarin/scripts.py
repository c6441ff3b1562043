"""Simplified and traditional characters. The rest of the package works in simplified ones."""

import re
from functools import lru_cache

from sisheng.mandarin import lexicon
from sisheng.mandarin.tables import paired
from sisheng.mandarin.unit import Unit

# Where the dictionary's fullest entry is not the everyday use.
_SIMPLIFIED = paired("著:着 乾:干 妳:你 藉:借 祂:他 牠:它 〇:零 么:么 瞭:了 麽:么 彷:仿")
_TRADITIONAL = paired(
    "里:裡 后:後 台:台 面:面 几:幾 才:才 了:了 着:著 为:為 干:幹 发:發 你:你 于:於 云:雲 准:準 "
    "苹:蘋 采:採 欲:欲 复习:複習 台风:颱風 面向:面向 赞同:贊同 恶心:噁心 效仿:效仿 须:須 系:系 "
    "幸:幸 冬:冬 丰:豐 丑:醜 咸:鹹 游:游"
)
_STAYS = {"著": "[所编合译撰巨原]_|_[有书称述]"}


def simplify(units: list[Unit]) -> None:
    """Set `simplified` in a run of hanzi."""
    text = "".join(_simplified(unit.text) for unit in units).replace("甚么", "什么")
    for index, unit in enumerate(units):
        before, after = text[max(0, index - 1) : index], text[index + 1 : index + 2]
        stays = text[index] == unit.text or _is_simplified(before, unit.text, after)
        unit.simplified = unit.text if stays else text[index]


def _is_simplified(before: str, character: str, after: str) -> bool:
    """Whether a character that both scripts have is the simplified one: 著名, but 看著."""
    if character != "甚" and _makes_word(before, character, after):
        return True
    if character not in _STAYS or _makes_word(before, _simplified(character), after):
        return False
    return bool(re.search(_STAYS[character], f"{before}_{after}"))


def _makes_word(before: str, character: str, after: str) -> bool:
    pairs = (before + character, character + after)
    return any(len(pair) == 2 and lexicon.entries(pair) for pair in pairs)


@lru_cache(4096)
def _simplified(character: str) -> str:
    if character in _SIMPLIFIED:
        return _SIMPLIFIED[character]
    # 宁 is also a rare traditional character: the fullest entry tells the everyday use.
    found = lexicon.entries(character) + lexicon.entries(character, traditional=True)
    return max(found, key=lambda entry: len(entry.senses)).simplified if found else character


def traditional(unit: Unit, in_entry: str) -> str:
    """The traditional form of a hanzi, given the one in its word's entry."""
    if unit.text != unit.simplified:
        return unit.text
    if unit.word == "只":
        return "隻" if unit.tone == 1 else "只"
    if unit.word == "干" and unit.tone == 1:
        return "乾"
    return (_TRADITIONAL[unit.word][unit.place] if unit.word in _TRADITIONAL else in_entry).replace(
        "裏", "裡"
    )
