"""Native speakers' words and syllables from the audio-cmn collection, and where they are kept."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

CREDIT = (
    "8,596 words by Yue Tan and 1,707 syllables by Chen Wang, from Hugo Lopez's audio-cmn on GitHub"
)
LICENCE = "CC BY-SA"
MEGABYTES = 108
FILE = re.compile(r"cmn-(\w+)\.mp3")
WHOLE = ".complete"


def folder() -> Path:
    return Path(os.environ.get("SISHENG_RECORDINGS") or user_data_path("sisheng") / "recordings")


def are_complete() -> bool:
    return (folder() / WHOLE).exists()


def find(name: str) -> Path | None:
    """The recording of a word in simplified characters, or of a syllable such as "zuo4"."""
    path = folder() / f"cmn-{name}.mp3"
    return path if FILE.fullmatch(f"cmn-{name}.mp3") and len(name) < 40 and path.is_file() else None
