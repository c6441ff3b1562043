import io
import json
from itertools import pairwise

import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

from sisheng.praat import (
    Contour,
    Interval,
    IntervalTier,
    read_pitch_tier,
    write_pitch_tier,
    write_text_grid,
)
from sisheng.qta.model import contour_st

EDGES = np.array([0.2, 0.45, 0.7, 0.95])
TARGETS = np.array([[0, 92, 0.02], [25, 86, 0.02], [-35, 95, 0.02]])
FILES = "in.PitchTier", "in.TextGrid"


def save_grid(path, spans):
    intervals = [Interval(*span, f"$_{number}") for number, span in enumerate(spans)]
    write_text_grid(path, {"Position": IntervalTier(intervals)}, 0, 1.2)


@pytest.fixture
def fit(cli, tmp_path):
    """Fits a contour made from known targets."""
    times = np.arange(0.2, 0.95, 0.01)
    f0_hz = 2 ** (contour_st(times, EDGES, TARGETS, 90.0) / 12)
    write_pitch_tier(tmp_path / FILES[0], Contour(times, f0_hz, 0, 1.2))
    save_grid(tmp_path / FILES[1], pairwise(EDGES))
    return lambda *options: json.loads(cli("fit", *FILES, "--json", *options).out)


def column(result, name):
    return [target[name] for target in result["targets"]]


def numbers(table):
    return np.loadtxt(io.StringIO(table), delimiter=",", skiprows=1)


def test_it_stands_in_for_target_optimizer(cli, shared):
    example = shared / "qta" / "example"
    inputs = example.with_suffix(".PitchTier"), example.with_suffix(".TextGrid")
    ours, theirs = cli("fit", *inputs), example.with_suffix(".csv").read_text()
    assert ours.out.splitlines()[:2] == theirs.splitlines()[:2]
    assert numbers(ours.out) == pytest.approx(numbers(theirs), abs=0.1)
    assert "RMSE" in ours.err
    assert cli("fit", *reversed(inputs)).out == ours.out


def test_without_a_penalty_the_true_targets_come_back(fit):
    result = fit("--lambda", 0)
    assert column(result, "slope") == pytest.approx(TARGETS[:, 0], abs=0.1)
    assert column(result, "offset") == pytest.approx(TARGETS[:, 1], abs=0.05)


def test_weights_ranges_and_order_take_effect(fit):
    assert column(fit("--m-weight", 1e8), "slope") == pytest.approx([0] * 3, abs=0.01)
    assert np.ptp(column(fit("--b-weight", 1e8), "offset")) < 0.01
    assert column(fit("--t-weight", 1e8, "--t-mean", 12), "tau") == pytest.approx([0.012] * 3, 1e-3)
    assert np.abs(column(fit("--m-range", 4), "slope")).max() == pytest.approx(4)
    assert np.ptp(column(fit("--b-range", 0.5), "offset")) <= 1.001
    assert column(fit("--t-range", 0), "tau") == pytest.approx([0.02] * 3)
    assert fit("--lambda", 0, "--order", 3)["rmse"] > 10 * fit("--lambda", 0)["rmse"]


def test_a_misplaced_boundary_is_moved_back(fit, tmp_path):
    save_grid(tmp_path / FILES[1], [(0.2, 0.45), (0.45, 0.73), (0.73, 0.95)])
    options = "--lambda", 0, "--optimise-boundaries"
    assert fit(*options)["boundaries"] == pytest.approx(EDGES, abs=0.01)
    assert fit(*options, "--boundary-range", 5)["boundaries"][2] == pytest.approx(0.725)


def test_a_pause_belongs_to_the_next_target_as_in_target_optimizer(fit, tmp_path):
    save_grid(tmp_path / FILES[1], [(0.2, 0.45), (0.55, 0.95)])
    assert fit()["boundaries"] == [0.2, 0.45, 0.95]


def test_it_writes_the_table_the_modelled_pitch_and_a_plot(cli, fit, tmp_path):
    outputs = "--csv", "t.csv", "--pitchtier", "model.PitchTier", "--plot", "t.png"
    assert cli("fit", *FILES, "--lambda", 0, *outputs).status == 0
    assert numbers((tmp_path / "t.csv").read_text())[:, 4] == pytest.approx([0.2, 0.25, 0.25, 0.25])
    model, given = parselmouth.read("model.PitchTier"), read_pitch_tier(tmp_path / FILES[0])
    modelled = [call(model, "Get value at time", time) for time in given.times.tolist()]
    assert modelled == pytest.approx(given.f0_hz, abs=0.2)
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")


def test_it_takes_the_pitch_from_a_recording(cli, record, tmp_path):
    save_grid(tmp_path / FILES[1], [(0.45, 0.75)])
    slopes = [
        numbers(cli("fit", record("ma.wav", name), FILES[1]).out)[1, 1] for name in ("ma2", "ma4")
    ]
    assert slopes[0] > 0 > slopes[1]


def test_nothing_is_overwritten_unasked_and_an_input_never(cli, fit, tmp_path):
    (tmp_path / "t.csv").write_text("mine")
    assert "--force" in cli("fit", *FILES, "--csv", "t.csv").refusal
    assert (tmp_path / "t.csv").read_text() == "mine"
    assert "is an input" in cli("fit", *FILES, "--pitchtier", FILES[0], "--force").refusal
    assert "two outputs" in cli("fit", *FILES, "--pitchtier", "x", "--csv", "./x").refusal
    assert "no folder" in cli("fit", *FILES, "--csv", "absent/t.csv").refusal
    assert cli("fit", *FILES, "--csv", "t.csv", "--force").status == 0
    assert (tmp_path / "t.csv").read_text().startswith("target-No.")


def test_bad_input_gets_one_sentence(cli, fit, tmp_path):
    assert "gone.PitchTier: No such file" in cli("fit", "gone.PitchTier", FILES[1]).refusal
    assert "order" in cli("fit", *FILES, "--order", 0).refusal
    assert ".png" in cli("fit", *FILES, "--plot", "t.doc").refusal
    save_grid(tmp_path / FILES[1], [(1.0, 1.2)])
    assert "no pitch within" in cli("fit", *FILES).refusal


@pytest.mark.parametrize(
    ("spans", "cause"),
    [
        ([(0.2, 0.9), (1.3, 1.5)], "belong together"),
        ([(0.2, 3.0)], "belong together"),
        ([(-1.0, -0.5), (0.2, 0.9)], "belong together"),
        ([(0, 450), (450, 950)], "not milliseconds"),
    ],
)
def test_syllables_outside_the_recording_are_refused(cli, fit, tmp_path, spans, cause):
    save_grid(tmp_path / FILES[1], spans)
    assert cause in cli("fit", *FILES, "--pitchtier", "model.PitchTier").refusal


def test_a_syllable_without_pitch_is_named(cli, fit, tmp_path):
    save_grid(tmp_path / FILES[1], [(0.2, 0.96), (0.96, 1.15)])
    assert "Target 2 ($_1) has no pitch" in cli("fit", *FILES).err
