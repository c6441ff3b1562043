"""Readings written beside their hanzi: 长(zhǎng)大, or a word list's "你好 nǐ hǎo"."""

from itertools import groupby

from sisheng.errors import PromptError
from sisheng.mandarin import lexicon
from sisheng.mandarin.scripts import same_word
from sisheng.mandarin.text import quoted
from sisheng.mandarin.unit import ERHUA, NEUTRAL, NO_TONE, Gap, Unit, stretches

_OPENING = tuple("(（[［【〔{")
_CLOSING = tuple(")）]］】〕}")
_COMMAS = frozenset(",，、;；")
# How far back from its bracket a reading may lie, as in 长大(zhǎng).
_REACH = 3


def attach(units: list[Unit], typed: str) -> list[Unit]:
    """Give hanzi the readings written beside them, and drop those readings' own units."""
    units = _without_other_script(units, typed)
    kept: list[Unit] = []
    unread: list[Unit] = []  # the hanzi since the last spelt syllable
    spelt: list[Unit] = []  # the spelt syllables since the last hanzi
    for is_spelt, group in groupby(units, key=lambda unit: unit.spelt):
        run = list(group)
        if not is_spelt:
            unread = run
            if spelt and _spells(spelt, run) and not _COMMAS & set(spelt[-1].punctuation):
                del kept[-len(spelt) :]
                _pin(run, spelt)
                unread = []
        elif unread and unread[-1].punctuation.endswith(_OPENING):
            size = next((n for n, u in enumerate(run, 1) if u.punctuation.startswith(_CLOSING)), 0)
            if size:
                _attach_bracket(unread, run[:size], typed)
            run = run[size:]
        elif unread and _spells(run, unread) and not _COMMAS & set(unread[-1].punctuation):
            _pin(unread, run)
            _absorb(unread[-1], run[-1], unread[-1].punctuation or run[-1].punctuation)
            run = []
        spelt = run if is_spelt else []
        kept += run
    kept[0].foreign_before, kept[-1].gap = units[0].foreign_before, Gap.PAUSE
    return kept


def _without_other_script(units: list[Unit], typed: str) -> list[Unit]:
    """学习[學習] is one word written twice."""
    kept: list[Unit] = []
    for run in stretches(units, Gap.QUOTE):
        opened = kept and kept[-1].punctuation.endswith(_OPENING)
        if opened and run[-1].punctuation.startswith(_CLOSING) and _same(kept[-len(run) :], run):
            _close_bracket(kept[-1], run[-1], typed)
        else:
            kept += run
    return kept


def _same(first: list[Unit], second: list[Unit]) -> bool:
    return same_word(*("".join(unit.simplified for unit in run) for run in (first, second)))


def _can_read(hanzi: Unit, spelt: Unit) -> bool:
    if hanzi.text in ("儿", "兒") and spelt.base == ERHUA:
        return True
    return any(base == spelt.base for base, _ in lexicon.character_sounds(hanzi.text))


def _spells(spelt: list[Unit], hanzi: list[Unit]) -> bool:
    has_tones = any(unit.tone != NO_TONE for unit in spelt)
    return has_tones and len(spelt) == len(hanzi) and all(map(_can_read, hanzi, spelt, strict=True))


def _attach_bracket(hanzi: list[Unit], reading: list[Unit], typed: str) -> None:
    for back in range(_REACH + 1):
        end = len(hanzi) - back
        read = hanzi[max(0, end - len(reading)) : max(0, end)]
        if len(read) == len(reading) and all(map(_can_read, read, reading, strict=True)):
            break
    else:
        given = quoted(typed[reading[0].start : reading[-1].end])
        written = quoted("".join(unit.text for unit in hanzi[-len(reading) :]))
        raise PromptError(f"{given} in brackets is not a reading of {written}.")
    _pin(read, reading)
    _close_bracket(hanzi[-1], reading[-1], typed)


def _close_bracket(last: Unit, closer: Unit, typed: str) -> None:
    closer.end = typed.index(closer.punctuation[0], closer.end) + 1
    marks = last.punctuation[:-1] + closer.punctuation[1:]
    # The bracket itself is no break in speech.
    if closer.gap < Gap.PAUSE and not marks:
        closer.gap = Gap.NONE
    _absorb(last, closer, marks)


def _absorb(last: Unit, gloss_end: Unit, punctuation: str) -> None:
    last.end, last.punctuation = gloss_end.end, punctuation
    last.foreign_after += gloss_end.foreign_after
    last.gap = Gap.PAUSE if last.gap == Gap.PAUSE and punctuation else gloss_end.gap


def _pin(hanzi: list[Unit], reading: list[Unit]) -> None:
    has_tones = any(unit.tone != NO_TONE for unit in reading)
    for unit, given in zip(hanzi, reading, strict=True):
        tone = given.tone or (NEUTRAL if has_tones else _implied_tone(unit, given, len(reading)))
        if tone != NO_TONE:
            is_erhua = unit.text in ("儿", "兒") and tone == NEUTRAL
            unit.read_as(ERHUA if is_erhua else given.base, tone)
            unit.spelt = True


def _implied_tone(hanzi: Unit, given: Unit, size: int) -> int:
    """A bracket without tones picks among a polyphone's sounds, as in 长(zhang), or marks a neutral
    tone, as in 东西(xi). Whole words without tones leave the choice to the dictionary."""
    if size > 1:
        return NO_TONE
    known = [entry.sounds[0] for entry in lexicon.entries(hanzi.text)]
    tones = [tone for base, tone in known if base == given.base]
    picks_sound = tones and NEUTRAL not in tones and len(tones) < len(known)
    return tones[0] if picks_sound else NEUTRAL
