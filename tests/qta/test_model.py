import numpy as np
import pytest
from scipy.integrate import solve_ivp

from sisheng.qta.model import contour_st

BOUNDARIES = np.array([0.3, 0.45, 0.49, 0.8])
TARGETS = np.array([(20, 85, 0.015), (-40, 95, 0.025), (0, 88, 0.02)])


@pytest.mark.parametrize("order", [1, 3, 5])
def test_contour_solves_the_differential_equation(order):
    """(tau d/dt + 1)**order, applied to pitch less target, is zero; derivatives carry over."""
    state = np.append(90.0, np.zeros(order - 1))
    for start, end, (slope, offset, tau) in zip(BOUNDARIES, BOUNDARIES[1:], TARGETS, strict=False):
        weights = np.poly([-1 / tau] * order)[:0:-1]

        def change(t, x, slope=slope, offset=offset, weights=weights):
            line = np.array([offset + slope * t, slope, 0, 0, 0])[:order]
            return np.append(x[1:], -weights @ (x - line) + (slope if order == 1 else 0))

        times = np.linspace(0, end - start, 9)
        solved = solve_ivp(change, times[[0, -1]], state, t_eval=times, rtol=1e-10, atol=1e-10).y
        ours = contour_st(start + times, BOUNDARIES, TARGETS, 90.0, order)
        np.testing.assert_allclose(ours, solved[0], atol=1e-6)
        state = solved[:, -1]


def test_times_may_come_in_any_order_and_lie_outside():
    inside = contour_st(np.array([0.3, 0.5, 0.8]), BOUNDARIES, TARGETS, 90.0)
    mixed = contour_st(np.array([9.0, np.nan, 0.5, -1.0]), BOUNDARIES, TARGETS, 90.0)
    np.testing.assert_allclose(mixed, [inside[2], np.nan, inside[1], 90])
