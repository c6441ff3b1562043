"""From one card's cells to what is to be said, in the reading that the card gives."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sisheng.errors import PromptError
from sisheng.events import Region
from sisheng.mandarin import lexicon
from sisheng.mandarin.prompt import Reading, describe
from sisheng.mandarin.scan import scan
from sisheng.mandarin.scripts import same_word
from sisheng.mandarin.spelling import marked, without_erhua
from sisheng.mandarin.text import HANZI, quoted
from sisheng.mandarin.unit import ERHUA, NEUTRAL, NO_TONE

HAS_HANZI = re.compile(f"[{HANZI}\u2e80-\u2fdf]")
_PART_OF_SPEECH = re.compile(r"\s*[(（](?:[名动動形副量介连連助代叹数數][词詞]?[、，,/ ]?)+[)）]$")
_BRACKETED = re.compile(f"(.+?)\\s*[\\[(（【]([-{HANZI}，。！？ ]+)[\\])）】]")
MEANING_CHARACTERS = 200


@dataclass
class Item:
    """Something to say, or with a `problem`, a line that cannot be used."""

    prompt: str
    meaning: str = ""
    problem: str | None = None
    line: int = 0
    """The row of the list, or the number of the card."""
    audio: bytes | None = None
    """The card's own recording, as a file."""


class Card(NamedTuple):
    line: int
    written: str
    reading: str = ""
    meaning: str = ""
    audio: bytes | None = None


@lru_cache(8192)
def spelt(cell: str) -> list[tuple[str, int]]:
    """The syllables of a cell of pinyin or zhuyin, with NO_TONE if unmarked; else none."""
    # Pleco parts a separable verb with //.
    plain = re.sub("//|@", "", cell).lower()
    try:
        units = [] if HAS_HANZI.search(cell) else scan(plain, "mainland")
    except PromptError:
        return []
    is_pure = all(unit.spelt and not (unit.foreign_before or unit.foreign_after) for unit in units)
    return [(unit.base, unit.tone) for unit in units] if is_pure else []


def _fits(said: list[tuple[str, int]], written: str) -> list[bool]:
    return [
        any(base == known for known, _ in lexicon.character_sounds(character))
        for (base, _), character in zip(said, HAS_HANZI.findall(written), strict=False)
    ]


def spells(cell: str, written: str) -> bool:
    """Whether the cell gives a sound of each character in turn."""
    said, count = spelt(cell), len(HAS_HANZI.findall(written))
    return 0 < count - written.count("儿", 1) <= len(said) <= count and all(_fits(said, written))


def is_reading(cell: str, written: str) -> bool:
    """Whether the cell is meant as the pinyin of `written`. Without tones, it must spell it."""
    said = spelt(cell) if HAS_HANZI.search(written) else []
    if not any(tone != NO_TONE for _, tone in said):
        return bool(said) and spells(cell, written)
    # French has such words as thé and là.
    is_pinyin = re.search("[\u0304\u030c1-5]", unicodedata.normalize("NFD", cell))
    return bool(is_pinyin) or any(_fits(said, written))


def items_of(card: Card, region: Region) -> list[Item]:
    """One item, or one for each form or reading that slashes part."""
    meaning = " ".join(card.meaning.split())
    if len(meaning) > MEANING_CHARACTERS:
        meaning = meaning[: MEANING_CHARACTERS - 1] + "…"
    forms = _forms(card.written)
    readings = [part.strip() for part in re.split("(?<!/)/(?!/)|[|｜]", card.reading)]
    if len(forms) == 1 == len(HAS_HANZI.findall(forms[0])):
        readings = [part.strip() for part in re.split("[/|｜,，;；、]", card.reading)]
    if len(forms) == 1:
        forms *= len(readings)
    readings += [""] * (len(forms) - len(readings))
    items = []
    for form, reading in zip(forms, readings, strict=False):
        item = Item(form, meaning, line=card.line, audio=card.audio if len(forms) == 1 else None)
        try:
            item.prompt = _pinned(form, reading, describe(form, region))
        except PromptError as error:
            item.problem = _lost_hanzi(form) or str(error)
        items.append(item)
    return items


def _lost_hanzi(written: str) -> str | None:
    if re.fullmatch(r"\?[?\W]*", written):  # what Excel's plain CSV makes of hanzi
        return 'The characters have turned into question marks: save the list as "CSV UTF-8".'
    return None


def _forms(written: str) -> list[str]:
    """学习[學習] and 学习/學習 are one word, and 爸爸/爸 two."""
    written = _PART_OF_SPEECH.sub("", " ".join(written.split()))
    if (found := _BRACKETED.fullmatch(written)) and same_word(found[1], found[2]):
        return [found[1]]
    halves = written.split(" ")
    if len(halves) == 2 and halves[0] != halves[1] and same_word(*halves):
        return halves[:1]
    parts = [part.strip() for part in re.split("[/／|｜]", written)]
    if not all(re.fullmatch(f"[{HANZI}]+", part) for part in parts):
        return [written]
    return parts[:1] + [part for part in parts[1:] if not same_word(parts[0], part)]


def _pinned(written: str, reading: str, syllables: list[Reading]) -> str:
    """With a bracket after each character that would else be read otherwise, or in two ways."""
    said: list[tuple[str, int]] = []
    for base, tone in spelt(reading):
        is_erhua = base == ERHUA or (base == "er" and tone in (NO_TONE, NEUTRAL))
        host = syllables[min(len(said), len(syllables)) - 1].pinyin
        if not (is_erhua and said and (host != without_erhua(host) or base == ERHUA)):
            said.append((base, tone))
    if not said:
        return written
    misfit = PromptError(f"The pinyin {quoted(reading)} does not fit {quoted(written)}.")
    if len(said) != len(syllables):
        raise misfit
    has_tones = any(tone != NO_TONE for _, tone in said)
    for one, (base, tone) in reversed(list(zip(syllables, said, strict=True))):
        is_particle = len(said) == 1 and (base, NEUTRAL) in lexicon.character_sounds(one.text[0])
        tone = tone or (NEUTRAL if has_tones or is_particle else NO_TONE)
        start, end = one.span
        if not written.startswith(one.text, start) or _is_read_so(one, base, tone):
            continue
        known = [sound for sound in lexicon.character_sounds(one.text[0]) if sound[0] == base]
        if not known:
            raise misfit
        base, tone = base + one.pinyin.removeprefix(without_erhua(one.pinyin)), tone or known[0][1]
        pin = f"{base}5" if tone == NEUTRAL else marked(base, tone)
        written = f"{written[:start]}{one.text}({pin}){written[end:]}"
    return written


def _is_read_so(one: Reading, base: str, tone: int) -> bool:
    rivals = [name for name in one.alternatives if name[:-1] == base and name[-1] != "5"]
    in_doubt = one.choices or (
        not one.sandhi and any(int(name[-1]) in one.accepted for name in rivals)
    )
    is_right = tone in (NO_TONE, one.citation, *one.accepted)
    return without_erhua(one.pinyin) == base and is_right and not in_doubt
