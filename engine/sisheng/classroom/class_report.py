"""Grades as pages: the teacher's report, and one page a student.

Both are report/page.html with other data. A student's page holds its sounds, and the report loads
each student's when they are needed, so that it opens as quickly for a school as for a class.
"""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from sisheng.classroom.grading import Grade
from sisheng.classroom.totals import by_student, mark_of
from sisheng.feedback import wording
from sisheng.storage import write_whole

_PARTS = Path(__file__).with_name("report")
_SCRIPTS = "dom", "marks", "sounds", "cards", "saving", "main"
_UNFIT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^\.|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)$)')


def write_pages(
    report: Path,
    media: Path,
    pages: Path,
    title: str,
    grades: Sequence[Grade],
    *,
    items: Sequence[str],
    unused: Sequence[str],
    delimiter: str,
) -> None:
    script = "\n".join((_PARTS / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    head, tail = (_PARTS / "page.html").read_text("utf-8").encode().split(b"{{data}}")
    head = head.replace(b"/* style */", (_PARTS / "style.css").read_bytes())
    tail = tail.replace(b"/* script */", script.encode())
    names = {"title": title, "signs": {one: wording.SIGNS[one] for one in wording.VERDICTS}}

    taken: set[str] = set()
    owned = by_student(grades)
    students = [
        {"name": name, "page": _page_name(name, taken), "works": list(map(_work, own))}
        for name, own in owned.items()
    ]
    scripts = [media / f"{student['page']}.js" for student in students]
    listed = [
        {**student, "script": quote(f"{media.name}/{path.name}")}
        for student, path in zip(students, scripts, strict=True)
    ]
    whole = {**names, "students": listed, "items": items, "unused": unused}
    # A browser keeps overrules for these very verdicts, and for no other report's.
    key = hashlib.sha256(_json(whole)).hexdigest()[:20]
    write_whole(report, head + _json({**whole, "delimiter": delimiter, "key": key}) + tail)

    media.mkdir(exist_ok=True)
    pages.mkdir(exist_ok=True)
    for student, own, path in zip(students, owned.values(), scripts, strict=True):
        sounds = [grade.media for grade in own]
        data = {**names, "students": [{**student, "media": sounds}]}
        write_whole(pages / path.stem, head + _json(data) + tail)
        write_whole(path, b"arrived(%s);\n" % _json(sounds))


def _page_name(student: str, taken: set[str]) -> str:
    stem = _UNFIT_IN_A_NAME.sub("_", student)[:50].rstrip(". ") or "_"
    name, copy = stem, 1
    while name.casefold() in taken:
        name = f"{stem} ({(copy := copy + 1)})"
    taken.add(name.casefold())
    return f"{name}.html"


def _work(grade: Grade) -> dict[str, Any]:
    entry, attempt = grade.entry, grade.attempt
    work = {"items": entry.items, "file": entry.file, "mark": mark_of(grade), "row": entry.row}
    if attempt is None:
        return {**work, "problem": grade.problem, "syllables": [], "remarks": []}
    result = attempt.result
    remarks = [f"Left out: {wording.left_out(result)}."] if result.asides else []
    remarks += (
        [f"Phrasing: {one.text}" for one in result.phrasing.advice] if result.phrasing else []
    )
    syllables = [
        {
            "hanzi": wording.characters(expected),
            "pinyin": wording.pinyin(expected),
            "asked": expected.spoken,
            "tone": None if heard.reason == "no_tone" else heard.tone,
            "verdict": wording.shown(heard),
            "hint": heard.hint.text if heard.hint and heard.verdict != "correct" else "",
            "sound": heard.sound.text if heard.sound else "",
            "span": (heard.start, heard.end) if heard.end else None,
        }
        for heard, expected in zip(result.syllables, attempt.prompt, strict=True)
    ]
    problem = result.problem.text if result.problem else grade.problem
    return {**work, "problem": problem, "syllables": syllables, "remarks": remarks}


def _json(data: object) -> bytes:
    """Fit to stand in a script element, whatever text it holds."""
    return msgspec.json.encode(data).replace(b"<", b"\\u003c")
