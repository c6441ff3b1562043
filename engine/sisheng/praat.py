"""Praat's PitchTier and TextGrid files, read and written by Praat itself."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import parselmouth
from parselmouth.praat import call, run

from sisheng.arrays import Array
from sisheng.errors import InputError
from sisheng.storage import write_whole

# TargetOptimizer's name for the tier of syllables, and the usual ones.
SYLLABLE_TIERS = {"position", "syllable", "syllables", "syl", "音节", "音節"}
# What people and forced aligners write in an interval that holds no syllable.
PAUSE_LABEL = re.compile(
    r"[-–—_#.…*]*|[<\[({]?(silen(ce|t)|sil[bev\d]?|sp[\dn]?|pau(se)?|eps|p:|noise|nsn|breath)[>\])}]?"
)
LONGEST_SYLLABLE_S = 20
# Praat looks every command up by name, which its own loop does several times faster than ours.
ADD_POINTS = """
points = selected ("Sound")
selectObject: selected ("PitchTier")
for i to object [points].ncol
    Add point: object [points, 1, i], object [points, 2, i]
endfor
"""


class Contour(NamedTuple):
    """Voiced pitch points in time order, in a recording that lasts from `start` to `end`."""

    times: Array
    f0_hz: Array
    start: float
    end: float

    @classmethod
    def from_frames(cls, f0_hz: Array, step: float, start: float = 0.0) -> Contour:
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
    tier = _read(path, "PitchTier", "Pitch", "Table")
    if tier.class_name == "Table":
        points = _headerless_points(path, tier)
        start, end = min(0.0, points[:, 0].min()), points[:, 0].max()
    else:
        if tier.class_name == "Pitch":
            tier = call(tier, "Down to PitchTier")
        start, end = call(tier, "Get start time"), call(tier, "Get end time")
        points = np.empty((0, 2))
        if call(tier, "Get number of points"):
            points = call(call(tier, "Down to TableOfReal", "Hertz"), "To Matrix").values
    points = points[(points[:, 1] > 0) & np.isfinite(points).all(axis=1)]
    times, f0_hz = points[np.argsort(points[:, 0], kind="stable")].T.copy()
    return Contour(times, f0_hz, start, end)


def write_pitch_tier(path: Path, contour: Contour) -> None:
    """Write Praat's spreadsheet form, the one that TargetOptimizer reads too."""
    tier = call("Create PitchTier", "pitch", contour.start, contour.end)
    if len(contour.times):
        run([tier, parselmouth.Sound(np.stack([contour.times, contour.f0_hz]))], ADD_POINTS)
    _save(path, tier, "Save as PitchTier spreadsheet file")


def read_syllables(path: Path, tier: str | None = None) -> list[Interval]:
    """The labelled intervals of a TextGrid's tier of syllables, or of `tier` (name or number)."""
    grid = _read(path, "TextGrid")
    names = {
        number: call(grid, "Get tier name", number)
        for number in range(1, call(grid, "Get number of tiers") + 1)
        if call(grid, "Is interval tier", number)
    }
    if not names:
        raise InputError(f"{path} has no interval tier to take syllables from.")
    wanted = SYLLABLE_TIERS if tier is None else {tier.strip().casefold()}
    found = [number for number, name in names.items() if name.strip().casefold() in wanted]
    found = found or [n for n in names if str(n) == tier or (tier is None and len(names) == 1)]
    if len(found) != 1:
        choices = ", ".join(f'{number} "{name}"' for number, name in names.items())
        raise InputError(f"Say with --tier which tier of {path} holds the syllables: {choices}.")

    syllables: list[Interval] = []
    for index in range(1, call(grid, "Get number of intervals", found[0]) + 1):
        label = call(grid, "Get label of interval", found[0], index).strip()
        if not PAUSE_LABEL.fullmatch(label.casefold()):
            start = call(grid, "Get start time of interval", found[0], index)
            end = call(grid, "Get end time of interval", found[0], index)
            if not end > start > (syllables[-1].end - 1e-6 if syllables else -np.inf):
                raise InputError(f"Interval {index} of {path} is empty or out of order.")
            if end - start > LONGEST_SYLLABLE_S:
                raise InputError(
                    f"Interval {index} of {path} lasts {end - start:g} s, which is no syllable;"
                    " times must be in seconds, not milliseconds."
                )
            syllables.append(Interval(start, end, label))
    if not syllables:
        raise InputError(f'Tier "{names[found[0]]}" of {path} has no labels; label each syllable.')
    return syllables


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
    _save(path, grid, "Save as text file")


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


def _headerless_points(path: Path, table: parselmouth.Data) -> Array:
    """Praat takes its own headerless spreadsheet for a table, with the first point as header."""
    try:
        columns = range(1, call(table, "Get number of columns") + 1)
        first, second = (call(table, "Get column label", column) for column in columns)
        points = [(float(first), float(second))]
        for row in range(1, call(table, "Get number of rows") + 1):
            time, f0_hz = (float(call(table, "Get value", row, name)) for name in (first, second))
            points.append((time, f0_hz))
    except ValueError as error:
        raise InputError(f"{path} holds a table, but not one of times and frequencies.") from error
    return np.array(points)


def _name(path: Path) -> str:
    name = str(path.absolute())
    try:
        name.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"Praat cannot open {path}, whose name is not UTF-8.") from error
    return name


def _read(path: Path, *classes: str) -> parselmouth.Data:
    with path.open("rb") as file:  # the system's reason is clearer than Praat's
        if not file.read(1):
            raise InputError(f"{path} is empty.")
    try:
        things = [parselmouth.read(_name(path))]
        if things[0].class_name == "Collection":  # several objects saved together
            things = call("Read from file", _name(path))
    except parselmouth.PraatError as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(f"Praat cannot read {path} as a {classes[0]}: {cause}.") from error
    found = [thing for thing in things if thing.class_name in classes]
    if len(found) != 1:
        held = " and a ".join(thing.class_name for thing in things)
        raise InputError(f"{path} holds a {held}, where one {classes[0]} is needed.")
    return found[0]


def _save(path: Path, thing: parselmouth.Data, command: str) -> None:
    # Praat's default for Chinese labels is UTF-16, which few other programs read.
    call("Text writing preferences", "UTF-8")
    with TemporaryDirectory() as folder:
        draft = Path(folder, "draft")
        try:
            call(thing, command, _name(draft))
        except parselmouth.PraatError as error:
            raise InputError(f"{path} cannot be written; is the disk full?") from error
        write_whole(path, draft.read_bytes())
