"""Grading a class's submissions, on several cores."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

from sisheng.classroom.sounds import Media, media_of, model_of
from sisheng.classroom.submissions import Submission
from sisheng.engine import Engine
from sisheng.errors import AudioError, InputError, PromptError
from sisheng.events import PromptSyllable, Region
from sisheng.mandarin import parse_prompt
from sisheng.transcript import Transcript, hear_file

_UNCLEAR = "Too few of the tones were clear enough to judge; listen to the recording."


@dataclass
class Grade:
    """An entry with its attempt, if it could be played, and any reason that it has no score."""

    entry: Submission
    attempt: Transcript | None = None
    problem: str = ""
    media: Media | None = None


def grade_all(
    entries: Sequence[Submission],
    *,
    workers: int | None,
    engine: Engine,
    strictness: float,
    region: Region,
) -> Iterator[Grade]:
    """The grades in order. Each recording is heard afresh, as `sisheng check` would."""

    @cache
    def read(prompt: str) -> tuple[list[PromptSyllable], str]:
        syllables = parse_prompt(prompt, region)
        return syllables, model_of(syllables)

    def hear(entry: Submission) -> Grade:
        if entry.problem or not entry.recording:
            return Grade(entry, problem=entry.problem)
        try:
            prompt, model = read(entry.prompt)
            file = entry.recording.open()
            attempt = hear_file(engine, file, prompt, strictness=strictness)
            grade = Grade(entry, attempt, media=media_of(file, attempt, model))
        except (AudioError, InputError, PromptError) as error:
            return Grade(entry, problem=str(error))
        if (result := attempt.result).score is None:
            grade.problem = result.problem.text if result.problem else _UNCLEAR
        return grade

    # Decoding, the kernels and the models all release the GIL, and threads cannot be orphaned.
    pool = ThreadPoolExecutor(workers or _cores())
    try:
        yield from pool.map(hear, entries)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _cores() -> int:
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(allowed) or os.cpu_count() or 1
