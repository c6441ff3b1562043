"""Typed or pasted text, reduced to plain characters that remember where they came from."""

import re
import unicodedata
from functools import lru_cache

from sisheng.errors import PromptError

HANZI = "〇\u3400-\u4dbf\u4e00-\u9fff\ufa0e-\ufa29\U00020000-\U000323af"
_QUOTED_CHARACTERS = 30

# Look-alikes that Unicode's compatibility forms leave alone: textbook letters, apostrophes, tone
# marks, and the radicals that stand in for whole characters in text copied from a PDF.
_PLAIN = {
    **dict(zip("ɑɡıʼ’‘`ʹ´¯−‐‑⁄", "agi'''ˋ'ˊˉ---/", strict=True)),
    **dict(
        zip(
            "⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳",
            "民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟",
            strict=True,
        )
    ),
    "˙": "˙",
    "…": "…",
    # A full-width comma is seldom a thousands separator.
    "，": "，",
}
# Variation selectors, the keycap and the blank fillers are letters or marks to Unicode.
_INVISIBLE = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef\u034f\u20e3\u115f\u1160\u3164\uffa0]")
_LINE_ENDS = "\n\r\t\v\f\x85\u2028\u2029"
# Many fonts lack the caron, so people type a breve for tone 3.
_DECOMPOSED = str.maketrans("\u0306⁄", "\u030c/")
_AFTER_DIGIT = re.compile(r"(?<=\d)(?:([⁰¹²³⁴-⁹⁻])|[¼-¾⅐-⅞])")
_LIST_NUMBERS = re.compile("[①-⒛❶-➓㈠-㈩㊀-㊉]")


class Source:
    """`plain` is the text in lower case and decomposed, without invisible characters."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        pieces = list(map(_plain, typed))
        # Decomposed, 10² would be 102 and 1½ would be 11/2.
        for found in _AFTER_DIGIT.finditer(typed):
            pieces[found.start()] = ("^" if found[1] else "又") + pieces[found.start()]
        self.plain = "".join(pieces)
        self._origins = [index for index, piece in enumerate(pieces) for _ in piece]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where `plain[start:end]` lies in the typed text."""
        return self._origins[start], self._origins[end - 1] + 1

    def written(self, start: int, end: int) -> str:
        """`plain[start:end]` as it was typed, without invisible characters."""
        first, last = self.span(start, end)
        return "".join(filter(_plain, self.typed[first:last]))


@lru_cache(8192)
def _plain(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    if character in _LINE_ENDS:
        return "\n"
    if unicodedata.category(character) in ("Cc", "Cf") or _INVISIBLE.match(character):
        return ""
    if _LIST_NUMBERS.match(character):
        return "\n"
    return unicodedata.normalize("NFKD", character).lower().translate(_DECOMPOSED)


def quoted(part: str) -> str:
    """A part of the prompt, short and printable enough for a message."""
    shown = "".join(c if c.isprintable() else f"U+{ord(c):04X}" for c in part[:_QUOTED_CHARACTERS])
    return f'"{shown}…"' if len(part) > _QUOTED_CHARACTERS else f'"{shown}"'


def not_mandarin(part: str) -> PromptError:
    return PromptError(f"{quoted(part)} is not Mandarin: write hanzi, pinyin with tones or zhuyin.")
