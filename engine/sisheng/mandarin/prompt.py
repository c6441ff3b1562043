"""The parser's stages, in order."""

from typing import Annotated, Any, get_args

from msgspec import Meta

from sisheng.errors import InputError, PromptError
from sisheng.events import Choice, PromptSyllable, Region
from sisheng.mandarin import glosses, hanzi, pinyin, polyphones, spelling, third_tone, yi_bu
from sisheng.mandarin.scan import MAX_SYLLABLES, scan, too_long
from sisheng.mandarin.text import not_mandarin
from sisheng.mandarin.unit import ERHUA, NEUTRAL, Gap, Link, Unit, stretches


class Reading(PromptSyllable, kw_only=True):
    """A prompt syllable with the ways to write it."""

    simplified: Annotated[str | None, Meta(description="Null for pinyin or zhuyin")]
    traditional: Annotated[str | None, Meta(description="Null for pinyin or zhuyin")]
    marked: Annotated[str, Meta(description="Pinyin with the dictionary tone's mark")]
    zhuyin: str
    alternatives: Annotated[list[str], Meta(description="Other readings, such as zhang3")]
    span: Annotated[
        tuple[int, int],
        Meta(description="Code points of the prompt, end excluded, with any bracketed reading"),
    ]


def parse_prompt(text: str, region: Region = "mainland") -> list[PromptSyllable]:
    """The syllables of hanzi, pinyin or zhuyin, and their right tones. Raises PromptError."""
    return [PromptSyllable(**fields) for _, fields in _parse(text, region)]


def describe(text: str, region: Region = "mainland") -> list[Reading]:
    """`parse_prompt`, with each syllable in both scripts, pinyin and zhuyin."""
    return [
        Reading(
            **fields,
            simplified=unit.simplified or None,
            traditional=unit.traditional or None,
            marked=spelling.marked(unit.base, unit.tone),
            zhuyin=spelling.zhuyin(unit.base, unit.tone),
            alternatives=hanzi.alternatives(unit) if _is_typed_hanzi(unit, text) else [],
            span=(unit.start, unit.end),
        )
        for unit, fields in _parse(text, region)
    ]


def _is_typed_hanzi(unit: Unit, text: str) -> bool:
    """A reading in brackets can follow one character, but not pinyin, erhua or a figure."""
    return bool(unit.simplified) and text[unit.start] == unit.text


def warm_up() -> None:
    """Load the dictionaries now, so that the first hanzi prompt is as quick as the next."""
    # A traditional character, a compound and a rare character each load a table.
    describe("他還在拍賣行諲")
    polyphones.warm_up()


def _parse(text: str, region: Region) -> list[tuple[Unit, dict[str, Any]]]:
    if region not in get_args(Region):
        raise InputError('The region must be "mainland" or "taiwan".')
    if not isinstance(text, str):
        raise PromptError("The prompt must be text.")
    units = glosses.attach(scan(text, region), text)
    pinyin.settle_unmarked(units, text)
    if sum(unit.base != ERHUA and unit.text not in ("儿", "兒") for unit in units) > MAX_SYLLABLES:
        raise too_long()
    hanzi.read(units, region)
    units = _join_erhua(units)
    if len(units) > MAX_SYLLABLES:
        raise too_long()
    for phrase in stretches(units, Gap.PAUSE):
        yi_bu.apply(phrase)
        third_tone.apply(phrase)
    units[-1].punctuation = units[-1].punctuation.strip()
    parsed, word = [], 0
    for unit in units:
        parsed.append((unit, _fields(unit, word)))
        word += unit.link == Link.PHRASE
    return parsed


def _join_erhua(units: list[Unit]) -> list[Unit]:
    joined: list[Unit] = []
    for unit in units:
        host = joined[-1] if joined else None
        if unit.base != ERHUA:
            joined.append(unit)
        elif host and host.gap < Gap.PAUSE and not host.base.endswith(ERHUA):
            host.base += ERHUA
            host.sounds = [(base + ERHUA, tone) for base, tone in host.sounds]
            host.text += unit.text
            if host.simplified:
                host.simplified += "儿"
                host.traditional += "兒"
            host.end, host.gap, host.link = unit.end, unit.gap, unit.link
            host.punctuation, host.foreign_after = unit.punctuation, unit.foreign_after
        elif unit.simplified:
            unit.read_as("er", 2)
            joined.append(unit)
        else:
            raise not_mandarin(unit.text)
    return joined


def _choices(unit: Unit) -> list[Choice]:
    """Each syllable that it may be. Tones that sandhi has added are right for either."""
    listed = {tone for _, tone in unit.sounds}
    raised = {2} if unit.rule == "third_tone" else set()
    added = unit.accepted - listed - raised
    choices = []
    for base in dict.fromkeys(base for base, _ in unit.sounds):
        tones = {tone for its_base, tone in unit.sounds if its_base == base}
        tones |= added | (raised if 3 in tones else set())
        choices.append(Choice(base, sorted(tones & unit.accepted)))
    return choices if all(choice.accepted for choice in choices) else []


def _fields(unit: Unit, word: int) -> dict[str, Any]:
    return {
        "text": unit.text,
        "pinyin": unit.base,
        "citation": unit.tone,
        # A neutral tone that the dictionary gives comes before the full tone that it allows.
        "accepted": sorted(
            unit.accepted, key=lambda tone: (not tone == unit.tone == NEUTRAL, tone)
        ),
        "spoken": unit.spoken,
        "sandhi": unit.rule,
        "word": word,
        "punctuation": unit.punctuation,
        "choices": _choices(unit),
        "foreign_before": unit.foreign_before,
        "foreign_after": unit.foreign_after,
    }
