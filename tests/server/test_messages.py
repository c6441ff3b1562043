"""The message types, their schema, and fuzzing of all that the server parses."""

import json
import re
import socket as sockets
from contextlib import suppress

import jsonschema
import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.sync.client import connect

from sisheng.protocol import ClientMessage, Command, ServerMessage, json_schema
from sisheng.server.commands import Malformed, decode
from tests.server.talk import PATIENCE_S, PROMPT, ROOT, attempt, get, kinds, pcm, receive, send

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)
PROMPTS = st.text("你好一不儿长行的niǎhaoürv012345ㄋㄧˇ˙ ，。()（'%.-\n", max_size=12) | st.text()
VOICES = st.fixed_dictionaries(
    {"mean_st": st.floats(60, 115), "spread_st": st.floats(0, 24), "seconds": st.floats(0, 1e6)}
)
FIELDS = {
    "id": st.integers() | st.text(),
    "prompt": PROMPTS,
    "voice": VOICES,
    "auto_end": st.booleans(),
    "keep_audio": st.booleans(),
    "strictness": st.floats(0, 1),
    "region": st.just("taiwan"),
    "speed": st.floats(0.25, 2),
    "tones": st.lists(st.none() | st.integers(1, 5), max_size=3),
}
REQUIRED = {
    "type": st.sampled_from(["start", "end", "read", "melody", "say", "correct"]),
    "sample_rate": st.sampled_from([8000, 16000, 44100, 47999, 192000]),
}
SOUND = st.fixed_dictionaries(REQUIRED, optional=FIELDS)
SPOILED = st.builds(
    lambda message, name, value: {**message, name: value},
    SOUND,
    st.sampled_from(["type", *FIELDS]),
    VALUES,
)


def validator(name):
    return jsonschema.Draft202012Validator(
        {**json_schema(), "anyOf": [{"$ref": f"#/$defs/{name}"}]}
    )


def test_the_published_schema_is_the_generated_one():
    published = json.loads((ROOT / "docs/protocol.schema.json").read_text(encoding="utf-8"))
    jsonschema.Draft202012Validator.check_schema(published)
    assert published == json_schema(), "python -m sisheng.protocol > docs/protocol.schema.json"


async def test_every_server_message_fits_the_schema_and_round_trips(socket):
    events = await attempt(socket, pcm("qu4 nian4 mai3"), prompt=PROMPT, keep_audio=True)
    for kind in ["read", "melody", "say", "correct", "dance"]:
        await send(socket, kind, id=kind, prompt=PROMPT)
        events.append(await receive(socket))
    assert len(set(kinds(events))) == len(ServerMessage.__args__)
    check = validator("ServerMessage")
    for event in events:
        check.validate(event)
        typed = msgspec.json.decode(json.dumps(event), type=ServerMessage)
        assert json.loads(msgspec.json.encode(typed)) == event


async def test_the_exchange_on_the_protocol_page_can_be_had(socket):
    page = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    first, last = re.findall(r"^→ (\{.*)$", page, re.M)
    shown = [json.loads(text) for text in re.findall(r"^← (\{.*)$", page.replace("...", ""), re.M)]
    for text in (first, last):
        validator("ClientMessage").validate(json.loads(text))
    for message in (first, pcm("ma4"), last):
        await socket.send(message)
    real = [await receive(socket)]
    while real[-1]["type"] != "result":
        real.append(await receive(socket))
    assert real[0] == shown[0]
    assert set(kinds(shown)) == set(kinds(real))
    for event in shown:
        validator("ServerMessage").validate(event)
        assert event.keys() == next(e for e in real if e["type"] == event["type"]).keys()
    assert real[-1]["syllables"][0]["verdict"] == shown[-2]["verdict"]


@given(SOUND)
def test_client_messages_round_trip(fields):
    command = decode(json.dumps(fields).encode())
    if isinstance(command, Command):
        assert msgspec.json.decode(msgspec.json.encode(command), type=ClientMessage) == command
    else:
        assert re.search("prompt|id", str(command.error))


@settings(max_examples=500)
@given(st.binary() | (VALUES | SPOILED).map(lambda value: json.dumps(value).encode()))
def test_any_text_is_a_command_or_a_sentence(text):
    command = decode(text)
    if isinstance(command, Malformed):
        assert len(msgspec.json.encode([str(command.error), command.id])) < 2000
    else:
        assert isinstance(command, Command)


@given(st.lists(st.binary(max_size=2000) | st.text() | SOUND | SOUND | SPOILED, max_size=12))
def test_any_sequence_gets_one_ready_and_one_result_for_each_accepted_start(server, messages):
    with connect(server.stream_url, proxy=None, max_size=None, max_queue=None) as socket:
        for message in [*messages, {"type": "end"}, {"type": "read", "id": "last", "prompt": "好"}]:
            socket.send(json.dumps(message) if isinstance(message, dict) else message)
        events = [{}]
        while events[-1].get("id") != "last":
            events.append(json.loads(socket.recv(PATIENCE_S)))
    assert not [event for event in events if event.get("code") == "internal"]
    marks = [(e["type"], e["attempt"]) for e in events[1:] if e["type"] in ("ready", "result")]
    accepted = sorted({number for _, number in marks})
    assert marks == [(kind, number) for number in accepted for kind in ("ready", "result")]


HANDSHAKE = (
    b"GET /v1/stream HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: c2lzaGVuZyB0ZXN0IGtleQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


@given(st.integers(0, len(HANDSHAKE)), st.binary(max_size=200), st.booleans())
def test_stray_bytes_in_or_after_the_handshake_harm_nothing(server, at, junk, after):
    with sockets.create_connection(("127.0.0.1", server.port), PATIENCE_S) as sock:
        if after:
            sock.sendall(HANDSHAKE)
            assert b" 101 " in sock.recv(1000)
        with suppress(ConnectionError):
            sock.sendall(junk if after else HANDSHAKE[:at] + junk + HANDSHAKE[at:])
            sock.shutdown(sockets.SHUT_WR)
            while sock.recv(2**16):
                pass
    assert get(server, "/healthz").status == 200
    assert server.log == ""
