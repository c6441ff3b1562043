"""Praat's PitchTier and TextGrid files, read and written by Praat itself."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import parselmouth
from parselmouth.praat import call

from sisheng.arrays import Array
from sisheng.errors import InputError


class Contour(NamedTuple):
    """Voiced pitch points in time order, in a recording that lasts from `start` to `end`."""

    times: Array
    f0_hz: Array
    start: float
    end: float

    @classmethod
    def from_frames(cls, f0_hz: Array, step: float, start: float = 0.0) -> "Contour":
        """The voiced frames of a track that has 0 or NaN where unvoiced."""
        voiced = np.flatnonzero(f0_hz > 0)
        return cls(start + voiced * step, f0_hz[voiced], start, start + len(f0_hz) * step)


class Interval(NamedTuple):
    start: float
    end: float
    label: str


class Point(NamedTuple):
    time: float
    label: str


class IntervalTier(NamedTuple):
    """Intervals in time order that do not overlap. Gaps between them are left unlabelled."""

    intervals: Sequence[Interval]


class PointTier(NamedTuple):
    points: Sequence[Point]


def read_pitch_tier(path: Path) -> Contour:
    """A PitchTier, or the voiced frames of a Pitch, in any form that Praat saves."""
    tier = _read(path, "PitchTier", "Pitch")
    if tier.class_name == "Pitch":
        tier = call(tier, "Down to PitchTier")
    points = np.empty((0, 2))
    if call(tier, "Get number of points"):
        points = np.array(call(call(tier, "Down to TableOfReal", "Hertz"), "To Matrix").values)
    points = points[points[:, 1] > 0]
    points = points[np.argsort(points[:, 0], kind="stable")]
    return Contour(*points.T.copy(), call(tier, "Get start time"), call(tier, "Get end time"))


def write_pitch_tier(path: Path, contour: Contour) -> None:
    tier = call("Create PitchTier", "pitch", contour.start, contour.end)
    for time, f0_hz in zip(contour.times.tolist(), contour.f0_hz.tolist(), strict=True):
        call(tier, "Add point", time, f0_hz)
    _save(path, tier.save_as_text_file)


def write_text_grid(
    path: Path, tiers: Mapping[str, IntervalTier | PointTier], start: float, end: float
) -> None:
    """Write tiers by name. What lies outside `start` to `end` widens the grid."""
    for tier in tiers.values():
        for item in tier[0]:
            start, end = min(start, item[0]), max(end, item[-2])
    grid = call("Create TextGrid", start, end, "placeholder", "")
    for number, (name, tier) in enumerate(tiers.items(), 2):
        if isinstance(tier, PointTier):
            call(grid, "Insert point tier", number, name)
            for time, label in dict(tier.points).items():  # Praat allows one point at a time
                call(grid, "Insert point", number, float(time), label)
        else:
            call(grid, "Insert interval tier", number, name)
            _fill(grid, number, tier.intervals, start, end)
    call(grid, "Remove tier", 1)
    _save(path, grid.save_as_text_file)


def _fill(
    grid: parselmouth.Data, tier: int, intervals: Sequence[Interval], start: float, end: float
) -> None:
    edge, count = start, 0
    for interval in intervals:
        for time, label in (interval.start, ""), (interval.end, interval.label):
            if time - edge < 1e-6:  # rounding must not leave slivers
                continue
            if time < end:
                call(grid, "Insert boundary", tier, float(time))
            edge, count = time, count + 1
            if label:
                call(grid, "Set interval text", tier, count, label)


def _read(path: Path, *classes: str) -> parselmouth.Data:
    try:
        thing = parselmouth.read(str(path.absolute()))
    except parselmouth.PraatError as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(f"Praat cannot read {path} as a {classes[0]}: {cause}.") from error
    if thing.class_name not in classes:
        raise InputError(f"{path} holds a {thing.class_name}, where a {classes[0]} is needed.")
    return thing


def _save(path: Path, save: Callable[[str], None]) -> None:
    try:
        save(str(path.absolute()))
    except parselmouth.PraatError as error:
        raise InputError(f"{path} cannot be written.") from error
