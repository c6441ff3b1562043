"""From text to units: one for each hanzi or spelt syllable, with the marks that follow it."""

import re
import unicodedata

from sisheng.errors import PromptError
from sisheng.events import Region
from sisheng.mandarin import numbers, pinyin, zhuyin
from sisheng.mandarin.foreign import foreign_end
from sisheng.mandarin.text import HANZI, Source, not_mandarin, quoted
from sisheng.mandarin.unit import Gap, Unit

MAX_SYLLABLES = 2000
# Room for a bracketed reading after every character.
MAX_CHARACTERS = 15 * MAX_SYLLABLES

_SPEECH = f'[{HANZI}a-zㄅ-ㄩ"“「]'
_TOKEN = re.compile(
    # An exercise's number or a dialogue's "A:" is not for saying.
    "(?P<label>(?:(?<![^\\n 。!?;])\\(?(?P<count>[0-9]{1,3})[.、)]|(?<![^\\n]) *[a-d][:.)])"
    f" *(?={_SPEECH}))"
    f"|(?P<zhuyin>{zhuyin.RUN})"
    f"|(?P<hanzi>[{HANZI}]|(?<=[{HANZI}])々|(?<=[一二九○])○)"
    f"|(?P<figure>{numbers.START})"
    "|(?P<pinyin>[a-z])"
    "|(?P<space> +)"
    f"|(?P<other>[^\\W_{HANZI}]+|.)",
    re.DOTALL,
)
_NUMERAL = "[0-9〇零一二两三四五六七八九十百千万几]"
_SUM_WORDS = {"+": "加", "×": "乘", "÷": "除以", "=": "等于"}
_SUM_SIGN = re.compile(f"(?:(?<={_NUMERAL})|(?<={_NUMERAL} ))[+×÷=](?= ?(?:{_NUMERAL}|多少))")
# Signs that stand for words, and so cannot be passed over as pauses.
_SPOKEN_SIGN = re.compile(
    "[%‰&@+×÷±√∞°$¥€£≈≥≤]|=(?!=)(?<!==)|[#<>](?= ?[0-9])"
    "|(?<=[0-9])\\^|(?:(?<=[0-9)])|(?<=[0-9)] ))[-*/](?= ?\\(-?[0-9])"
)
_QUOTES = "\"'“”„«»「」『』《》〈〉<>()[]{}【】〔〕·•‧・-*_"


def too_long() -> PromptError:
    return PromptError(
        f"The prompt is too long: the limit is {MAX_SYLLABLES:,} syllables "
        f"and {MAX_CHARACTERS:,} characters, so practise it in parts."
    )


def scan(text: str, region: Region) -> list[Unit]:
    """Hanzi come out unread, and unmarked pinyin without a tone."""
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    source = Source(text)
    spaced_tones = not re.search(f"[a-z][0-9\u0300-\u0307\u030c]|[{HANZI}]", source.plain)
    units: list[Unit] = []
    at = count = 0
    opening = ""  # foreign words before the first syllable
    while token := _TOKEN.match(source.plain, at):
        start, at = token.span()
        found, kind = [], token.lastgroup
        if token["count"]:
            # In mid-line it is one only in a row of them: 一共是 100. 谢谢 has none.
            opens = source.plain[max(start - 9, 0) : start].rstrip(" ")[-1:] in "\n。!?;"
            kind = kind if opens or int(token["count"]) == count + 1 > 1 else "figure"
            count = int(token["count"]) if kind == "label" else count
            start = token.start("count") if kind == "figure" else start
        match kind:
            case "hanzi":
                character = {"々": source.plain[start - 1], "○": "〇"}.get(token[0], token[0])
                found = [Unit(*source.span(start, at), character, simplified=character)]
            case "figure":
                words, at = numbers.read_figure(source.plain, start, region)
                found = _said(words, source, start, at)
            case "pinyin" | "other" if end := foreign_end(source, start, at, units[-1:]):
                at, word = end, source.written(start, end)
                if units:
                    units[-1].foreign_after = f"{units[-1].foreign_after} {word}".lstrip()
                    units[-1].gap = Gap.PAUSE
                else:
                    opening = f"{opening} {word}".lstrip()
            case "pinyin":
                found, at = pinyin.read_word(source, start, spaced_tones)
            case "zhuyin":
                found = zhuyin.read_run(source, start, at)
            case "space" if units:
                units[-1].gap = max(units[-1].gap, Gap.SPACE)
            case "label" if units:
                units[-1].gap = Gap.PAUSE
            case "other" if sign := _SUM_SIGN.match(source.plain, start):
                found = _said(_SUM_WORDS[sign[0]], source, start, at)
            case "other":
                _add_mark(source, start, at, units[-1] if units else None)
        units += found
        # The exact count comes later: erhua doubles the units, and so does a reading in brackets.
        if len(units) > 4 * MAX_SYLLABLES:
            raise too_long()
    if not units:
        if opening:
            raise not_mandarin(opening)
        raise PromptError("There is nothing to say: write some hanzi, pinyin or zhuyin.")
    units[0].foreign_before, units[-1].gap = opening, Gap.PAUSE
    return units


def _said(words: str, source: Source, start: int, end: int) -> list[Unit]:
    """The units for a figure or a sign."""
    units = [Unit(*source.span(start, end), word, simplified=word) for word in words]
    for place, unit in enumerate(units):
        if numbers.has_synonym(words, place, source.plain[start:end]):
            unit.synonym = numbers.SYNONYMS[unit.text]
    return units


def _add_mark(source: Source, start: int, end: int, unit: Unit | None) -> None:
    mark = source.plain[start]
    if mark == "\ufffd":
        raise PromptError("The prompt has garbled characters (\ufffd): save the text as UTF-8.")
    if _SPOKEN_SIGN.match(source.plain, start):
        sign = quoted(source.written(start, end))
        raise PromptError(f"It is not clear how {sign} is to be said here: write it in hanzi.")
    category = unicodedata.category(mark)
    is_new_emoji = "\U0001f000" <= mark <= "\U0001faff"
    if category[0] in "LNC" and mark != "\n" and not is_new_emoji:
        raise not_mandarin(source.written(start, end))
    if unit is None or category[0] == "M":
        return
    unit.gap = max(unit.gap, Gap.QUOTE if mark in _QUOTES else Gap.PAUSE)
    if category[0] == "P" and unit.foreign_after:
        unit.foreign_after += source.written(start, end)
    elif category[0] == "P":
        unit.punctuation += source.written(start, end)
    elif mark == "\n" and not unit.punctuation:
        unit.punctuation = "\n"
