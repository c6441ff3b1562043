"""Reading words written in pinyin, with tone marks or tone numbers."""

import re
from itertools import pairwise

from sisheng.errors import PromptError
from sisheng.mandarin.spelling import HUMS, TONE_MARKS, ZHUYIN_MARKS, standard
from sisheng.mandarin.tables import listed
from sisheng.mandarin.text import Source, not_mandarin, quoted
from sisheng.mandarin.unit import ERHUA, NEUTRAL, NO_TONE, Gap, Link, Unit

_LETTER = "(?:(?<=[ln])u:(?=e| ?[0-9])|[a-z])[\u0300-\u036f]*"
_LETTERS = re.compile(_LETTER)
_TONE = r"[0-9]+|\([0-9]\)|[ˉˊˇˋ]"
# "ni 3 hao 3": only where a number cannot be a word of the prompt.
_SPACED_TONE = _TONE + "|[ -][0-9](?![0-9])"
_PIECES = {
    spaced: re.compile(f"['·-]?(?P<letters>(?:{_LETTER})+)(?P<tone>{tone})?")
    for spaced, tone in ((False, _TONE), (True, _SPACED_TONE))
}
_TONE_OF_MARK = {mark: tone for tone, mark in TONE_MARKS.items() if mark}
_LONGEST_SYLLABLE = 6
_LONGEST_WORD = 4

# Particles, suffixes and complements: the syllables that may be neutral wherever they stand.
LIGHT = listed(
    "a ba bei bian bu chu de di ge guo hui jin la lai le li lo lou ma me men mian na ne o qi qu r "
    "shang tou wa xia ya yi yo zhe zi"
)


def read_word(source: Source, start: int, spaced_tones: bool) -> tuple[list[Unit], int]:
    """The syllables of the word at `start`, and its end. Unmarked syllables have NO_TONE."""
    pieces, end = [], start
    while piece := _PIECES[spaced_tones].match(source.plain, end):
        pieces.append(piece)
        end = piece.end()
    written = source.written(start, end)
    units = [unit for piece in pieces for unit in _read_piece(source, piece, written)]
    # Longer than any word: the writer left the spaces out.
    if len(units) <= _LONGEST_WORD:
        for unit in units[:-1]:
            unit.link = Link.WORD
    return units, end


def _read_piece(source: Source, piece: re.Match[str], word: str) -> list[Unit]:
    """Letters up to a tone number, an apostrophe or the word's end."""
    letters, marks, offsets = "", [], []
    for letter in _LETTERS.finditer(source.plain, piece.start("letters"), piece.end()):
        plain, accents = letter[0][0], letter[0][1:]
        plain = "v" if plain == "u" and (":" in accents or "\u0308" in accents) else plain
        accents = accents.strip(":\u0308") if plain == "v" else accents
        if accents and accents not in _TONE_OF_MARK:
            raise not_mandarin(word)
        letters += plain
        marks.append(_TONE_OF_MARK.get(accents, NO_TONE))
        offsets.append(letter.start())
    is_hum = letters in HUMS and (any(marks) or piece["tone"])
    cuts = [0, len(letters)] if is_hum else _cuts(letters, marks)
    if cuts is None:
        raise not_mandarin(word)
    offsets.append(piece.end())
    units = []
    for first, after in pairwise(cuts):
        start, end = offsets[first], offsets[after]
        unit = Unit(*source.span(start, end), source.written(start, end), spelt=True)
        spelling = letters[first:after]
        unit.read_as(standard(spelling) or HUMS.get(spelling, ERHUA), max(marks[first:after]))
        units.append(unit)
    if piece["tone"]:
        # The number of "nar3" belongs to "na".
        bearer = units[-2] if units[-1].base == ERHUA and len(units) > 1 else units[-1]
        tone = _tone(piece["tone"].strip(" -()"), source.written(*piece.span()))
        if bearer.tone not in (NO_TONE, tone):
            raise PromptError(f"{quoted(word)} has a tone mark and a tone number that differ.")
        bearer.read_as(bearer.base, tone)
    return units


def _tone(sign: str, written: str) -> int:
    if sign in ZHUYIN_MARKS:
        return ZHUYIN_MARKS[sign]
    if sign not in ("0", "1", "2", "3", "4", "5"):
        raise PromptError(
            f"{quoted(written)} has no such tone: tones are 1 to 4, and 5 or 0 for neutral."
        )
    return int(sign) or NEUTRAL


def _cuts(letters: str, marks: list[int]) -> list[int] | None:
    """Where the syllables begin and end, or None if the letters are not pinyin.

    No syllable has two marks. Inside a word, one that begins with a vowel should follow an
    apostrophe, so "fǎngǎn" is fan-gan; but "kěài" has no other reading, and gets ke-ai.
    """
    best = {0: (0, 0)}  # end: (cost, start of the last syllable)
    for end in range(1, len(letters) + 1):
        options = []
        for start in range(max(0, end - _LONGEST_SYLLABLE), end):
            spelling = letters[start:end]
            is_syllable = start in best and (standard(spelling) or spelling == ERHUA)
            if is_syllable and sum(map(bool, marks[start:end])) < 2:
                cost = 1 + 3 * (start > 0 and spelling[0] in "aeo") + (spelling == ERHUA)
                cost += spelling[:3] in ("lyu", "nyu")  # Hànyǔ is no ha-nü
                options.append((best[start][0] + cost, start))
        if options:
            best[end] = min(options)
    if len(letters) not in best:
        return None
    cuts = [len(letters)]
    while cuts[-1]:
        cuts.append(best[cuts[-1]][1])
    return cuts[::-1]


def settle_unmarked(units: list[Unit], typed: str) -> None:
    """Make unmarked syllables neutral where they can be, and refuse a forgotten tone."""
    if all(unit.spelt and unit.tone == NO_TONE for unit in units):
        raise PromptError(
            f"No tones were given in {quoted(typed[units[0].start : units[-1].end])}: "
            "write them as marks (nǐ hǎo) or numbers (ni3 hao3)."
        )
    for before, unit in zip([None, *units], units, strict=False):
        if not unit.spelt:
            continue
        if before is None or before.gap == Gap.PAUSE:
            can_be_neutral = unit.base in ("a", "o") and unit.gap == Gap.PAUSE
        elif unit.base == "er" and unit.tone in (NO_TONE, NEUTRAL):
            unit.base, can_be_neutral = ERHUA, True
        else:
            ends_word = before.link < Link.PHRASE or unit.link == Link.PHRASE
            follows_tone = before.spelt and before.tone != NEUTRAL and ends_word
            can_be_neutral = unit.base in LIGHT or follows_tone or unit.base == before.base
        if unit.tone == NO_TONE and not can_be_neutral:
            raise PromptError(
                f"No tone was given for {quoted(_word_around(unit, typed))}: if it is pinyin, "
                "add a tone mark or number (5 for neutral)."
            )
        unit.read_as(unit.base, unit.tone or NEUTRAL)


def _word_around(unit: Unit, typed: str) -> str:
    head = re.match("[A-Za-z]*", typed[: unit.start][::-1])
    tail = re.match("[A-Za-z]*", typed[unit.end :])
    assert head and tail
    return typed[unit.start - head.end() : unit.end + tail.end()]
