"""Anki's .apkg: a zip of an SQLite database, numbered media files, and a list of their names.

Since Anki 2.1.50 each is compressed with Zstandard, and the list is a protocol buffer.
"""

import json
import sqlite3
from collections import defaultdict
from compression import zstd
from contextlib import closing
from zipfile import ZipFile

from sisheng.archives import too_large
from sisheng.errors import InputError
from sisheng.mandarin.lists import columns
from sisheng.mandarin.lists.items import Card
from sisheng.mandarin.lists.markup import sound_names
from sisheng.sheets import MAX_ROWS, Line

MAX_UNPACKED_MB = 500
MAX_NOTES_MB = 200
MAX_SOUND_MB = 2
# Newest first. Beside a newer one, the last holds only a note that asks for an update.
_COLLECTIONS = "collection.anki21b", "collection.anki21", "collection.anki2"


class _Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._names = archive, set(archive.namelist())
        self.collection = next((name for name in _COLLECTIONS if name in self._names), "")
        self._is_new = self.collection == _COLLECTIONS[0]
        self._left = MAX_UNPACKED_MB << 20

    def read(self, name: str, most_mb: int) -> bytes | None:
        """None if there is no such member, or it is larger."""
        if name not in self._names:
            return None
        most, parts = most_mb << 20, []
        with self._archive.open(name) as file:
            stream = zstd.open(file) if self._is_new else file
            try:
                while most >= 0 and (part := stream.read(2**20)):
                    most, self._left = most - len(part), self._left - len(part)
                    parts.append(part)
            except (zstd.ZstdError, EOFError) as error:
                raise ValueError(name) from error
        if self._left < 0:
            raise too_large("The deck", MAX_UNPACKED_MB)
        return b"".join(parts) if most >= 0 else None

    def media(self) -> dict[str, str]:
        """Each file's member, by its name."""
        from google.protobuf.empty_pb2 import Empty
        from google.protobuf.message import DecodeError
        from google.protobuf.unknown_fields import UnknownFieldSet

        def first_fields(message: bytes) -> list[bytes]:
            fields = UnknownFieldSet(Empty.FromString(message))
            return [field.data for field in fields if field.field_number == 1]

        listing = self.read("media", 20) or b""
        if not self._is_new:
            return {name: member for member, name in dict(json.loads(listing or b"{}")).items()}
        try:
            entries = enumerate(first_fields(listing))
            return {name.decode(): str(n) for n, entry in entries for name in first_fields(entry)}
        except DecodeError as error:
            raise ValueError("media") from error


def package_cards(archive: ZipFile) -> list[Card]:
    package = _Package(archive)
    if not package.collection:
        raise InputError("The zip file is neither an Anki deck nor an Excel workbook.")
    try:
        if (database := package.read(package.collection, MAX_NOTES_MB)) is None:
            raise too_large("The deck's text", MAX_NOTES_MB)
        return _cards(_notes(database), package)
    except InputError:
        raise
    except (sqlite3.Error, ValueError, TypeError, IndexError) as error:
        raise InputError("The Anki deck is damaged; export it again.") from error


def _cards(notes: list[tuple[int, str]], package: _Package) -> list[Card]:
    kinds: dict[int, list[Line]] = defaultdict(list)  # each type of note has its own fields
    for number, (kind, fields) in enumerate(notes, 1):
        kinds[kind].append(Line(number, fields.split("\x1f")))
    cards, media = [], package.media()
    for card in (card for lines in kinds.values() for card in columns.cards(lines, notes=True)):
        members = [media[name] for name in sound_names(notes[card.line - 1][1]) if name in media]
        audio = package.read(members[0], MAX_SOUND_MB) if members else None
        cards.append(card._replace(audio=audio))
    return sorted(cards, key=lambda card: card.line)


def _notes(database: bytes) -> list[tuple[int, str]]:
    """Each note's type and fields, oldest first."""
    data = bytearray(database)
    data[18] = data[19] = 1  # in memory there can be no write-ahead log
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(data)
        connection.set_progress_handler(lambda: True, 100 * MAX_ROWS)  # a view could run for ever
        query = "SELECT mid, CAST(flds AS TEXT) FROM notes WHERE flds NOT NULL ORDER BY id LIMIT ?"
        return connection.execute(query, [MAX_ROWS]).fetchall()
