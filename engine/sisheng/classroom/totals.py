"""One total a student. The report's script does the same sums, after a teacher's overrules."""

from collections import defaultdict
from collections.abc import Sequence

from sisheng.classroom.grading import Grade
from sisheng.feedback.score import was_read

MISSING, NOT_READ, NOT_GRADED = "missing", "not read", "not graded"
Mark = int | str


def mark_of(grade: Grade) -> Mark:
    if grade.attempt is None:
        return MISSING if grade.entry.is_missing else NOT_GRADED
    result = grade.attempt.result
    if result.score is None:
        return NOT_GRADED if was_read(result) else NOT_READ
    return int(result.score)


def by_student(grades: Sequence[Grade]) -> dict[str, list[Grade]]:
    students = defaultdict(list)
    for grade in grades:
        students[grade.entry.who].append(grade)
    return students


def totals(grades: Sequence[Grade], items: Sequence[str]) -> list[list[Mark]]:
    """Headings, then rows. Of several takes of an item the best counts."""
    rows: list[list[Mark]] = [["student", "percent", "assigned", "missing", "to_check", *items]]
    for student, own in by_student(grades).items():
        marks: dict[str, Mark] = {}
        for grade in own:
            for item in grade.entry.items:
                marks[item] = max(marks.get(item, MISSING), mark_of(grade), key=_merit)
        best = list(marks.values())
        to_check = sum(mark_of(grade) in (NOT_READ, NOT_GRADED) for grade in own)
        counts = [len(best), best.count(MISSING), to_check]
        rows.append([student, _percent(best), *counts, *(marks.get(item, "") for item in items)])
    return rows


def _merit(mark: Mark) -> int:
    return mark if isinstance(mark, int) else -1 - (NOT_GRADED, NOT_READ, MISSING).index(mark)


def _percent(marks: Sequence[Mark]) -> Mark:
    """Work not done counts as 0. What could not be graded is left out, unless that is most."""
    counted = [max(_merit(mark), 0) for mark in marks if mark != NOT_GRADED]
    return sum(counted) // len(counted) if 2 * len(counted) >= len(marks) > 0 else ""
