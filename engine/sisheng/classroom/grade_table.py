"""Grades as CSV files for a spreadsheet: one row a recording, and one row a student."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from sisheng.classroom.grading import Grade
from sisheng.feedback import wording
from sisheng.feedback.score import was_read
from sisheng.mandarin.spelling import marked
from sisheng.storage import write_whole

VERDICTS = ("correct", "wrong", "unsure", "missed")
COLUMNS = (
    *("student", "file", "prompt", "syllables", *VERDICTS, "percent_correct"),
    *("expected", "heard", "errors", "problem", "passed", "completeness", "sounds"),
)
# A spreadsheet set to another delimiter would start a new cell after any of these separators.
FORMULA_START = re.compile(r"""(^|[,;])(?=[\s"]*[-=+@－＝＋＠])""")


def write_grade_table(path: Path, grades: Sequence[Grade], delimiter: str) -> None:
    rows = ([row.get(name, "") for name in COLUMNS] for row in map(_row, grades))
    write_table(path, [COLUMNS, *rows], delimiter)


def write_table(path: Path, rows: Iterable[Sequence[object]], delimiter: str) -> None:
    table = io.StringIO(newline="")
    csv.writer(table, delimiter=delimiter).writerows(map(_inert, row) for row in rows)
    write_whole(path, table.getvalue().encode("utf-8-sig", "replace"))  # Excel needs the BOM


def _row(grade: Grade) -> dict[str, object]:
    entry, attempt = grade.entry, grade.attempt
    row: dict[str, object] = {"student": entry.student, "file": entry.file, "prompt": entry.prompt}
    if attempt is None or not was_read(attempt.result):
        return {**row, "problem": grade.problem or "Nothing was handed in."}
    result = attempt.result
    pairs = list(zip(result.syllables, attempt.prompt, strict=True))
    return {
        **row,
        "syllables": len(pairs),
        **{verdict: attempt.count(verdict) for verdict in VERDICTS},
        "percent_correct": "" if result.score is None else int(result.score),
        "passed": "yes" if result.passed else "no",
        "completeness": int(100 * (result.completeness or 0) + 1e-6),
        "problem": result.problem.text if result.problem else grade.problem,
        # Tone marks, because a spreadsheet takes "jun1" for a date.
        "expected": " ".join(map(wording.pinyin, attempt.prompt)),
        "heard": " ".join(
            marked(expected.pinyin, heard.tone)
            + "?" * (heard.verdict == "unsure" or heard.reason == "no_tone")
            if heard.tone
            else "(missed)"
            for heard, expected in pairs
        ),
        "errors": " | ".join(
            f"{wording.label(expected)} said with {wording.tone_said(heard)}"
            for heard, expected in pairs
            if heard.verdict == "wrong" and heard.tone
        ),
        "sounds": " | ".join(
            f"{wording.label(expected)}: {heard.sound.heard} for {heard.sound.expected}"
            for heard, expected in pairs
            if heard.sound
        ),
    }


def _inert(cell: object) -> str:
    """Text on one line, with an apostrophe wherever a formula could begin."""
    return FORMULA_START.sub(r"\1'", re.sub(r"[\x00-\x1f]+", " ", str(cell)))
