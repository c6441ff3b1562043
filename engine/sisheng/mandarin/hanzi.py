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
        for word, context in words_in(phrase):
            _read_word(word, context, region)
        neutral.allow_in_phrase(phrase)


def words_in(phrase: list[Unit]) -> list[tuple[Word, polyphones.Context]]:
    """The phrase's words in hanzi, each with what stands around it."""
    words: list[Word] = []
    for is_hanzi, run in groupby(phrase, key=lambda unit: bool(unit.simplified)):
        if is_hanzi:
            words += [w for part in stretches(list(run), Gap.QUOTE) for w in words_of(part)]
        else:
            words.append(Word("…", "x", list(run)))
    pairs = zip(words, polyphones.contexts(words), strict=True)
    return [(word, context) for word, context in pairs if word.units[0].simplified]


def _read_word(word: Word, context: polyphones.Context, region: Region) -> None:
    found = _entries_as_written(word.text, "".join(unit.text for unit in word.units))
    readings = (
        polyphones.as_surname(word.text, context)
        or _settled_by_script(word, found)
        or polyphones.weighed(word, listed_readings(word, context), context)
    )
    readings = neutral.within_word(word, readings)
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
            _read_unit(unit, [reading[place] for reading in readings])
            neutral.allow_in_word(unit, region)
        in_entry = entry.traditional[place] if entry else unit.text
        unit.traditional = scripts.traditional(unit, in_entry, context.around)


def _read_unit(unit: Unit, listed: list[Sound]) -> None:
    first, *others = [_before_sandhi(unit.simplified, sound) for sound in listed]
    others += lexicon.character_sounds(unit.synonym)[:1] if unit.synonym else ()
    # The sounds can choose between two syllables.
    bases = list(dict.fromkeys(base for base, _ in [first, *others] if base != ERHUA))[:2]
    others = [sound for sound in others if sound[0] in bases and first[0] != ERHUA]
    unit.read_as(*first)
    unit.sounds = [first, *others] if len(bases) > 1 and others else []
    for base, tone in others:
        unit.allow(tone, "neutral" if NEUTRAL in (tone, unit.tone) and base == unit.base else None)


def _fit(entry: Entry, chosen: list[Sound]) -> tuple[int, bool, int]:
    """Among entries with the chosen sounds, the one nearest to the simplified form is the usual
    traditional one: 剛才, not 剛纔."""
    same_sounds = sum(map(eq, entry.sounds, chosen, strict=False))
    is_main = not (entry.is_minor or (entry.is_name and len(chosen) == 1))
    return same_sounds, is_main, sum(map(eq, entry.simplified, entry.traditional, strict=False))


def _entries_as_written(word: str, written: str) -> list[Entry]:
    """Traditional writing narrows a word's entries: 髮 is not 發."""
    found = lexicon.entries(word)
    return [entry for entry in found if entry.traditional == written != word] or list(found)


def _settled_by_script(word: Word, found: list[Entry]) -> list[Sounds]:
    in_entries = list(dict.fromkeys(entry.sounds for entry in found))
    others = {entry.sounds for entry in lexicon.entries(word.text) if not entry.is_minor}
    # A character whose two forms have one sound each, as 髮 and 發 do.
    is_settled = len(in_entries) == 1 and others - set(in_entries) and len(word.text) == 1
    return in_entries if is_settled else []


def listed_readings(word: Word, context: polyphones.Context) -> list[Sounds]:
    """The word's readings here by the rules and dictionaries, the usual one first."""
    if word.in_compound:
        return [word.in_compound]
    if known := polyphones.by_rule(word.text, context) or polyphones.usual(word.text):
        return known
    in_entries = list(dict.fromkeys(entry.sounds for entry in lexicon.entries(word.text)))
    if len(word.text) > 1:
        # The text does not say which tone is meant, but other syllables make another word.
        bases = [[base for base, _ in sounds] for sounds in in_entries]
        return [sounds for sounds, own in zip(in_entries, bases, strict=True) if own == bases[0]]
    recorded = lexicon.character_sounds(word.text) or lexicon.character_sounds(word.units[0].text)
    if not recorded:
        raise PromptError(f"No reading is known for {quoted(word.units[0].text)}: use pinyin.")
    modern = [sound for sound in recorded if (sound,) in in_entries and sound[0] != ERHUA]
    return [((modern or recorded)[0],)]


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
