"""Dividing hanzi into words, in either script."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sisheng.mandarin import lexicon
from sisheng.mandarin.lexicon import Sounds
from sisheng.mandarin.scripts import simplify
from sisheng.mandarin.tables import listed
from sisheng.mandarin.unit import NEUTRAL, Gap, Link, Unit, stretches

# In the dictionary with a rare reading, and in a text nearly always two words: 到了 as dào liǎo.
_NOT_WORDS = listed(
    "到了 中的 得了 了当 了得 都会 地动 得中 人中 中人 个中 着地 着花 着床 背着 当着 得很 过得 "
    "处在 家的 面的 美的 我去 长得 那倒是 几米 条几 没药 要约 给水 一百一 得数 吸着 引着 买一送一"
)
# Everyday words that the segmenter takes for two.
_SPLIT_WORDS = ("老是", "倒是", "和气", "自在", "就地", "待会", "补觉", "考中")
NAME_TAGS = ("nr", "ns", "nt", "nz")
DOUBLED = re.compile(r"(.)\1(?!\1)(.)\2")  # 高高兴兴
# pypinyin's phrases give these their sandhi tone, one of two right readings, or a rare one.
_LEFT_TO_RULES = frozenset("一不儿子个场谁的了过血熟")


@dataclass(slots=True)
class Word:
    text: str  # simplified
    tag: str
    units: list[Unit]
    # The reading that this piece has in a longer word which CC-CEDICT lacks: 行 in 拍卖行.
    in_compound: Sounds = ()


def words_of(units: list[Unit]) -> list[Word]:
    """The words of hanzi that no punctuation divides. Sets each unit's word, tag and link."""
    # "银 行" is one word spaced out, but spaces between longer groups divide words.
    parts = list(stretches(units, Gap.SPACE))
    words = []
    for part in [units] if len(parts) == len(units) else parts:
        simplify(part)
        at = 0
        for token, tag in _tokens("".join(unit.simplified for unit in part)):
            words += _split(Word(token, tag, part[at : at + len(token)]))
            at += len(token)
    return words


def _split(token: Word) -> list[Word]:
    """The segmenter's word as words that have a dictionary reading."""
    text = token.text
    pieces = pieces_of(text, len(text))
    known = _compound_sounds(text) if len(pieces) > 1 and text not in _NOT_WORDS else ()
    if len(pieces) == 1 or (known and DOUBLED.fullmatch(text)):
        token.in_compound = known
        _mark(token, Link.PHRASE)
        return [token]
    is_name = token.tag.startswith(NAME_TAGS) and text != 2 * text[0]
    # The segmenter also lists common phrases, such as 今天天气, whose pieces are words.
    is_one_word = is_name or (token.tag.startswith("n") and len(text) <= 4)
    inner = (Link.WORD if len(text) < 4 else Link.COMPOUND) if is_one_word else Link.PHRASE
    words, at = [], 0
    for piece in pieces:
        end = at + len(piece)
        word = Word(piece, token.tag if is_name else tag_of(piece), token.units[at:end])
        if len(piece) == 1 and piece not in _LEFT_TO_RULES:
            word.in_compound = known[at:end]
        _mark(word, inner if end < len(text) else Link.PHRASE)
        words.append(word)
        at = end
    return words


def _compound_sounds(text: str) -> Sounds:
    if DOUBLED.fullmatch(text) and (found := lexicon.entries(text[1:3])):
        first, second = found[0].sounds
        # 漂漂亮亮 does not end weakly as 漂亮 does.
        last = lexicon.full_sound(text[2], second[0]) if second[1] == NEUTRAL else second
        return first, first, last or second, last or second
    known = lexicon.phrase_sounds(text)
    return known if len(known) == len(text) else ()


@lru_cache(4096)
def tag_of(word: str) -> str:
    return lexicon.tagged(word)[-1][1]


def _is_word(text: str) -> bool:
    return text not in _NOT_WORDS and bool(lexicon.entries(text))


def _tokens(text: str) -> list[tuple[str, str]]:
    """The segmenter's words, joined where the dictionary knows a longer one that it lacks."""
    tokens: list[tuple[str, str]] = []
    for token, tag in lexicon.tagged(text):
        joined = tokens[-1][0] + token if tokens else ""
        # Two single characters are seldom the rare word that they spell: 路上都是 has no 上都.
        is_likely = len(joined) > 2 or token in ("儿", "子") or joined in (text, *_SPLIT_WORDS)
        if is_likely and joined[:1] != "的" != token and _is_word(joined):
            token, tag = joined, tokens.pop()[1]
        tokens.append((token, tag))
    return tokens


@lru_cache(4096)
def pieces_of(token: str, longest: int) -> tuple[str, ...]:
    """The fewest dictionary words that make up a token; the earlier word is the longer."""
    best: list[tuple[str, ...]] = [()] * (len(token) + 1)
    for start in reversed(range(len(token))):
        known = [w for w in lexicon.words_at(token, start) if len(w) <= longest and _is_word(w)]
        options = [(word, *best[start + len(word)]) for word in [*known[::-1], token[start]]]
        best[start] = min(options, key=_demerits)
    return best[0]


def _demerits(pieces: tuple[str, ...]) -> tuple[int, int, int]:
    # A word that ends in a neutral tone is an everyday one: 洗 衣服, not 洗衣 服.
    weak = sum(lexicon.entries(p)[0].sounds[-1][1] == NEUTRAL for p in pieces if len(p) > 1)
    return len(pieces), sum(len(piece) == 1 for piece in pieces), -weak


def _mark(word: Word, link_after: Link) -> None:
    size = len(word.text)
    feet = pieces_of(word.text, max(2, size - 1))
    if size == 3 and word.text[0] in "小老好很" and _is_word(word.text[1:]):
        feet = word.text[0], word.text[1:]
    elif size == 4 and len(feet) > 2:
        feet = word.text[:2], word.text[2:]
    between = Link.WORD if size < 4 or min(map(len, feet)) == 1 else Link.COMPOUND
    links = [link for foot in feet for link in [Link.FOOT] * (len(foot) - 1) + [between]]
    for place, (unit, link) in enumerate(zip(word.units, [*links[:-1], link_after], strict=True)):
        unit.word, unit.place, unit.tag, unit.link = word.text, place, word.tag, link
