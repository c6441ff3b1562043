"""Grades as one self-contained HTML page."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import jinja2
import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S
from sisheng.events import Syllable
from sisheng.reports import wording
from sisheng.reports.attempts import Attempt
from sisheng.reports.grading import Grade

MOST_ERRORS, MOST_EXAMPLES = 8, 5
BOX_WIDTH, BOX_HEIGHT = 64, 48  # of one syllable's drawing


class Confusion(NamedTuple):
    expected: int
    heard: int
    times: int
    chances: int  # how often the expected tone was asked for
    examples: list[tuple[str, int]]


@dataclass
class Tally:
    """One line of the overview: a student, or a recording where the list names no students."""

    row: int
    verdicts: Counter[str | None] = field(default_factory=Counter)
    ungraded: int = 0


def write_class_report(
    path: Path, title: str, grades: Sequence[Grade], unlisted: Sequence[str]
) -> None:
    attempts = [grade.attempt for grade in grades if grade.attempt]
    tallies: dict[str, Tally] = {}
    for grade in grades:
        tally = tallies.setdefault(grade.entry.student or grade.entry.file, Tally(grade.entry.row))
        if grade.attempt:
            tally.verdicts.update(heard.verdict for heard in grade.attempt.result.syllables)
        else:
            tally.ungraded += 1
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("class_report.html").render(
        title=title,
        grades=grades,
        unlisted=unlisted,
        tallies=tallies,
        totals=sum((tally.verdicts for tally in tallies.values()), Counter()),
        confusions=commonest_errors(attempts),
        contours=_contours,
        box=(BOX_WIDTH, BOX_HEIGHT),
        wording=wording,
    )
    path.write_text(page, encoding="utf-8", errors="replace")


def commonest_errors(attempts: Sequence[Attempt]) -> list[Confusion]:
    """Which tone was said for which, most frequent first. Only `wrong` verdicts count."""
    chances: Counter[int] = Counter()
    errors: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for attempt in attempts:
        for heard, expected in zip(attempt.result.syllables, attempt.prompt, strict=True):
            chances[expected.spoken] += 1
            if heard.verdict == "wrong" and heard.tone:
                errors[expected.spoken, heard.tone][wording.label(expected)] += 1
    confusions = [
        Confusion(asked, said, where.total(), chances[asked], where.most_common(MOST_EXAMPLES))
        for (asked, said), where in errors.items()
    ]
    return sorted(confusions, key=lambda each: -each.times)[:MOST_ERRORS]


def _contours(attempt: Attempt) -> list[str]:
    """An SVG path for each syllable, all on one scale: an octave, or the range used if wider."""
    pieces = [_pitch_st(attempt, heard) for heard in attempt.result.syllables]
    voiced = np.concatenate([piece[~np.isnan(piece)] for piece in pieces])
    low, high = np.percentile(voiced, [1, 99]) if len(voiced) else (0, 0)
    paths = []
    for piece in pieces:
        xs = np.linspace(4, BOX_WIDTH - 4, len(piece))
        heights = 0.5 + 0.85 * (piece - (low + high) / 2) / max(12, high - low)
        ys = BOX_HEIGHT * (1 - heights.clip(0, 1))
        # The line breaks where the voice does, and at a jump that is no glide.
        joined = np.abs(np.diff(piece, prepend=np.nan)) < 3
        steps = zip(joined, xs, ys, strict=True)
        paths.append("".join(f"{'L' if j else 'M'}{x:.1f} {y:.1f}" for j, x, y in steps if y >= 0))
    return paths


def _pitch_st(attempt: Attempt, heard: Syllable) -> Array:
    """The syllable's pitch from its first voiced frame to its last."""
    first, stop = (round((time or 0) / FRAME_S) for time in (heard.start, heard.end))
    pitch_st = 12 * np.log2(attempt.f0_hz[first:stop])
    voiced = np.flatnonzero(~np.isnan(pitch_st))
    return pitch_st[voiced[0] : voiced[-1] + 1] if len(voiced) else pitch_st[:0]
