"""`sisheng recordings get`, against a stand-in for the source."""

import pytest

from sisheng import downloading, recordings
from tests.source import COMMIT, Source

WORDS = {"名字": b"name" * 500, "大家": b"all" * 500, "../../outside": b"no"}


@pytest.fixture
def source(tmp_path, monkeypatch):
    with Source(WORDS, {"zuo4": b"sit" * 500}) as source:
        monkeypatch.setenv("SISHENG_RECORDINGS", str(tmp_path / "kept/here"))
        monkeypatch.setenv("SISHENG_RECORDINGS_MIRROR", source.url)
        monkeypatch.setattr(downloading, "PATIENCE_S", 3)
        yield source


def test_it_names_size_and_licence_and_downloads_once(cli, source, tmp_path):
    outcome = cli("recordings", "get")
    assert outcome.status == 0
    assert outcome.out.index("108 MB. Licence: CC BY-SA") < outcome.out.index("Downloading")
    assert recordings.find("名字").read_bytes() == WORDS["名字"]
    assert len(list(tmp_path.rglob("*.mp3"))) == 3
    asked = len(source.asked)
    assert "already" in cli("recordings", "get").out
    assert len(source.asked) == asked


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        (404, "refused, with status 404"),
        (429, "Try again in an hour"),
        (503, "in trouble"),
        ("cut", "keeps breaking"),
        ("junk", "came damaged"),
        ("hang", "stopped answering"),
    ],
)
def test_a_trouble_is_named_and_the_next_try_goes_on(cli, source, trouble, words):
    source.troubles = {"大家.mp3": trouble}
    assert words in cli("recordings", "get").refusal
    assert (recordings.find("大家"), recordings.are_complete()) == (None, False)
    source.troubles, source.asked = {}, []
    assert cli("recordings", "get").status == 0
    assert [path[-6:] for path in source.asked if path.endswith("mp3")] == ["大家.mp3"]


def test_offline_or_behind_a_sign_in_page(cli, source):
    source.troubles = {COMMIT: "junk"}
    assert "sign in" in cli("recordings", "get").refusal
    source.shutdown()
    source.socket.close()
    assert "is this computer online?" in cli("recordings", "get").refusal
