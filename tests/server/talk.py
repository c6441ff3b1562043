"""Speaking the protocol by hand, as a client in any language would."""

import asyncio
import http.client
import json
import re
import shutil
import time
from pathlib import Path

import pytest
from websockets.asyncio import client
from websockets.exceptions import ConnectionClosed

from sisheng.audio.samples import as_pcm
from tests.recordings import say

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_S = 60
SAID = "qu4 nian2 mai3 che1"
PROMPT = "去年买车"


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name}")


def pcm(pinyin=SAID, rate=16000, **options):
    return as_pcm(say(pinyin, rate, **options))


def connect(server, **options):
    return client.connect(server.stream_url, proxy=None, max_size=None, **options)


async def send(socket, kind, **fields):
    await socket.send(json.dumps({"type": kind, **fields}))


async def start(socket, **fields):
    await send(socket, "start", **{"sample_rate": 16000, **fields})


async def receive(socket):
    return json.loads(await asyncio.wait_for(socket.recv(), PATIENCE_S))


async def until(socket, kind):
    """The events up to and including the next of this kind."""
    events = [await receive(socket)]
    while events[-1]["type"] != kind:
        events.append(await receive(socket))
    return events


async def until_closed(socket):
    events = []
    with pytest.raises(ConnectionClosed):
        while True:
            events.append(await receive(socket))
    return events


async def nothing_more(socket):
    """Whether the server has nothing to say before it answers a request."""
    await send(socket, "read", id="probe", prompt="好")
    return (await receive(socket)).get("id") == "probe"


async def attempt(socket, audio, chunk_bytes=640, **fields):
    await start(socket, **fields)
    for at in range(0, len(audio), chunk_bytes):
        await socket.send(audio[at : at + chunk_bytes])
    await send(socket, "end")
    return await until(socket, "result")


def column(result, field):
    return [syllable[field] for syllable in result["syllables"]]


def kinds(events):
    return [event["type"] for event in events]


def get(server, path, method="GET", tls=None, **headers):
    """A response with its `body` read. The path goes out as it is written."""
    if tls:
        connection = http.client.HTTPSConnection("127.0.0.1", server.port, context=tls)
    else:
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE_S)
    connection.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def metric(server, name, **headers):
    """The value for each worker."""
    text = get(server, "/metrics", **headers).body.decode()
    return [float(value) for value in re.findall(rf"^sisheng_{name}(?:{{.*}})? (.+)$", text, re.M)]


async def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not await asyncio.to_thread(condition):
        assert time.monotonic() < deadline
        await asyncio.sleep(0.05)
