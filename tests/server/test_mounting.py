import asyncio
import socket
from types import SimpleNamespace

import pytest
import uvicorn
from fastapi import FastAPI
from fastapi.testclient import TestClient
from starlette.applications import Starlette
from starlette.routing import Mount

from sisheng.audio.samples import wav_bytes
from sisheng.client import connect
from sisheng.errors import InputError
from sisheng.server import create_app
from sisheng.server.settings import Settings
from tests.recordings import say
from tests.server.talk import PROMPT, ROOT, SAID, get, pcm


async def test_the_app_mounts_under_a_prefix_of_a_hosts_own_server():
    host = Starlette(routes=[Mount("/tones", create_app())])
    listener = socket.create_server(("127.0.0.1", 0))
    place = SimpleNamespace(port=listener.getsockname()[1])
    server = uvicorn.Server(uvicorn.Config(host, log_config=None))
    running = asyncio.create_task(server.serve([listener]))
    try:
        page = await asyncio.to_thread(get, place, "/tones/")
        assert page.body == (ROOT / "client_demo/index.html").read_bytes()
        async with connect(f"http://127.0.0.1:{place.port}/tones") as client:
            result = await client.check(pcm(), sample_rate=16000, prompt=PROMPT)
        assert [syllable.tone for syllable in result.syllables] == [4, 2, 3, 1]
        assert (await asyncio.to_thread(get, place, "/tones/", Host="a.example")).status == 200
        assert (
            await asyncio.to_thread(get, place, "/tones/metrics", Host="a.example")
        ).status == 403
    finally:
        server.should_exit = True
        await running


def test_an_app_for_a_public_name_needs_a_token():
    with pytest.raises(InputError, match="needs a token"):
        create_app(Settings(allow_origins=("https://school.example",)))


def test_a_fastapi_app_mounts_the_page_the_uploads_and_the_stream():
    host = FastAPI()
    host.mount("/tones", create_app())
    with TestClient(host) as client:
        assert client.get("/tones").content == (ROOT / "client_demo/index.html").read_bytes()
        assert client.get("/tones/app/main.js").status_code == 200
        assert client.get("/tones/v1/openapi.json").json()["servers"] == [{"url": "/tones"}]
        wav = wav_bytes(say(SAID), 16000)
        assert client.post("/tones/v1/check", params={"prompt": PROMPT}, content=wav).json()[
            "passed"
        ]
        foreign = {"Origin": "https://other.example"}
        assert client.post("/tones/v1/check", content=wav, headers=foreign).status_code == 403
        with client.websocket_connect("/tones/v1/stream") as socket:
            socket.send_json({"type": "read", "prompt": "好"})
            assert socket.receive_json()["type"] == "reading"
