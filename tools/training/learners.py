"""Contours that learners make, and that are none of the tones."""

from numpy.random import Generator

NO_TONE = 6

Line = tuple[float, float, float]
"""A target: where in the final it ends (0 to 1), and its first and last height in semitones."""


def stray_lines(alone: bool, rng: Generator) -> list[Line]:
    """One such contour, from the middle of the voice."""
    u = rng.uniform
    middle = u(-1.8, 0.8)
    late = u(-6, -3) if rng.random() < 0.6 else u(1, 2.5)
    shapes: list[list[Line]] = [
        [(1, middle + u(0.5, 1.5), middle - u(1.0, 2.5))],  # a drift down, as an English word ends
        [(u(0.4, 0.6), middle - u(1.5, 3), middle + u(3, 5)), (1, middle + 2, middle - u(2, 4))],
        [(1, middle - u(0.5, 1.2), middle + u(0.6, 1.3))],  # too narrow a rise
        [(u(0.75, 0.85), middle, middle - u(0, 0.8)), (1, middle + late / 3, middle + late)],
        [(1, middle, middle + u(-0.5, 0.4))],  # flat: with nothing to compare, that is tone 1
    ]
    return shapes[rng.integers(len(shapes) - alone)]
