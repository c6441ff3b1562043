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
_BY_SOUND = paired("只zhi1:隻 只zhi3:只 干gan1:乾 发fa4:髮 系ji4:繫 脏zang4:臟 脏zang1:髒")
_BY_NEIGHBOURS = {
    "面": ("麵", "[碗吃煮炒拌汤拉盘袋揉和擀凉肉蛋酱]了?的?_|_(?:好吃|煮|熟)"),
    "里": ("里", "[0-9一二两三四五六七八九十百千万几]_"),
    "表": ("錶", "[块只戴看修]了?[^_]?_$|_(?:快|慢|停)"),
    "钟": ("鐘", "[点分秒个闹敲座]_"),
}
_STAYS = {"著": "[所编合译撰巨原]_|_[有书称述]"}


def simplify(units: list[Unit]) -> None:
    """Set `simplified` in a run of hanzi."""
    written = "".join(unit.text for unit in units)
    text = "".join(map(_simplified, written)).replace("甚么", "什么")
    for index, unit in enumerate(units):
        before, after = text[max(0, index - 1) : index], text[index + 1 : index + 2]
        stays = text[index] == unit.text or _is_simplified(before, unit.text, after)
        unit.simplified = unit.text if stays else text[index]
    # A whole word knows better than its characters: 瞭望 keeps its 瞭, and 反覆 does not.
    at = 0
    while at < len(written) and text != written:
        word = [written[at], *lexicon.words_at(written, at, traditional=True)][-1]
        if len(word) > 1 and not lexicon.entries(word):
            entry = lexicon.entries(word, traditional=True)[0]
            for unit, character in zip(units[at:], entry.simplified, strict=False):
                unit.simplified = character if lexicon.is_everyday(character) else unit.simplified
        at += len(word)


def same_word(one: str, other: str) -> bool:
    """Whether two texts differ in their script at most. Pleco writes - for a shared character."""
    return len(one) == len(other) > 0 and all(
        a == b or b == "-" or _simplified_forms(a) & _simplified_forms(b)
        for a, b in zip(one, other, strict=True)
    )


def _simplified_forms(character: str) -> set[str]:
    return {character, *(one.simplified for one in lexicon.entries(character, traditional=True))}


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
    best = max(
        found, key=lambda e: (lexicon.is_everyday(e.simplified), len(e.senses)), default=None
    )
    return best.simplified if best else character


def traditional(unit: Unit, in_entry: str, around: str) -> str:
    """The traditional form of a hanzi, given the one in its word's entry. _ is it in `around`."""
    if unit.text != unit.simplified:
        return unit.text
    if form := _BY_SOUND.get(f"{unit.word}{unit.base}{unit.tone}"):
        return form
    form, pattern = _BY_NEIGHBOURS.get(unit.word, ("", ""))
    if form and re.search(pattern, around):
        return form
    if unit.word in _TRADITIONAL:
        return _TRADITIONAL[unit.word][unit.place]
    return _everyday_traditional(unit.simplified, in_entry)


@lru_cache(4096)
def _everyday_traditional(simplified: str, in_entry: str) -> str:
    """The dictionary has old variants too, such as 裏 for 裡."""
    others = [entry.traditional for entry in lexicon.entries(simplified) if len(entry.senses) > 40]
    forms = [in_entry.replace("裏", "裡"), *others, simplified]
    return next((form for form in forms if lexicon.is_everyday(form, traditional=True)), in_entry)
