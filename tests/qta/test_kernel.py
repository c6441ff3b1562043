import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from sisheng.qta import fit
from sisheng.qta.kernel import fit_window

TIMES = np.arange(0.005, 0.75, 0.01)
PITCH_ST = 90 + 4 * np.sin(11 * TIMES) + 0.2 * np.cos(97 * TIMES)
BOUNDARIES = np.array([0.0, 0.22, 0.5, 0.75])


def cold(times=TIMES, pitch_st=PITCH_ST, boundaries=BOUNDARIES):
    targets = np.zeros((len(boundaries) - 1, 3))
    return fit_window(times, pitch_st, boundaries, targets), targets


def test_agrees_with_the_full_fit():
    rmse, targets = cold()
    full = fit(TIMES, 2 ** (PITCH_ST / 12), BOUNDARIES)
    assert rmse == pytest.approx(full.rmse, rel=0.02)
    np.testing.assert_allclose(targets[:, 1], [t.offset for t in full.targets], atol=0.3)


def test_a_warm_start_stays_at_the_answer():
    rmse, targets = cold()
    again = targets.copy()
    assert fit_window(TIMES, PITCH_ST, BOUNDARIES, again) == pytest.approx(rmse, rel=0.01)
    np.testing.assert_allclose(again, targets, rtol=0.05)


def test_leaves_out_nan_and_samples_outside_the_window():
    times = np.concatenate([[-0.1], TIMES, [0.749, 0.9]])
    pitch_st = np.concatenate([[60.0], PITCH_ST, [np.nan, 110.0]])
    np.testing.assert_array_equal(cold(times, pitch_st)[1], cold()[1])


def test_no_samples_give_the_preferred_target():
    rmse, targets = cold(TIMES[:0], PITCH_ST[:0])
    assert rmse == 0
    assert targets.tolist() == [[0, 0, 0.02]] * 3


def test_compiled_code_can_call_it():
    targets = np.zeros((3, 3))
    caller = njit(lambda times, pitch, edges, out: fit_window(times, pitch, edges, out))
    assert caller(TIMES, PITCH_ST, BOUNDARIES, targets) == cold()[0]


@given(
    st.lists(st.sampled_from([0, 0.001, 0.03, 0.25, 6]), min_size=1, max_size=3),
    st.sampled_from([0.02, 0.5, 1]),
    st.integers(0, 1000),
)
def test_any_window_gives_targets_within_bounds(lengths_s, voiced_share, seed):
    random = np.random.default_rng(seed)
    boundaries = 3000 + np.cumsum([0, *lengths_s], dtype=float)
    times = np.arange(boundaries[0], boundaries[-1], 0.01)
    times = times[random.random(len(times)) < voiced_share]
    rmse, targets = cold(times, random.uniform(68, 110, len(times)), boundaries)
    assert np.isfinite(rmse)
    assert np.isfinite(targets).all()
    assert (np.abs(targets[:, 0]) <= 50).all()
    assert ((targets[:, 2] >= 0.015) & (targets[:, 2] <= 0.025)).all()
