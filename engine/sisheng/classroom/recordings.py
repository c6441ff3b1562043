"""What was handed in: the files of a folder or a zip, found by the names that people type."""

import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO
from zipfile import ZipFile, ZipInfo

from sisheng.archives import open_archive, reading_archive
from sisheng.errors import InputError

AUDIO_SUFFIX = re.compile(
    r"\.(wav|flac|mp3|m4a|mp4|mov|aac|ogg|oga|opus|webm|aiff?|caf|amr|3gp|wma)$", re.IGNORECASE
)
MAX_ZIP_MB, MAX_MEMBER_MB = 8192, 512


def has_audio_suffix(name: str) -> bool:
    return bool(AUDIO_SUFFIX.search(name))


@dataclass(frozen=True, eq=False)
class Handed:
    """A file by its name within the folder, so that no report shows the teacher's own folders."""

    name: PurePosixPath
    read: Callable[[], bytes]
    path: Path | None = None  # if it is on the disk

    def open(self) -> BinaryIO:
        try:
            file = io.BytesIO(self.read())
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror}.") from error
        file.name = self.name.name
        return file


class Recordings:
    """A name may differ in case, and may leave out its extension or its subfolder."""

    def __init__(self, files: Iterable[Handed]) -> None:
        # Hidden files include the "._" twins that macOS leaves on a memory stick and in a zip.
        shown = (one for one in files if not any(part[0] == "." for part in one.name.parts))
        self.files = sorted(shown, key=lambda one: _natural(str(one.name)))
        self.audio = [one for one in self.files if has_audio_suffix(one.name.name)]
        self._by_name: dict[str, list[Handed]] = defaultdict(list)
        for one in self.audio:
            name, whole = one.name, one.path.absolute() if one.path else one.name
            names = whole, name, name.with_suffix(""), name.name, name.stem
            for key in {_key(str(each)) for each in names}:
                self._by_name[key].append(one)

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._by_name

    def find(self, name: str) -> Handed:
        found = self._by_name.get(_key(name), [])
        found = [one for one in found if one.name == PurePosixPath(name)] or found
        if not found:
            raise InputError(f"There is no recording named {name} in the folder.")
        if len(found) > 1:
            choices = " or ".join(str(one.name) for one in found[:3])
            raise InputError(f"{name} could be {choices}; write the name in full.")
        return found[0]


@contextmanager
def open_recordings(source: Path, but: Iterable[Path] = ()) -> Iterator[Recordings]:
    """A folder, a zip, which is never unpacked to the disk, or one file.

    `but` names earlier results that may lie in the folder.
    """
    if source.is_dir():
        results = {path.absolute() for path in but}

        def is_work(path: Path) -> bool:
            is_result = not results.isdisjoint([path.absolute(), path.absolute().parent])
            return path.is_file() and (has_audio_suffix(path.name) or not is_result)

        yield Recordings(_on_disk(path, source) for path in filter(is_work, source.rglob("*")))
    elif not source.is_file():
        raise InputError(f"{source} is not a folder, a zip or a hand-in.")
    elif source.suffix.lower() == ".zip":
        with open_archive(source, str(source), MAX_ZIP_MB) as archive:
            members = (one for one in archive.infolist() if not one.is_dir())
            yield Recordings([_in_zip(archive, one, source) for one in members])
    else:
        yield Recordings([_on_disk(source, source.parent)])


def _on_disk(path: Path, folder: Path) -> Handed:
    name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
    return Handed(PurePosixPath(name), path.read_bytes, path)


def _in_zip(archive: ZipFile, member: ZipInfo, source: Path) -> Handed:
    name = PurePosixPath(member.filename.replace("\\", "/"))
    if ".." in name.parts or name.is_absolute() or PureWindowsPath(str(name)).is_absolute():
        raise InputError(f"{source} holds a path that leaves its folder: {member.filename}")
    return Handed(name, partial(_unpacked, archive, member))


def _unpacked(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.file_size > MAX_MEMBER_MB << 20:
        raise InputError(f"{member.filename} is over {MAX_MEMBER_MB} MB.")
    with reading_archive(member.filename):
        return archive.read(member)


def _key(name: str) -> str:
    # macOS stores accented letters in pieces, and Windows users type backslashes.
    return unicodedata.normalize("NFKC", name).casefold().replace("\\", "/").removeprefix("./")


def _natural(name: str) -> list[str]:
    """Puts "Take" before "Take 2", and that before "Take 10"."""
    parts = re.split(r"(\d+)", _key(AUDIO_SUFFIX.sub("", name)))
    return [part.zfill(20) if part.isdigit() else part for part in parts]
