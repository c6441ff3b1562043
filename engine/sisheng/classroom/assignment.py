"""What a class was to say, as the app's link carries it (client_demo/app/homework/link.js)."""

import base64
import re
import zlib
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from sisheng.errors import InputError
from sisheng.events import Region

VERSION = 1
MAX_ITEMS = 200
_MAX_JSON_BYTES = 4 << 20
_CODE = re.compile(r"#assignment=([A-Za-z0-9_-]*)")


class Asked(Struct, frozen=True):
    prompt: str


class Assignment(Struct, frozen=True):
    title: str
    region: Region
    items: Annotated[tuple[Asked, ...], Meta(min_length=1, max_length=MAX_ITEMS)]

    @property
    def prompts(self) -> list[str]:
        return list(dict.fromkeys(item.prompt for item in self.items))


class Versioned(Struct):
    version: int


def assignment_in(text: str) -> Assignment | None:
    """That of the first assignment link in the text, if it has one."""
    if not (found := _CODE.search(text)):
        return None
    try:
        packed = base64.urlsafe_b64decode(found[1] + "==")
        data = zlib.decompressobj().decompress(packed, _MAX_JSON_BYTES)
        if msgspec.json.decode(data, type=Versioned).version <= VERSION:
            return msgspec.json.decode(data, type=Assignment)
    except (ValueError, zlib.error, msgspec.DecodeError) as error:
        raise InputError("The assignment's link is cut short or damaged; copy it again.") from error
    raise InputError("The assignment comes from a newer sisheng, so update this one first.")
