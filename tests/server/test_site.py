import json
import unicodedata
from urllib.parse import quote

import pytest

from tests.server.process import Server
from tests.server.talk import PROMPT, ROOT, attempt, get, metric, pcm

TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg"}


def test_every_file_of_the_app_is_served_with_its_type(server):
    app = ROOT / "client_demo"
    assert get(server, "/?from=link").body == (app / "index.html").read_bytes()
    for path in app.rglob("*"):
        if path.suffix in TYPES:
            response = get(server, f"/{path.relative_to(app).as_posix()}")
            assert response.body == path.read_bytes()
            (kind,) = response.headers.get_all("Content-Type")
            assert kind.startswith(TYPES[path.suffix])
            assert "default-src 'self'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "path",
    [
        "/../pyproject.toml",
        "/%2e%2e/pyproject.toml",
        "/app/../../pyproject.toml",
        "//sisheng.js",
        "/sisheng.js%00",
        "/sisheng.d.ts",
        "/app",
        "/v1/words/0",
        "/v1/words/8",
        "/v1/clips/../../pyproject.toml",
    ],
)
def test_nothing_else_is_served(server, path):
    assert get(server, path).status == 404


def test_head_has_no_body_and_other_methods_are_refused(server):
    head = get(server, "/healthz", "HEAD")
    assert (head.status, head.headers["Content-Length"]) == (200, "3")
    assert get(server, "/", "DELETE").status == 405


def test_word_lists(server):
    words = json.loads(get(server, "/v1/words/1").body)
    (love,) = [word for word in words if word["simplified"] == "爱"]
    assert (love["traditional"], love["tones"]) == ("愛", [4])


def test_clips_are_listed_and_fetched_by_name(server, tmp_path):
    assert json.loads(get(server, "/v1/clips").body) == []
    (tmp_path / "lesson 1").mkdir()
    for name in [
        "你好.WAV",
        unicodedata.normalize("NFD", "lesson 1/mā 50%.mp3"),
        "._a.wav",
        "a.txt",
    ]:
        (tmp_path / name).write_text(name)
    (tmp_path / "long.flac").write_bytes(bytes(9 * 2**20))
    (tmp_path / "outside.wav").symlink_to(ROOT / "README.md")
    (tmp_path / "elsewhere").symlink_to(tmp_path.parent)
    (tmp_path / "inside.wav").symlink_to("你好.WAV")
    with Server("--clips", tmp_path) as serving:
        assert set(json.loads(get(serving, "/v1/clips").body)) == {
            "你好",
            "mā 50%",
            "long",
            "inside",
        }
        assert get(serving, "/v1/clips/outside").status == 404
        (tmp_path / "inside.wav").unlink()
        (tmp_path / "inside.wav").symlink_to(ROOT / "README.md")
        assert get(serving, "/v1/clips/inside").status == 404
        clip = get(serving, quote("/v1/clips/你好"))
        assert (clip.body.decode(), clip.headers["Content-Type"]) == ("你好.WAV", "audio/wav")
        assert get(serving, quote("/v1/clips/mā 50%")).status == 200
        assert json.loads(get(serving, "/v1/clips/long").body)["code"] == "too_big"
        (tmp_path / "你好.WAV").unlink()
        assert get(serving, quote("/v1/clips/你好")).status == 404
        assert get(serving, "/v1/clips/a").status == 404


def test_a_worker_does_not_load_praat(server):
    libraries = " ".join(mapped.path for mapped in server.family()[0].memory_maps())
    assert "onnxruntime" in libraries
    assert "parselmouth" not in libraries


async def test_metrics_count_what_happened(server, socket):
    names = ["attempts_total", "audio_seconds_total"]
    before = [metric(server, name)[0] for name in names]
    *_, result = await attempt(socket, pcm(), prompt=PROMPT)
    added = [metric(server, name)[0] - value for name, value in zip(names, before, strict=True)]
    assert added == pytest.approx([1, result["seconds"]], abs=0.01)
    buckets = metric(server, "round_seconds_bucket")
    assert buckets == sorted(buckets)
    assert buckets[-1] == metric(server, "round_seconds_count")[0] > 0
