"""Word lists and texts, as people paste or export them, to items to say."""

import io
import re

from sisheng.archives import ZIP_MARK, open_archive
from sisheng.errors import InputError
from sisheng.events import Region
from sisheng.mandarin.lists import anki, columns, pleco, text
from sisheng.mandarin.lists.items import MEANING_CHARACTERS, Card, Item, items_of
from sisheng.sheets import decode_text, workbook

MAX_TEXT_MB = 20
MAX_ITEMS = 20_000
MAX_CHARACTERS = 200_000
_NAME = "The list"


def read_list(data: str | bytes, region: Region = "mainland") -> list[Item]:
    """The items of pasted text, CSV, TSV, .xlsx, or Pleco's or Anki's export, in order.

    A line that cannot be used is an item with a `problem`. Headings, categories and repeats are
    left out. Raises InputError if nothing can be read, or the list is too large.
    """
    cards = _cards(data)
    if len(cards) > MAX_ITEMS or sum(len(card.written) for card in cards) > MAX_CHARACTERS:
        limits = f"{MAX_ITEMS:,} items and {MAX_CHARACTERS:,} characters to say"
        raise InputError(f"{_NAME} is too long: the limit is {limits}, so divide it.")
    items: dict[object, Item] = {}
    for item in (item for card in cards for item in items_of(card, region)):
        first = items.setdefault((item.prompt, item.problem and item.line), item)
        first.audio = first.audio or item.audio
        if item.meaning not in first.meaning and len(first.meaning) < MEANING_CHARACTERS:
            first.meaning = "; ".join(filter(None, [first.meaning, item.meaning]))
    return list(items.values())


def _cards(data: str | bytes) -> list[Card]:
    if not isinstance(data, str | bytes | bytearray | memoryview):
        raise InputError(f"A list must be given as text or bytes, not as {type(data).__name__}.")
    if not isinstance(data, str) and data[:4] == ZIP_MARK:
        with open_archive(io.BytesIO(data), _NAME, anki.MAX_UNPACKED_MB) as archive:
            if "[Content_Types].xml" not in archive.namelist():
                return anki.package_cards(archive)
        return columns.cards(workbook(bytes(data), _NAME))
    if len(data) > MAX_TEXT_MB << 20:
        raise InputError(f"{_NAME} is too large: the limit for text is {MAX_TEXT_MB} MB.")
    written = data.lstrip("\ufeff") if isinstance(data, str) else decode_text(bytes(data), _NAME)
    if re.match(r"\s*<(?:\?xml|plecoflash)", written):
        return pleco.cards(written.lstrip())
    return columns.cards(text.lines(written))
