"""Whatever stops a command, the files that were there stay whole and nothing runs on."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import soundfile

from sisheng.cli.outputs import claim
from sisheng.storage import write_whole
from tests.recordings import say

SISHENG = [sys.executable, "-B", "-m", "sisheng"]
CHECK = "check a.wav --prompt 妈麻马骂"


@pytest.mark.parametrize(
    "command",
    [
        f"{CHECK} --corrected out.wav",
        f"{CHECK} --textgrid out.TextGrid",
        f"{CHECK} --pitchtier out.PitchTier",
        f"{CHECK} --plot out.png",
        "fit a.wav a.TextGrid --csv out.csv",
        "intonation a.wav --textgrid out.TextGrid",
        "grade . list.csv --html /dev/null --csv out.csv",
        "grade . list.csv --csv /dev/null --html out.html",
    ],
)
def test_a_failed_write_leaves_the_earlier_file_and_names_it(cli, record, command):
    record("a.wav", "ma1 ma2 ma3 ma4")
    Path("list.csv").write_text("file,prompt\na.wav,妈麻马骂\n", encoding="utf-8")
    assert cli(*CHECK.split(), "--textgrid", "a.TextGrid").status == 0
    assert cli(*command.split(), "--force").status == 0
    output, files = Path(command.split()[-1]), set(Path().iterdir())
    before = output.read_bytes()
    done = subprocess.run(
        [*SISHENG, *command.split(), "--force"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (done.returncode, output.read_bytes(), set(Path().iterdir())) == (1, before, files)
    assert done.stderr.splitlines()[-1].startswith(f"sisheng: {output}")
    assert "Traceback" not in done.stderr


def test_a_replaced_file_keeps_its_mode_and_a_link_stays_one(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    write_whole(real, b"old", 0o600)
    link.symlink_to(real)
    write_whole(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )


def test_claiming_outputs_looks_at_each_file_a_few_times(tmp_path, monkeypatch):
    def stats_for(count):
        inputs, outputs = ([tmp_path / f"{n}{end}" for n in range(count)] for end in "ab")
        for path in inputs + outputs:
            path.touch()
        calls, stat = [], os.stat
        with monkeypatch.context() as patch:
            patch.setattr(os, "stat", lambda *a, **k: calls.append(1) or stat(*a, **k))
            claim(outputs, inputs, force=True)
        return len(calls)

    assert 0 < stats_for(200) <= 10 * stats_for(20)


@pytest.mark.parametrize("signals", [[signal.SIGTERM], [signal.SIGINT], [signal.SIGINT] * 2])
def test_grading_stops_on_a_signal_and_leaves_nothing(tmp_path, signals):
    soundfile.write(tmp_path / "a.wav", np.tile(say("ma1 ma2"), 30), 16000)
    rows = "".join(f"s{n},a.wav,妈麻\n" for n in range(3000))
    (tmp_path / "list.csv").write_text(f"student,file,prompt\n{rows}", encoding="utf-8")
    command = [*SISHENG, "grade", ".", "list.csv", "--workers", "2"]
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as grading:
        deadline = time.monotonic() + 60
        while not any(file.path.endswith("a.wav") for file in grading.open_files()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        assert grading.children() == []
        for number in signals:
            grading.send_signal(number)
            time.sleep(0.02)
        assert grading.wait(30) != 0
        assert "Traceback" not in grading.stderr.read()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.wav", "list.csv"]
