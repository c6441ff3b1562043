import sys
from typing import NamedTuple

import pytest
import soundfile

from sisheng.cli import main
from tests.recordings import say


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def refusal(self):
        """The one line that a refused command prints."""
        assert self.status == 1
        (line,) = self.err.splitlines()
        return line


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs `sisheng` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["sisheng", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capfd.readouterr())

    return run


@pytest.fixture
def record(tmp_path):
    """Saves real speech of syllables such as "ni2 hao3" as a WAV file."""

    def save(name, pinyin):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, say(pinyin), 16000, "PCM_16")
        return path

    return save
