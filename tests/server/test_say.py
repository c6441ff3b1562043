"""The synthetic voice and the native recordings, over HTTP and the socket."""

import io
import json
from urllib.parse import quote, urlencode

import pytest
import soundfile
from starlette.testclient import TestClient

from sisheng.client import connect
from sisheng.server import create_app
from tests.server.process import Server
from tests.server.talk import get


async def test_both_ways_give_what_the_engine_says(server, engine):
    voice = {"mean_st": 83, "spread_st": 4, "seconds": 9}
    query = urlencode({"prompt": "你好", "speed": 0.8, "voice": json.dumps(voice)})
    answer = get(server, f"/v1/say?{query}")
    assert (answer.status, answer.headers["Content-Type"]) == (200, "audio/wav")
    expected = engine.say("你好", 0.8, voice)
    assert soundfile.read(io.BytesIO(answer.body))[0] == pytest.approx(expected.samples, abs=1e-3)
    async with connect(server.url) as client:
        said = await client.say("你好", voice=voice, speed=0.8)
    assert (said.wav, said.spans) == (answer.body, expected.spans)


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("", "bad_input"),
        ("prompt=ni7", "bad_prompt"),
        ("prompt=ma1&speed=nan", "bad_input"),
        ("prompt=ma1&voice=7", "bad_input"),
        (f"prompt={quote('好' * 201)}", "bad_prompt"),
    ],
    ids=range(5),
)
def test_a_bad_request_is_refused_in_words(server, query, code):
    answer = get(server, f"/v1/say?{query}")
    assert (answer.status, json.loads(answer.body)["code"]) == (400, code)


def test_visitors_cannot_start_a_download():
    with TestClient(create_app(), client=("127.0.0.1", 1)) as mounted:
        assert mounted.post("/v1/recordings").status_code == 403
    with Server("--allow-origin", "https://school.example", "--token", "t") as proxied:
        assert get(proxied, "/v1/say?prompt=ma1").status == 401
        assert get(proxied, "/v1/recordings", "POST", Authorization="Bearer t").status == 403


def test_a_recording_that_is_not_here_is_no_error(server):
    for name in "zuo4", "..", "a%00b", "x" * 300:
        assert get(server, f"/v1/recordings/{name}").status == 204


def test_clips_that_no_item_can_match_are_named_at_the_start(tmp_path):
    for name in "ma1ma", "lü4", "你好", "cmn-zuo4", "lesson 7 final":
        (tmp_path / f"{name}.wav").touch()
    with Server("--clips", tmp_path) as server:
        assert server.log.endswith("will not be used: lesson 7 final.\n")
