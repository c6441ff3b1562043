"""The dictionary reading of each word, before any sandhi."""

from itertools import groupby
from operator import eq

from sisheng.errors import PromptError
from sisheng.events import Region
from sisheng.mandarin import lexicon, neutral, polyphones, scripts, taiwan
from sisheng.mandarin.lexicon import Entry, Sound, Sounds
from sisheng.mandarin.segment import Word, words_of
from sisheng.mandarin.text import quoted
from sisheng.mandarin.unit import ERHUA, NEUTRAL, Gap, Unit, stretches

_BEFORE_SANDHI = {"一": ("yi", 1), "不": ("bu", 4)}


def read(units: list[Unit], region: Region) -> None:
    """Fill in every hanzi's word, scripts, sound and dictionary tones."""
    for phrase in stretches(units, Gap.PAUSE):
        words: list[Word] = []
        for is_hanzi, run in groupby(phrase, key=lambda unit: bool(unit.simplified)):
            if is_hanzi:
                words += [w for part in stretches(list(run), Gap.QUOTE) for w in words_of(part)]
            else:
                words.append(Word("…", "x", list(run)))
        for word, context in zip(words, polyphones.contexts(words), strict=True):
            if word.units[0].simplified:
                _read_word(word, context, region)
        neutral.allow_in_phrase(phrase)


def _read_word(word: Word, context: polyphones.Context, region: Region) -> None:
    found = _entries_as_written(word.text, "".join(unit.text for unit in word.units))
    readings = _readings(word, found, context)
    chosen = [
        (unit.base, unit.tone) if unit.spelt else sound
        for unit, sound in zip(word.units, readings[0], strict=True)
    ]
    entry = max(found, key=lambda entry: _fit(entry, chosen), default=None)
    if entry and len(word.text) > 1:
        readings += entry.variants("also pr.")
    if region == "taiwan":
        readings = taiwan.readings(word.text, entry, readings)
    for place, unit in enumerate(word.units):
        if not unit.spelt:
            unit.read_as(*_before_sandhi(unit.simplified, readings[0][place]))
            for reading in readings[1:]:
                _, tone = _before_sandhi(unit.simplified, reading[place])
                unit.allow(tone, "neutral" if NEUTRAL in (tone, unit.tone) else None)
            neutral.allow_in_word(unit, region)
        in_entry = entry.traditional[place] if entry else unit.text
        unit.traditional = scripts.traditional(unit, in_entry)


def _fit(entry: Entry, chosen: list[Sound]) -> tuple[int, bool, int]:
    """Among entries with the chosen sounds, the one nearest to the simplified form is the usual
    traditional one: 剛才, not 剛纔."""
    same_sounds = sum(map(eq, entry.sounds, chosen))
    is_main = not (entry.is_minor or (entry.is_name and len(chosen) == 1))
    return same_sounds, is_main, sum(map(eq, entry.simplified, entry.traditional))


def _entries_as_written(word: str, written: str) -> list[Entry]:
    """Traditional writing narrows a word's entries: 髮 is not 發."""
    found = lexicon.entries(word)
    return [entry for entry in found if entry.traditional == written != word] or list(found)


def _readings(word: Word, found: list[Entry], context: polyphones.Context) -> list[Sounds]:
    """The word's right readings here, the usual one first."""
    in_entries = list(dict.fromkeys(entry.sounds for entry in found))
    is_settled_by_script = len(in_entries) == 1 and len(found) < len(lexicon.entries(word.text))
    if is_settled_by_script:
        return in_entries
    if word.in_compound:
        return [word.in_compound]
    if by_rule := polyphones.readings(word.text, context):
        return by_rule
    if len(word.text) > 1:
        # The text does not say which tone is meant, but other syllables make another word.
        bases = [[base for base, _ in sounds] for sounds in in_entries]
        return [sounds for sounds, own in zip(in_entries, bases, strict=True) if own == bases[0]]
    known = lexicon.character_sounds(word.text) or lexicon.character_sounds(word.units[0].text)
    if not known:
        raise PromptError(f"No reading is known for {quoted(word.units[0].text)}: use pinyin.")
    modern = [sound for sound in known if (sound,) in in_entries and sound[0] != ERHUA]
    return [((modern or known)[0],)]


def _before_sandhi(character: str, sound: Sound) -> Sound:
    """Some entries give 一 and 不 with the tone that the next syllable causes."""
    return sound if sound[1] == NEUTRAL else _BEFORE_SANDHI.get(character, sound)


def alternatives(unit: Unit) -> list[str]:
    """A character's other readings in today's language, numbered."""
    found = _entries_as_written(unit.simplified, unit.text)
    known = dict.fromkeys(entry.sounds[0] for entry in found if not entry.is_minor)
    if len(known) < 2:
        return []
    return [f"{b}{t}" for b, t in known if (b, t) != (unit.base, unit.tone) and b != ERHUA]
