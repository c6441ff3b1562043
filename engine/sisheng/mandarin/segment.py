"""Dividing hanzi into words, in either script."""

from dataclasses import dataclass
from functools import lru_cache

from sisheng.mandarin import lexicon
from sisheng.mandarin.tables import listed
from sisheng.mandarin.unit import Gap, Link, Unit, stretches

# In the dictionary with a rare reading, and in a text nearly always two words: 到了 as dào liǎo.
_NOT_WORDS = listed(
    "到了 中的 得了 的当 的真 了当 了去 了得 着了 都会 地学 地动 地对 地说 地点点 得得 得大 "
    "得到了 得分明 得中 一了 有的是的 要的 上了 会长大 人中 中人 人为了 个中 为人民 种地的 不了了 "
    "看好 好学 着地 着花 着手里 着床 着装 背着 当着 得很 那倒是 大了 没得 还到 过得 得过 处在 "
    "家的 打的 面的 美的 你的 了断了 得空儿 我去 他说 子的 行了 长得 长的 相中的 都市的 只得了 "
    "的是"
)
_SIMPLIFIED = {"著": "着", "乾": "干", "妳": "你", "藉": "借", "祂": "他", "牠": "它", "〇": "零"}
_NAME_TAGS = ("nr", "ns", "nt", "nz")


@dataclass(slots=True)
class Word:
    text: str  # simplified
    tag: str
    units: list[Unit]


def simplify(units: list[Unit]) -> None:
    """Set `simplified`, by whole words, since 著 and 乾 stay as they are in some."""
    written = "".join(unit.text for unit in units)
    at = 0
    while at < len(written):
        word = (lexicon.words_at(written, at, traditional=True) or [written[at]])[-1]
        for unit, character in zip(units[at : at + len(word)], _simplified(word), strict=True):
            unit.simplified = character
        at += len(word)


@lru_cache(4096)
def _simplified(word: str) -> str:
    if word in _SIMPLIFIED:
        return _SIMPLIFIED[word]
    found = lexicon.entries(word, traditional=True)
    forms = [entry.simplified for entry in sorted(found, key=lambda entry: -len(entry.senses))]
    return word if not forms or word in forms else forms[0]


def words_of(units: list[Unit]) -> list[Word]:
    """The words of hanzi that no punctuation divides. Sets each unit's word, tag and link."""
    # "银 行" is one word spaced out, but spaces between longer groups divide words.
    parts = list(stretches(units, Gap.SPACE))
    words = []
    for part in [units] if len(parts) == len(units) else parts:
        simplify(part)
        at = 0
        for token, tag in _tokens("".join(unit.simplified for unit in part)):
            pieces = _pieces(token, len(token))
            is_one_word = (tag.startswith("n") and len(token) <= 4) or tag.startswith(_NAME_TAGS)
            for number, piece in enumerate(pieces, 1):
                own_tag = tag if piece == token or tag.startswith(_NAME_TAGS) else _tag(piece)
                word = Word(piece, own_tag, part[at : at + len(piece)])
                inner = Link.WORD if len(token) < 4 else Link.COMPOUND
                _mark(word, inner if is_one_word and number < len(pieces) else Link.PHRASE)
                words.append(word)
                at += len(piece)
    return words


def _tagged(text: str) -> list[tuple[str, str]]:
    import rjieba  # Late: pinyin needs no segmenter.

    # Its guesses at unknown words join such pairs as 他说, and hide particles from the rules.
    tagged: list[tuple[str, str]] = rjieba.tag(text, hmm=False)
    return tagged


def _tag(word: str) -> str:
    return _tagged(word)[-1][1]


def _is_word(text: str) -> bool:
    return text not in _NOT_WORDS and bool(lexicon.entries(text))


def _tokens(text: str) -> list[tuple[str, str]]:
    """The segmenter's words, joined where the dictionary knows a longer one that it lacks."""
    tokens: list[tuple[str, str]] = []
    for token, tag in _tagged(text):
        if tokens and "的" not in (token, tokens[-1][0]) and _is_word(tokens[-1][0] + token):
            first, first_tag = tokens.pop()
            token, tag = first + token, first_tag
        tokens.append((token, tag))
    return tokens


@lru_cache(4096)
def _pieces(token: str, longest: int) -> tuple[str, ...]:
    """The fewest dictionary words that make up a token; the earlier word is the longer."""
    best: list[tuple[str, ...]] = [()] * (len(token) + 1)
    for start in reversed(range(len(token))):
        known = [w for w in lexicon.words_at(token, start) if len(w) <= longest and _is_word(w)]
        options = [(word, *best[start + len(word)]) for word in [*known[::-1], token[start]]]
        best[start] = min(
            options, key=lambda pieces: (len(pieces), sum(len(p) == 1 for p in pieces))
        )
    return best[0]


def _mark(word: Word, link_after: Link) -> None:
    size = len(word.text)
    feet = _pieces(word.text, max(2, size - 1))
    if size == 3 and word.text[0] in "小老好很" and _is_word(word.text[1:]):
        feet = word.text[0], word.text[1:]
    elif size == 4 and len(feet) > 2:
        feet = word.text[:2], word.text[2:]
    between = Link.WORD if size < 4 or min(map(len, feet)) == 1 else Link.COMPOUND
    links = [link for foot in feet for link in [Link.FOOT] * (len(foot) - 1) + [between]]
    for place, (unit, link) in enumerate(zip(word.units, [*links[:-1], link_after], strict=True)):
        unit.word, unit.place, unit.tag, unit.link = word.text, place, word.tag, link
