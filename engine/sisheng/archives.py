"""Zip files from other people: read in memory, and never beyond a stated size."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from sisheng.errors import InputError

ZIP_MARK = b"PK\x03\x04"
MAX_MEMBERS = 100_000


@contextmanager
def open_archive(source: Path | IO[bytes], name: str, most_mb: int) -> Iterator[ZipFile]:
    """`zipfile` gives no more of a member than its stated size, so the sum of those is a bound."""
    # macOS writes names in UTF-8 without saying so.
    with reading_archive(name), ZipFile(source, metadata_encoding="utf-8") as archive:
        members = archive.infolist()
        if len(members) > MAX_MEMBERS:
            raise InputError(f"{name} holds more than {MAX_MEMBERS:,} files.")
        if sum(member.file_size for member in members) > most_mb << 20:
            raise too_large(name, most_mb)
        if any(member.flag_bits & 1 for member in members):
            raise InputError(f"{name} is locked with a password; save it without one.")
        yield archive


@contextmanager
def reading_archive(name: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"{name} is damaged or cut short; save or download it again.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{name} has names that are not in UTF-8; unpack it first.") from error


def too_large(name: str, most_mb: int) -> InputError:
    return InputError(f"{name} is too large: the limit is {most_mb:,} MB when unpacked.")
