"""The dictionary reading of each word, before any sandhi."""

from itertools import groupby

from sisheng.errors import PromptError
from sisheng.events import Region
from sisheng.mandarin import lexicon, neutral, polyphones, taiwan
from sisheng.mandarin.lexicon import Entry, Sound
from sisheng.mandarin.segment import Word, words_of
from sisheng.mandarin.text import quoted
from sisheng.mandarin.unit import ERHUA, NEUTRAL, Gap, Unit, stretches

_MINOR_SENSES = ("variant of", "old variant of", "surname", "used in", "see ", "(old)", "(archaic)")
# Where the traditional character in the dictionary's longest entry is not the everyday one.
_TRADITIONAL = dict(
    zip("里后干台面只系云几才松余征制志准", "裡後幹台面只系雲幾才鬆餘征制志準", strict=True)
)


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
    found = ranked(word.text, "".join(unit.text for unit in word.units))
    readings = _readings(word, found, context)
    given = [
        (u.base, u.tone) if u.spelt else s for u, s in zip(word.units, readings[0], strict=True)
    ]
    entry = min(found, key=lambda entry: _distance(entry.sounds, given), default=None)
    if entry:
        readings += entry.variants("also pr.") * (len(word.text) > 1)
    if region == "taiwan":
        readings = taiwan.readings(word.text, entry, readings)
    for place, unit in enumerate(word.units):
        unit.traditional = _traditional(unit, entry.traditional[place] if entry else unit.text)
        if not unit.spelt:
            unit.read_as(*readings[0][place])
            for base, tone in (reading[place] for reading in readings[1:]):
                if base == unit.base:
                    unit.allow(tone, "neutral" if NEUTRAL in (tone, unit.tone) else None)
            neutral.allow_in_word(unit, region)


def _distance(sounds: tuple[Sound, ...], given: list[Sound]) -> int:
    return sum(a != b for a, b in zip(sounds, given, strict=True))


def _traditional(unit: Unit, in_entry: str) -> str:
    if unit.text != unit.simplified:
        return unit.text
    if unit.word == "只":
        return in_entry if in_entry == "隻" else "只"
    return _TRADITIONAL.get(unit.word, in_entry).replace("裏", "裡")


def ranked(word: str, written: str = "") -> list[Entry]:
    """A word's entries, the likeliest first. Traditional writing narrows them: 髮 is not 發."""
    found = lexicon.entries(word)
    if written != word:
        found = tuple(entry for entry in found if entry.traditional == written) or found
    return sorted(
        found,
        key=lambda e: (e.senses.startswith(_MINOR_SENSES), e.is_name, -e.senses.count("/")),
    )


def _readings(
    word: Word, found: list[Entry], context: polyphones.Context
) -> list[tuple[Sound, ...]]:
    """The word's right readings here, the usual one first."""
    in_entries = list(dict.fromkeys(entry.sounds for entry in found))
    is_settled_by_script = len(in_entries) == 1 and len(found) < len(lexicon.entries(word.text))
    if not is_settled_by_script and (by_rule := polyphones.readings(word.text, context)):
        return by_rule
    if len(word.text) > 1:
        return [tuple(map(_before_sandhi, word.text, sounds)) for sounds in in_entries]
    known = lexicon.character_sounds(word.text) or lexicon.character_sounds(word.units[0].text)
    if not known:
        raise PromptError(f"No reading is known for {quoted(word.units[0].text)}: use pinyin.")
    modern = [sound for sound in known if (sound,) in in_entries and sound[0] != ERHUA]
    return [((modern or known)[0],)]


def _before_sandhi(character: str, sound: Sound) -> Sound:
    """A few entries give 一 and 不 with the tone that the next syllable causes."""
    if sound[1] == NEUTRAL:
        return sound
    return {"一": ("yi", 1), "不": ("bu", 4)}.get(character, sound)


def alternatives(unit: Unit) -> list[str]:
    """A character's other readings in today's language, numbered."""
    found = ranked(unit.simplified, unit.text)
    others = [e.sounds[0] for e in found if not e.senses.startswith(_MINOR_SENSES)]
    own = unit.base, unit.tone
    is_weakened = unit.tone == NEUTRAL and len(set(others)) == 1
    return [
        f"{b}{t}"
        for b, t in dict.fromkeys(others)
        if (b, t) != own and b != ERHUA and not is_weakened
    ]
