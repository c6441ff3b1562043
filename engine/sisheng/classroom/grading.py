"""Grading every entry of a class list, on several cores."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from sisheng.classroom.class_list import Submission
from sisheng.classroom.recordings import Recordings
from sisheng.engine import Engine
from sisheng.errors import AudioError, InputError, PromptError
from sisheng.events import PromptSyllable, Region
from sisheng.feedback.score import was_read
from sisheng.mandarin import parse_prompt
from sisheng.transcript import Transcript, hear_file

_UNCLEAR = "Too few of the tones were clear enough to judge; listen to the recording."


@dataclass
class Grade:
    """An entry with its attempt, if the prompt was read, and any reason that it has no score."""

    entry: Submission
    path: Path | None = None
    attempt: Transcript | None = None
    problem: str = ""


def grade_all(
    entries: Sequence[Submission],
    recordings: Recordings,
    *,
    workers: int | None,
    engine: Engine,
    strictness: float,
    region: Region,
) -> Iterator[Grade]:
    """The grades in the list's order. Each recording is heard afresh, as `sisheng check` would."""

    def hear(job: tuple[Grade, list[PromptSyllable]]) -> Grade:
        grade, prompt = job
        if grade.path and not grade.problem:
            try:
                grade.attempt = hear_file(engine, grade.path, prompt, strictness=strictness)
                if (result := grade.attempt.result).score is None:
                    grade.problem = result.problem.text if result.problem else _UNCLEAR
                if not was_read(result):
                    grade.attempt = None
            except AudioError as error:
                # A report gets passed on, and should not show the teacher's own folders.
                grade.problem = str(error).replace(str(grade.path), grade.path.name)
        return grade

    # Decoding, the kernels and the models all release the GIL, and threads cannot be orphaned.
    pool = ThreadPoolExecutor(workers or _cores())
    try:
        yield from pool.map(hear, (_prepare(entry, recordings, region) for entry in entries))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _prepare(
    entry: Submission, recordings: Recordings, region: Region
) -> tuple[Grade, list[PromptSyllable]]:
    grade = Grade(entry, problem=entry.problem)
    try:
        if entry.file:
            grade.path = recordings.find(entry.file)
        return grade, [] if grade.problem else parse_prompt(entry.prompt, region)
    except (InputError, PromptError) as error:
        grade.problem = grade.problem or str(error)
        return grade, []


def _cores() -> int:
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(allowed) or os.cpu_count() or 1
