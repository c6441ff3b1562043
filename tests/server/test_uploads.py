"""A recording or a list in one request."""

import io
import json
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest
import soundfile
from openapi_spec_validator import validate

from sisheng.audio.files import read_audio
from sisheng.audio.samples import wav_bytes
from sisheng.errors import AudioError, InputError
from tests.cli.encoders import by_ffmpeg
from tests.recordings import say
from tests.server.process import Server
from tests.server.talk import PATIENCE_S, PROMPT, ROOT, SAID, attempt, pcm, program, until_closed
from tests.server.talk import start as begin


def post(server, path="v1/check", **options):
    options.setdefault("params", {"prompt": PROMPT})
    return httpx.post(server.url + path, trust_env=False, timeout=PATIENCE_S, **options)


@pytest.fixture(scope="module")
def wav():
    return wav_bytes(np.frombuffer(pcm(), "<i2"), 16000)


async def test_an_upload_and_the_engine_give_the_streams_result(server, socket, engine, wav):
    streamed = (await attempt(socket, pcm(), prompt=PROMPT, voice=None))[-1] | {"attempt": 1}
    assert streamed["passed"]
    form = {"files": {"file": ("a.wav", wav)}, "data": {"prompt": PROMPT}, "params": {}}
    for options in {"content": wav}, form, {"content": iter([wav[:99], wav[99:]])}:
        assert post(server, **options).json() == streamed
    assert json.loads(json.dumps(engine.check(wav, PROMPT).to_dict())) == streamed


def test_the_engine_checks_a_path_a_file_and_samples(engine, wav, tmp_path):
    path = tmp_path / "said.wav"
    path.write_bytes(wav)
    samples, rate = read_audio(io.BytesIO(wav))
    expected = engine.check(samples, prompt=PROMPT, sample_rate=rate)
    with path.open("rb") as file:
        file.read()
        for audio in path, str(path), file:
            assert engine.check(audio, prompt=PROMPT) == expected
        assert not file.closed
    with pytest.raises(InputError, match="sample_rate"):
        engine.check(samples, PROMPT)
    with path.open() as file, pytest.raises(AudioError, match="binary mode"):
        engine.check(file, PROMPT)


def test_the_curl_line_of_the_docs_scores_a_phone_recording(server, tmp_path):
    by_ffmpeg("aac")(tmp_path / "said.m4a", say("ni2 hao3", 44100), 44100)
    page = (ROOT / "docs/integrators.md").read_text("utf-8")
    (line,) = re.findall(r"^curl (.*)$", page, re.M)
    arguments = line.replace("http://127.0.0.1:8765/", server.url).split()
    printed = subprocess.check_output([program("curl"), "--noproxy", "*", *arguments], cwd=tmp_path)
    assert json.loads(printed)["score"] == 100


@pytest.mark.parametrize(
    ("options", "code", "named"),
    [
        ({"content": b""}, "bad_audio", "empty"),
        ({"content": b"hello" * 99}, "bad_audio", "not a recording"),
        ({"content": b"x", "params": {"prompt": "ni7"}}, "bad_prompt", "ni7"),
        ({"content": b"x", "params": {"strictness": 3}}, "bad_input", "strictness"),
        ({"json": {"audio": "AAAA"}}, "bad_input", "not JSON"),
        ({"files": {"prompt": (None, "好")}}, "bad_input", "one file"),
        (
            {"content": b"x", "headers": {"Content-Type": "multipart/form-data"}},
            "bad_input",
            "form",
        ),
    ],
)
def test_a_bad_upload_gets_an_error_that_names_its_cause(server, options, code, named):
    answer = post(server, **options)
    assert (answer.status_code, answer.json()["code"]) == (400, code)
    assert named in answer.json()["message"]


def test_an_upload_cannot_make_the_decoder_open_anything(server, wav, tmp_path):
    (tmp_path / "secret.wav").write_bytes(wav)
    with socket.create_server(("127.0.0.1", 0)) as ours:
        ours.settimeout(0.3)
        for target in tmp_path / "secret.wav", f"http://127.0.0.1:{ours.getsockname()[1]}/a.wav":
            for text in (
                f"ffconcat version 1.0\nfile '{target}'\n",
                f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{target}\n#EXT-X-ENDLIST\n",
            ):
                answer = post(server, files={"file": ("a.m3u8", text.encode())})
                assert answer.json()["code"] == "bad_audio"
        with pytest.raises(TimeoutError):
            ours.accept()


def test_the_token_the_origin_and_the_limits_apply(wav, tmp_path):
    friend, bearer = "http://localhost:5173", {"Authorization": "Bearer secret"}
    limits = "--max-upload-bytes", 3 * 2**20, "--max-attempt-seconds", 70
    with Server("--token", "secret", "--allow-origin", friend, *limits) as guarded:
        assert post(guarded, content=wav).status_code == 401
        other = {"Origin": "https://other.example", **bearer}
        assert post(guarded, content=wav, headers=other).status_code == 403
        asked = {"Origin": friend, "Access-Control-Request-Method": "POST"}
        asked["Access-Control-Request-Headers"] = "authorization,content-type"
        assert httpx.options(guarded.url + "v1/check", headers=asked, trust_env=False).is_success
        # Over a megabyte, which a form parser would by default put on disk.
        large = {"file": wav_bytes(say(SAID, tail=40), 16000)}
        answer = post(guarded, files=large, headers={"Origin": friend, **bearer})
        assert (answer.json()["passed"], answer.headers["Access-Control-Allow-Origin"]) == (
            True,
            friend,
        )
        for content in bytes(4 * 2**20), iter([bytes(2**20)] * 4):
            assert post(guarded, content=content, headers=bearer).status_code == 413
        soundfile.write(tmp_path / "long.flac", np.zeros(16000 * 3600, np.int16), 16000)
        answer = post(guarded, content=(tmp_path / "long.flac").read_bytes(), headers=bearer)
        assert "70 seconds at most" in answer.json()["message"]
        assert guarded.log == ""


def test_many_uploads_at_once_each_get_their_own_result(server, wav):
    prompts = [PROMPT, "去年卖车"] * 10
    with ThreadPoolExecutor(20) as pool:
        answers = pool.map(lambda one: post(server, content=wav, params={"prompt": one}), prompts)
    assert [answer.json()["score"] for answer in answers] == [100, 75] * 10


def test_the_openapi_description_is_valid_and_a_get_is_told_to_post(server):
    described = httpx.get(server.url + "v1/openapi.json", trust_env=False).json()
    validate(described)
    assert "score" in described["components"]["schemas"]["Result"]["properties"]
    assert httpx.get(server.url + "v1/check", trust_env=False).status_code == 405


def test_a_list_is_read(server):
    answer = post(server, "v1/list", content="长\tzhǎng\tto grow\nhello".encode(), params={})
    assert [(item["prompt"], item["line"], bool(item["problem"])) for item in answer.json()] == [
        ("长(zhǎng)", 1, False),
        ("hello", 2, True),
    ]


@pytest.mark.parametrize(
    ("name", "codec", "named"),
    [
        ("a.webm", "libopus", "WebM"),
        ("a.mp4", "aac", "MP4"),
        ("a.ogg", "libopus", "Ogg"),
        ("a.mp3", "libmp3lame", "MP3"),
        ("a.aac", "aac", "AAC"),
        ("floats", None, "float"),
        ("floats from 16 bits", None, "float"),
    ],
)
async def test_a_file_or_floats_on_the_socket_are_named(socket, tmp_path, name, codec, named):
    samples = np.pad(say(SAID, 48000), (999, 0))
    if codec:
        by_ffmpeg(codec)(tmp_path / name, samples, 48000)
    samples = np.round(samples * 32768) / 32768 if "16" in name else samples
    data = (tmp_path / name).read_bytes() if codec else samples.astype("<f4").tobytes()
    await begin(socket, prompt=PROMPT, sample_rate=48000)
    for at in range(0, min(len(data), 7000), 700):
        await socket.send(data[at : at + 700])
    error = (await until_closed(socket))[-1]
    assert (error["code"], named in error["message"]) == ("bad_audio", True)


@pytest.mark.parametrize("gain", [0.001, 1, 60])
async def test_no_real_samples_are_taken_for_something_else(socket, gain):
    hiss = np.random.default_rng(0).normal(0, 0.3, 4000)
    for samples in say(SAID, lead=0), hiss:
        loud = (np.clip(samples * gain, -1, 1) * 32767).astype("<i2")
        assert (await attempt(socket, loud.tobytes()))[-1]["type"] == "result"
