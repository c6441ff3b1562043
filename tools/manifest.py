"""A corpus is a manifest: one JSON line a clip, with audio paths relative to the manifest."""

import zlib
from pathlib import Path

import msgspec

from sisheng.arrays import Array
from sisheng.audio.files import read_audio
from sisheng.audio.resample import resample


class Clip(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One recording and its labels. `pinyin` carries spoken tones as digits."""

    id: str
    audio: str
    speaker: str
    source: str
    kind: str
    pinyin: list[str]
    sure: list[int] = []
    start_ms: list[int] = []
    final_ms: list[int] = []
    end_ms: list[int] = []
    f0: float = 0.0
    seconds: float = 0.0
    sex: str = "?"
    text: str = ""
    correct: list[int | None] | None = None

    @property
    def tones(self) -> list[int]:
        return [int(syllable[-1]) for syllable in self.pinyin]

    @property
    def bases(self) -> list[str]:
        return [syllable[:-1] for syllable in self.pinyin]

    @property
    def held_out(self) -> bool:
        """Whether a training clip is kept aside to fit thresholds: one Common Voice or AISHELL-3
        speaker in twelve, chosen by name so that every tool agrees."""
        many_speakers = self.source in ("common-voice", "aishell-3")
        return many_speakers and zlib.crc32(self.speaker.encode()) % 12 == 11


def read_manifest(path: Path) -> list[Clip]:
    """The clips of a manifest, with `audio` made absolute."""
    clips = msgspec.json.Decoder(Clip).decode_lines(path.read_bytes())
    for clip in clips:
        clip.audio = str(path.resolve().parent / clip.audio)
    return clips


def read_samples(path: str | Path) -> Array:
    """A corpus recording as mono float32 at 16 kHz, read as the product reads it."""
    return resample(*read_audio(path))
