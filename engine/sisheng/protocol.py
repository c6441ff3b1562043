"""The messages of `/v1/stream` beyond a session's events, shared by the server and the client.

`python -m sisheng.protocol` prints their JSON Schema.
"""

from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from sisheng.events import Error, Event, Pitch, Ready, Region, Result, Syllable, Voice
from sisheng.mandarin import Reading

STREAM_PATH = "/v1/stream"

Id = Annotated[int, Meta(ge=-(2**53), le=2**53)] | Annotated[str, Meta(max_length=100)]
Tone = Annotated[int, Meta(ge=1, le=5)]
Speed = Annotated[float, Meta(description="From 0.35 to 2; 1 is natural, and less is slower")]
Times = tuple[float, float]


class Command(Struct, tag_field="type", kw_only=True, omit_defaults=True):
    """Base of the text messages that a client sends."""


class Start(Command, tag="start", kw_only=True):
    """Begin an attempt, and finish the one before."""

    sample_rate: Annotated[float, Meta(description="Hz, from 8000 to 192000")]
    prompt: str | None = None
    voice: Voice | UnsetType | None = UNSET
    auto_end: bool = False
    strictness: Annotated[float, Meta(ge=0, le=1)] = 0.5
    region: Region = "mainland"
    keep_audio: bool = False


class End(Command, tag="end", kw_only=True):
    """No more audio follows: flush and send the result."""


class Request(Command, kw_only=True):
    """Base of the questions that may be asked at any time. The answer repeats `id`."""

    id: Id | None = None


class ReadRequest(Request, tag="read", kw_only=True):
    """How is this prompt read?"""

    prompt: str
    region: Region = "mainland"


class MelodyRequest(Request, tag="melody", kw_only=True):
    """Hum this prompt's tones, by default in the range of the connection's speaker."""

    prompt: str
    region: Region = "mainland"
    voice: Voice | None = None
    speed: Speed = 1.0


class SayRequest(Request, tag="say", kw_only=True):
    """Say this prompt in the synthetic voice: in its own range, or in that of `voice`."""

    prompt: str
    region: Region = "mainland"
    voice: Voice | None = None
    speed: Speed = 1.0


class CorrectRequest(Request, tag="correct", kw_only=True):
    """Say the last finished attempt with the prompt's tones, or with `tones` (null keeps one)."""

    tones: list[Tone | None] | None = None
    speed: Speed = 1.0


class CheckOptions(Struct):
    """Beside an uploaded file, in the query or the form."""

    prompt: Annotated[str | None, Meta(description="Hanzi, pinyin or zhuyin")] = None
    region: Region = "mainland"
    strictness: Annotated[float, Meta(ge=0, le=1)] = 0.5
    voice: Annotated[str | None, Meta(description="From an earlier result, as JSON")] = None


class SayOptions(Struct):
    """In the query of `GET /v1/say`."""

    prompt: Annotated[str, Meta(description="Hanzi, pinyin or zhuyin")]
    region: Region = "mainland"
    speed: Speed = 1.0
    voice: Annotated[str | None, Meta(description="From an earlier result, as JSON")] = None


class Answer(Event, kw_only=True):
    """Base of the answers to requests."""

    id: Id | None = None


class ReadingAnswer(Answer, tag="reading", kw_only=True):
    """Each syllable of a prompt, with its spellings."""

    syllables: list[Reading]


class SoundAnswer(Answer, kw_only=True):
    """Base of the answers that hold a sound and its pitch contour, sampled every `step`."""

    wav: Annotated[bytes, Meta(description="A whole WAV file: mono, 16 bits")]
    step: float
    hz: list[float | None]


class MelodyAnswer(SoundAnswer, tag="melody", kw_only=True):
    """A hum of the prompt's tones. `spans` has each syllable's start and end."""

    spans: list[Times]


class SpeechAnswer(SoundAnswer, tag="speech", kw_only=True):
    """The prompt in the synthetic voice. `spans` has each syllable's start and end."""

    spans: list[Times]


class CorrectionAnswer(SoundAnswer, tag="correction", kw_only=True):
    """The speaker's own voice with other tones. A missed syllable has no span."""

    spans: list[Times | None]
    changed: list[bool]


class Refusal(Error, tag="error", kw_only=True):
    """`code` is stable and `message` is one sentence. `id` is that of a refused request."""

    id: Id | None = None


ClientMessage = Start | End | ReadRequest | MelodyRequest | SayRequest | CorrectRequest
ServerMessage = (
    Ready
    | Pitch
    | Syllable
    | Result
    | Refusal
    | ReadingAnswer
    | MelodyAnswer
    | SpeechAnswer
    | CorrectionAnswer
)


def json_schema() -> dict[str, Any]:
    """The schema of any text message; `ClientMessage` and `ServerMessage` are under `$defs`."""
    (client, server), definitions = msgspec.json.schema_components([ClientMessage, ServerMessage])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"sisheng {STREAM_PATH}",
        "anyOf": [{"$ref": "#/$defs/ClientMessage"}, {"$ref": "#/$defs/ServerMessage"}],
        "$defs": {"ClientMessage": client, "ServerMessage": server, **definitions},
    }


if __name__ == "__main__":
    print(msgspec.json.format(msgspec.json.encode(json_schema())).decode())
