"""From text to units: one for each hanzi or spelt syllable, with the marks that follow it."""

import re
import unicodedata

from sisheng.errors import PromptError
from sisheng.events import Region
from sisheng.mandarin import numbers, pinyin, zhuyin
from sisheng.mandarin.foreign import foreign_end
from sisheng.mandarin.text import HANZI, Source, not_mandarin
from sisheng.mandarin.unit import Gap, Unit

MAX_SYLLABLES = 2000
# Room for a bracketed reading after every character.
MAX_CHARACTERS = 15 * MAX_SYLLABLES

_SPEECH = f'[{HANZI}a-zㄅ-ㄩ"“「]'
_TOKEN = re.compile(
    # An exercise's number or a dialogue's "A:" is not for saying.
    "(?P<label>(?:(?<![^\\n 。!?;])\\(?[0-9]{1,3}[.、)]|(?<![^\\n]) *[a-d][:.)])"
    f" *(?={_SPEECH}))"
    f"|(?P<zhuyin>{zhuyin.RUN})"
    f"|(?P<hanzi>[{HANZI}]|(?<=[{HANZI}])々|(?<=[一二九○])○)"
    f"|(?P<figure>{numbers.START})"
    "|(?P<pinyin>[a-z])"
    "|(?P<space> +)"
    "|(?P<other>[^\\W_]+|.)",
    re.DOTALL,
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
    at, opening = 0, ""  # foreign words before the first syllable
    while token := _TOKEN.match(source.plain, at):
        start, at = token.span()
        found = []
        match token.lastgroup:
            case "hanzi":
                character = {"々": source.plain[start - 1], "○": "〇"}.get(token[0], token[0])
                found = [Unit(*source.span(start, at), character, simplified=character)]
            case "figure":
                words, at = numbers.read_figure(source.plain, start, region)
                found = [Unit(*source.span(start, at), c, simplified=c) for c in words]
            case "pinyin" if end := foreign_end(source, start, units[-1] if units else None):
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


def _add_mark(source: Source, start: int, end: int, unit: Unit | None) -> None:
    mark = source.plain[start]
    if mark == "\ufffd":
        raise PromptError("The prompt has garbled characters (\ufffd): save the text as UTF-8.")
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
