"""The HSK vocabulary, with readings and short meanings from CC-CEDICT."""

import csv
import re
from functools import cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from sisheng.errors import InputError
from sisheng.mandarin import lexicon
from sisheng.mandarin.prompt import describe
from sisheng.mandarin.spelling import without_erhua
from sisheng.mandarin.text import HANZI

LEVELS = range(1, 8)
_MEANING_CHARACTERS = 40
_MOST_GLOSSES = 3
_REFERENCE = re.compile(f"(?:variant of|see|same as|abbr\\. for) (?:[{HANZI}]+\\|)?([{HANZI}]+)")
_UNWANTED = re.compile(
    r"CL:|pr\. |^surname|^used in|^see |^also written|^abbr\.|variant of|Kangxi"
    r"|\((?:[^)]* )?(?:slang|vulgar|derog\.|old|archaic|dialect|Tw|Cantonese|euphemism)\b"
)
_COARSE = re.compile(
    r"\b(?:porn|erotic|obscen|sex|fuck|shit|prostitut|whore|slut|bitch|penis|vagina|genital|brothel"
    r"|masturbat|orgasm|ejaculat|bastard|damn|arse\b|ass\b|piss|crap|cuckold|lewd|intercourse)"
)
_CROSS_REFERENCE = re.compile(r"\([^()]*\[[^()]*\)")
_REMARK = re.compile(r"\([^()]*\)")


class HskWord(Struct, frozen=True):
    """One word of a list."""

    simplified: str
    traditional: str
    pinyin: Annotated[str, Meta(description="With the dictionary's tone marks")]
    prompt: Annotated[str, Meta(description="Text that is read as this very word")]
    tones: Annotated[list[int], Meta(description="Spoken tones, after sandhi")]
    meaning: str


def hsk_words(level: int) -> list[HskWord]:
    """The words new at a level of the 2025 HSK syllabus. Level 7 stands for 7 to 9."""
    if level not in LEVELS:
        raise InputError("The HSK level must be from 1 to 7, where 7 stands for 7 to 9.")
    return list(_level(level))


@cache
def _level(level: int) -> tuple[HskWord, ...]:
    own = {row["word"]: row for row in _own_rows() if not row["level"]}
    rows = [
        own.get(text, {"word": text}) for text, its in lexicon.hsk_levels().items() if its == level
    ]
    rows += [row for row in _own_rows() if row["level"] == str(level)]
    return tuple(_word(row["word"], row.get("reading"), row.get("meaning")) for row in rows)


@cache
def _own_rows() -> list[dict[str, str]]:
    """Everyday readings and meanings. A row with a level is a further sense, or a further word."""
    with Path(__file__).with_name("meanings.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _word(text: str, reading: str | None, meaning: str | None) -> HskWord:
    prompt = f"{text}({reading})" if reading else text
    syllables = describe(prompt)
    said = {(without_erhua(syllable.pinyin), syllable.citation) for syllable in syllables}
    found = lexicon.entries(text) or lexicon.entries(text.removesuffix("儿"))
    entries = sorted(found, key=lambda entry: -len(said.intersection(entry.sounds)))
    first, *rest = syllables
    pinyin = first.marked + "".join("'" * (s.pinyin[0] in "aeo") + s.marked for s in rest)
    return HskWord(
        simplified=text,
        traditional="".join(syllable.traditional or "" for syllable in syllables),
        pinyin=pinyin.capitalize() if rest and entries and entries[0].is_name else pinyin,
        prompt=prompt,
        tones=[syllable.spoken for syllable in syllables],
        meaning=meaning or _meaning(entries),
    )


def _meaning(entries: list[lexicon.Entry]) -> str:
    for entry in entries:
        reference = _REFERENCE.search(entry.senses)
        for source in [entry, *(lexicon.entries(reference[1]) if reference else ())]:
            if glosses := _glosses(source.senses):
                return _shortened(glosses)
    return ""


def _glosses(senses: str) -> list[str]:
    """A dictionary entry's English, without notes on usage, grammar and other words."""
    glosses = []
    for sense in _CROSS_REFERENCE.sub("", senses).split("/"):
        if _UNWANTED.search(sense):
            continue
        plain = _REMARK.sub("", _REMARK.sub("", sense))
        # Some senses are nothing but a remark: "(modal particle)".
        for part in (plain if re.search(r"\w", plain) else sense.strip("()")).split(";"):
            part = re.sub(r"^\s*(?:fig\.|lit\.) ", "", part).replace("classifier", "measure word")
            part = re.sub(r"\bsth\b", "something", re.sub(r"\bsb\b", "someone", part))
            part = re.sub(
                f",? ?(?:as opposed to|also called|esp\\.|e\\.g\\.|cf\\.) .*[{HANZI}].*", "", part
            )
            if not re.search(f"[{HANZI}\\[(]|^[0-9 ]+$", part):
                glosses.append(re.sub(r" (?=[,:])", "", " ".join(part.split())).strip(" ,"))
    # A word that means nothing else, such as 性别, keeps its meaning.
    polite = [gloss for gloss in glosses if not _COARSE.search(gloss)]
    return list(dict.fromkeys(filter(None, polite or glosses)))


def _shortened(glosses: list[str]) -> str:
    fitting = [gloss for gloss in glosses[:_MOST_GLOSSES] if len(gloss) <= _MEANING_CHARACTERS]
    meaning, *others = fitting or [min(glosses[:_MOST_GLOSSES], key=len)]
    for gloss in others:
        if len(f"{meaning}; {gloss}") <= _MEANING_CHARACTERS:
            meaning += f"; {gloss}"
    return meaning
