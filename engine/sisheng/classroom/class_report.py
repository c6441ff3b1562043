"""Grades as one self-contained HTML page."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import jinja2

from sisheng.classroom import sketches
from sisheng.classroom.grading import Grade
from sisheng.feedback import wording
from sisheng.feedback.score import score_of
from sisheng.storage import write_whole
from sisheng.transcript import Transcript

MOST_ERRORS, MOST_EXAMPLES = 8, 5


class Confusion(NamedTuple):
    expected: int
    heard: int
    times: int
    chances: int  # how often the expected tone was asked for
    examples: list[tuple[str, int]]


@dataclass
class Totals:
    """One line of the overview: a student, or a recording where the list names no students."""

    row: int
    verdicts: Counter[str | None] = field(default_factory=Counter)
    ungraded: int = 0


def write_class_report(
    path: Path, title: str, grades: Sequence[Grade], unlisted: Sequence[str]
) -> None:
    attempts = [grade.attempt for grade in grades if grade.attempt and not grade.problem]
    tallies: dict[str, Totals] = {}
    for grade in grades:
        tally = tallies.setdefault(grade.entry.student or grade.entry.file, Totals(grade.entry.row))
        if grade.attempt and not grade.problem:
            tally.verdicts.update(map(wording.shown, grade.attempt.result.syllables))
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
        score_of=score_of,
        sketches=sketches,
        wording=wording,
    )
    write_whole(path, page.encode(errors="replace"))


def commonest_errors(attempts: Sequence[Transcript]) -> list[Confusion]:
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
