"""A listing: what an importer knows of each recording, before it is aligned. One JSON line each."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from sisheng.errors import InputError, SishengError
from sisheng.events import Region
from sisheng.storage import write_whole


class Recording(msgspec.Struct, kw_only=True, omit_defaults=True):
    id: str
    audio: str  # relative to the listing
    speaker: str
    source: str
    text: str
    sex: str = "?"
    region: Region = "mainland"
    # Numbered pinyin of what was said, where the corpus has it. It outranks a reading of `text`.
    transcription: str = ""


def sex_of(gender: str) -> str:
    """The manifest's letter for "female", "male_masculine" and the like."""
    return {"female": "F", "male": "M"}.get(gender.strip().partition("_")[0], "?")


def relative(audio: str | Path, listed_in: Path) -> str:
    """The path that a listing or a manifest stores, so that both can move with the corpus."""
    return Path(os.path.relpath(Path(audio).resolve(), listed_in.resolve().parent)).as_posix()


def corpus_lines(folder: Path, name: str) -> list[str]:
    """The lines of one of a corpus's text files, without blank ones."""
    try:
        text = (folder / name).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise InputError(f"{folder} has no {name}: give the folder that holds it.") from None
    except UnicodeDecodeError:
        raise InputError(f"{folder / name} is not UTF-8 text, as its publisher's is.") from None
    return [line for line in text.split("\n") if line.strip()]


def write_listing(path: Path, recordings: Iterable[Recording]) -> None:
    """Write those whose audio exists, and say how many there are."""
    if path.exists():
        raise InputError(f"{path} exists already: remove it or choose another name.")
    listed = list(recordings)
    found = [
        msgspec.structs.replace(recording, audio=relative(recording.audio, path))
        for recording in listed
        if Path(recording.audio).is_file()
    ]
    if not found:
        example = f", such as {listed[0].audio}" if listed else ""
        raise InputError(f"None of the {len(listed)} recordings listed was found{example}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, msgspec.json.Encoder().encode_lines(found))
    speakers = len({recording.speaker for recording in found})
    print(
        f"{path}: {len(found)} recordings by {speakers} speakers; "
        f"{len(listed) - len(found)} left out for lack of an audio file."
    )


def read_listing(path: Path) -> list[Recording]:
    """The recordings of a listing, with `audio` made absolute."""
    try:
        recordings = msgspec.json.Decoder(Recording).decode_lines(path.read_bytes())
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not an importer's listing: {error}.") from None
    for recording in recordings:
        recording.audio = str(path.resolve().parent / recording.audio)
    return recordings


@contextmanager
def one_sentence_errors() -> Iterator[None]:
    """End a command with the message of a refusal, in place of a traceback."""
    try:
        yield
    except (SishengError, OSError) as error:
        sys.exit(str(error))
