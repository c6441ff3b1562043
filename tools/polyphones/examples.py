"""Sentences in which one character's reading is known."""

import re
import zlib
from pathlib import Path
from typing import NamedTuple

from sisheng.mandarin.lexicon import Sound, entries, sounds
from sisheng.mandarin.text import HANZI
from tools.manifest import read_manifest

# Learners' sentences are nearer to these than to an encyclopedia's.
_EVERYDAY_WEIGHT = 3.0
_MOST_A_CHARACTER = 200
FOLDS = 4


class Marked(NamedTuple):
    text: str
    at: int
    sound: Sound
    weight: float = 1.0

    @property
    def fold(self) -> int:
        return zlib.crc32(self.text.encode()) % FOLDS


def read_marked(path: Path) -> list[Marked]:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [
        Marked(text.replace("▁", ""), text.index("▁"), sound)
        for reading, text in rows
        for sound in sounds(reading)
    ]


def everyday() -> list[Marked]:
    lines = Path(__file__).with_name("everyday.txt").read_text(encoding="utf-8").splitlines()
    return [
        Marked(
            phrase.replace("_", character), phrase.index("_"), sounds(reading)[0], _EVERYDAY_WEIGHT
        )
        for character, reading, *phrases in (line.split() for line in lines if line[0] != "#")
        for phrase in phrases
    ]


def from_corpus(manifest: Path, characters: set[str]) -> list[Marked]:
    """Sure labels of a speech corpus. The other sources dwell on rare readings; here each is as
    frequent as it really is."""
    found: dict[str, list[Marked]] = {character: [] for character in characters}
    for clip in read_manifest(manifest):
        said = list(re.finditer(f"[{HANZI}]", clip.text))
        for match, base, tone, sure in zip(said, clip.bases, clip.tones, clip.sure, strict=False):
            if sure and len(said) == len(clip.tones) and match[0] in characters:
                known = {entry.sounds[0] for entry in entries(match[0])}
                # A tone 2 may be a tone 3 that sandhi has raised.
                if (base, tone) in known and not (tone == 2 and (base, 3) in known):
                    found[match[0]].append(Marked(clip.text, match.start(), (base, tone)))
    return [one for its in found.values() for one in its[:: 1 + len(its) // _MOST_A_CHARACTER]]
