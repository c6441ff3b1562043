"""Reading a client's text messages."""

import json
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from sisheng.protocol import ClientMessage, Id
from sisheng.server.refusals import RefusalError

MAX_TEXT_BYTES = 2**18
# A longer prompt would hold up the other streams for more than a few milliseconds. Hanzi take
# longer to read than pinyin, as they take more bytes.
INLINE_BYTES = 200
_MAX_CAUSE_CHARACTERS = 160
_decoder: msgspec.json.Decoder[ClientMessage] = msgspec.json.Decoder(ClientMessage)


@dataclass
class Malformed:
    """What can still be told of a bad message, so that its error reaches the right caller."""

    error: RefusalError
    is_start: bool = False
    id: Id | None = None


def decode(text: bytes) -> ClientMessage | Malformed:
    try:
        return _decoder.decode(text)
    except (ValueError, RecursionError) as error:
        cause = str(error)[:_MAX_CAUSE_CHARACTERS]
    malformed = Malformed(RefusalError("bad_message", f"The message is not valid: {cause}."))
    # Python's parser gets past NaN and half a surrogate pair, which clients do send.
    with suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(text), dict):
            malformed.is_start = fields.get("type") == "start"
            if not malformed.is_start:
                malformed.id = msgspec.json.decode(json.dumps(fields.get("id")), type=Id)
    return malformed


def cost_s(text: bytes, prompt: str | None = None) -> float:
    """What a command is charged, in seconds of audio that take about as long."""
    return 0.1 + 2e-6 * len(text) + 0.002 * min(len((prompt or "").encode()), INLINE_BYTES)
