import json

import numpy as np
import pytest

import sisheng
from sisheng.errors import InputError
from sisheng.qta import fit
from sisheng.qta.model import contour_st

BOUNDARIES = np.array([0.0, 0.24, 0.45, 0.74, 1.0])
TARGETS = np.array([(0, 94, 0.018), (30, 85, 0.022), (-35, 97, 0.017), (-5, 85, 0.02)])
TIMES = np.arange(0, 1, 0.01)


def made_hz(order=5):
    return 2 ** (contour_st(TIMES, BOUNDARIES, TARGETS, 90.0, order) / 12)


def rows(found):
    return np.array([(t.slope, t.offset, t.tau) for t in found.targets])


@pytest.fixture(scope="module")
def cases(shared):
    return [json.loads(line) for line in (shared / "qta/cases.jsonl").read_text().splitlines()]


def test_cost_is_within_one_percent_of_target_optimizer(cases):
    assert len(cases) == 30
    for case in cases:
        found = sisheng.qta.fit(case["times"], case["f0_hz"], case["boundaries"])
        assert found.cost == pytest.approx(case["cost"], rel=0.01), case["id"]


def test_target_optimizers_targets_reproduce_its_rmse(cases):
    for case in cases:
        pitch_st = 12 * np.log2(case["f0_hz"])
        targets = np.array(case["targets"]) * (1, 1, 0.001)
        ours = contour_st(case["times"], np.array(case["boundaries"]), targets, pitch_st[0])
        assert np.sqrt(np.mean((ours - pitch_st) ** 2)) == pytest.approx(case["rmse_st"], abs=1e-3)


def test_cost_and_rmse_follow_from_the_targets():
    pitch_st = 12 * np.log2(made_hz()) + np.random.default_rng(0).normal(0, 0.3, len(TIMES))
    found = fit(TIMES, 2 ** (pitch_st / 12), BOUNDARIES, optimise_boundaries=True)
    squares = (found.contour_st(TIMES) - pitch_st) ** 2
    slope, offset, tau = rows(found).T
    penalty = slope**2 + 0.5 * (offset - pitch_st.mean()) ** 2 + 0.1 * (tau * 1000 - 20) ** 2
    assert found.rmse == pytest.approx(np.sqrt(squares.mean()))
    assert found.cost == pytest.approx(squares.sum() + 0.01 * penalty.sum())


@pytest.mark.parametrize("order", [3, 5])
def test_recovers_known_targets_without_a_penalty(order):
    found = fit(TIMES, made_hz(order), BOUNDARIES, order=order, regularisation=0)
    np.testing.assert_allclose(rows(found), TARGETS, rtol=1e-3, atol=1e-3)


def test_recovers_displaced_boundaries():
    given = BOUNDARIES + np.array([0, 0.03, -0.02, 0.025, 0])
    settings = {"regularisation": 1e-5}
    found = fit(TIMES, made_hz(), given, optimise_boundaries=True, **settings)
    assert found.rmse < fit(TIMES, made_hz(), given, **settings).rmse / 4
    assert found.cost <= 1.01 * fit(TIMES, made_hz(), BOUNDARIES, **settings).cost
    np.testing.assert_allclose(found.boundaries, BOUNDARIES, atol=0.012)


def test_boundaries_stay_in_range_and_in_order():
    given = np.array([0, 0.2, 0.23, 0.26, 0.6, 1])
    moved = fit(TIMES, made_hz(), given, optimise_boundaries=True, boundary_range_s=0.03).boundaries
    assert 0 < np.abs(moved - given).max() <= 0.03 + 1e-12
    assert np.diff(moved).min() >= 0.02 - 1e-12
    assert (moved[0], moved[-1]) == (0, 1)


def test_ranges_bind():
    found = fit(
        TIMES, made_hz(), BOUNDARIES, slope_range=10, offset_range=2, tau_s=0.03, tau_range_s=0
    )
    slope, offset, tau = rows(found).T
    assert np.abs(slope).max() == pytest.approx(10)
    assert np.abs(offset - np.mean(12 * np.log2(made_hz()))).max() == pytest.approx(2)
    assert tau.tolist() == [0.03] * 4


@pytest.mark.parametrize(("name", "column"), [("slope", 0), ("offset", 1), ("tau", 2)])
def test_a_heavy_weight_pins_its_parameter(name, column):
    found = fit(TIMES, made_hz(), BOUNDARIES, **{f"{name}_weight": 1e8})
    assert np.ptp(rows(found)[:, column]) < 1e-2 * np.ptp(TARGETS[:, column])


def test_unvoiced_samples_and_syllables_are_bridged():
    hz = made_hz()
    hz[25:46], hz[60:63] = 0, np.nan
    for regularisation in (0.01, 0):
        found = fit(TIMES, hz, BOUNDARIES, regularisation=regularisation)
        assert (
            found.targets
            == fit(TIMES[hz > 0], hz[hz > 0], BOUNDARIES, regularisation=regularisation).targets
        )
        assert found.rmse < 0.5


def test_one_sample_gives_a_level_target():
    (target,) = fit([0.1], [256], [0, 0.3]).targets
    assert (target.slope, target.offset, target.tau) == pytest.approx((0, 96, 0.02))


def test_a_long_phrase_fits_as_well_as_its_parts():
    times = np.arange(5000) * 0.01
    boundaries = np.append((np.arange(50)[:, None] + BOUNDARIES[:-1]).ravel(), 50)
    hz = 2 ** (contour_st(times, boundaries, np.tile(TARGETS, (50, 1)), 90.0) / 12)
    assert fit(times, hz, boundaries, regularisation=0).rmse < 1e-3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"times": TIMES[:-1]}, "99 times but 100"),
        ({"times": TIMES[::-1]}, "ascending"),
        ({"times": TIMES * np.nan}, "finite"),
        ({"times": [], "f0_hz": []}, "No voiced"),
        ({"f0_hz": np.zeros(100)}, "No voiced"),
        ({"f0_hz": -np.ones(100)}, "positive"),
        ({"f0_hz": ["high"] * 100}, "numbers"),
        ({"f0_hz": np.ones((100, 2))}, "flat"),
        ({"boundaries": [0.5]}, "two boundaries"),
        ({"boundaries": [0, 0.5, 0.5, 1]}, "later than"),
        ({"boundaries": [240, 450]}, "No voiced"),
        ({"order": 0}, "order"),
        ({"order": 2.5}, "order"),
        ({"slope_weight": -1}, "slope weight"),
        ({"offset_range": float("nan")}, "offset range"),
        ({"tau_range_s": 0.02}, "time constant"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        fit(**{"times": TIMES, "f0_hz": np.full(100, 200), "boundaries": BOUNDARIES, **change})
