"""Grading every entry of a class list, on several cores."""

import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from sisheng.classroom.class_list import Submission
from sisheng.classroom.recordings import Recordings
from sisheng.errors import AudioError, InputError, PromptError, SishengError
from sisheng.events import PromptSyllable, Region
from sisheng.mandarin import parse_prompt
from sisheng.transcript import Transcript, hear_file

if TYPE_CHECKING:
    from sisheng.engine import Engine


@dataclass
class Grade:
    """An entry with its attempt, or with the reason that it has none."""

    entry: Submission
    path: Path | None = None
    attempt: Transcript | None = None
    problem: str = ""


def grade_all(
    entries: Sequence[Submission],
    recordings: Recordings,
    *,
    workers: int | None,
    models: Path | None,
    strictness: float,
    region: Region,
) -> Iterator[Grade]:
    """The grades in the list's order. Each recording is heard afresh, as `sisheng check` would."""
    jobs = [_prepare(entry, recordings, region) for entry in entries]
    work = partial(_grade, models, strictness, region)
    workers = min(workers or _cores(), sum(not grade.problem for grade, _ in jobs))
    if workers <= 1:
        yield from map(work, jobs)
        return
    # A fork would copy the locks of the threads that draw the progress bar.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _ignore_interrupts)
    try:
        yield from pool.map(work, jobs)
    except BrokenProcessPool as error:
        raise SishengError("A worker died, perhaps short of memory; try --workers 1.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare(
    entry: Submission, recordings: Recordings, region: Region
) -> tuple[Grade, list[PromptSyllable]]:
    """Prompts are read here, so that the workers need not load the dictionaries."""
    grade = Grade(entry, problem=entry.problem)
    try:
        if entry.file:
            grade.path = recordings.find(entry.file)
        return grade, [] if grade.problem else parse_prompt(entry.prompt, region)
    except (InputError, PromptError) as error:
        grade.problem = grade.problem or str(error)
        return grade, []


def _grade(
    models: Path | None, strictness: float, region: Region, job: tuple[Grade, list[PromptSyllable]]
) -> Grade:
    grade, prompt = job
    if grade.path and not grade.problem:
        try:
            engine = _engine(models)
            grade.attempt = hear_file(
                engine, grade.path, prompt, strictness=strictness, region=region
            )
        except AudioError as error:
            # A report gets passed on, and should not show the teacher's own folders.
            grade.problem = str(error).replace(str(grade.path), grade.path.name)
    return grade


@cache
def _engine(models: Path | None) -> "Engine":
    from sisheng.engine import Engine

    return Engine(models)


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _cores() -> int:
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(allowed) or os.cpu_count() or 1
