"""`sisheng intonation`, and the reading of a PitchTier's points as frames."""

import json
import subprocess
import sys

import numpy as np
import parselmouth
import pytest
import soundfile
from parselmouth.praat import call

from sisheng.intonation import Accent, Commands, Phrase
from sisheng.intonation.contour import track_from_points
from sisheng.praat import Contour, write_pitch_tier
from tests.recordings import say

# Late in its recording, and off the 10 ms grid, as an excerpt measured by Praat would be.
TRUTH = Commands([Phrase(50.1, 0.45)], [Accent(50.5, 50.8, 0.4), Accent(51.2, 51.5, 0.3)], 110.0)


def run(*arguments):
    command = [sys.executable, "-m", "sisheng", "intonation", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture
def tier(tmp_path):
    times = np.arange(50.304, 51.9, 0.01)
    path = tmp_path / "句 子.PitchTier"
    write_pitch_tier(path, Contour(times, TRUTH.contour_hz(times), 50.0, 52.0))
    return path


def test_pitch_tier_to_json_text_grid_and_plot(tier, tmp_path):
    grid_path, plot = tmp_path / "out.TextGrid", tmp_path / "out.png"
    found = json.loads(
        run(tier, "--positive", "--json", "--textgrid", grid_path, "--plot", plot).stdout
    )
    assert [a["onset"] for a in found["accents"]] == pytest.approx([50.5, 51.2], abs=0.04)
    grid = parselmouth.read(str(grid_path))
    assert call(grid, "Get time of point", 1, 1) == pytest.approx(found["phrases"][0]["time"])
    label = call(grid, "Get label of interval", 2, call(grid, "Get interval at time", 2, 50.65))
    assert float(label) == pytest.approx(found["accents"][0]["amplitude"], abs=1e-3)
    assert plot.read_bytes().startswith(b"\x89PNG")

    again = run(tier, "--textgrid", grid_path)
    assert (again.returncode, again.stdout) == (1, "")
    assert "--force" in again.stderr


def test_recording_to_table(tmp_path):
    soundfile.write(tmp_path / "speech.wav", say("ma1 ma3 ma1 ma4", gap=0.02), 16000)
    lines = run(tmp_path / "speech.wav").stdout.splitlines()
    sizes = [float(line.split()[-1]) for line in lines if line.startswith("accent")]
    assert min(sizes) < 0 < max(sizes)
    assert "RMSE" in lines[-1]


def test_silence_gets_one_sentence(tmp_path):
    soundfile.write(tmp_path / "quiet.wav", np.zeros(16000), 16000)
    answer = run(tmp_path / "quiet.wav")
    assert answer.returncode == 1
    assert answer.stderr.count("\n") == 1
    assert "voiced" in answer.stderr


def test_a_gap_in_a_measured_tier_is_unvoiced():
    frames = np.array([0, 1, 2, 4, 5, 9, 10])
    track_hz = track_from_points(3.217 + frames * 0.01, 100.0 + frames)
    assert np.flatnonzero(track_hz).tolist() == frames.tolist()
    assert track_hz[frames] == pytest.approx(100.0 + frames)


def test_a_stylised_tier_is_joined_except_over_long_gaps():
    track_hz = track_from_points(np.array([0, 0.1, 0.3, 0.4, 2.0]), np.arange(100.0, 200, 20))
    assert track_hz[:41].all()
    assert track_hz[20] == pytest.approx(130)
    assert not track_hz[41:200].any()
