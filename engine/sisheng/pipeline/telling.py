"""The events of an attempt: its pitch, its syllables and its result."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from sisheng.audio.clock import FRAME_S, SLOT_S
from sisheng.events import Pitch, PromptSyllable, Result, Syllable, Target, Voice
from sisheng.feedback.hints import hint_for
from sisheng.feedback.shapes import ends_phrase
from sisheng.intonation.phrasing import phrasing
from sisheng.pipeline.second import Settled
from sisheng.pipeline.settling import Found, Report
from sisheng.pipeline.tones import Opinion
from sisheng.pipeline.verdicts import Evidence, judge

PHRASING_SYLLABLES = 4
PHRASING_LIMIT_S = 600


class Task(NamedTuple):
    """What an attempt is for."""

    attempt: int
    prompt: list[PromptSyllable]
    given_s: Sequence[tuple[float, float]] | None  # the user's own boundaries
    strictness: float
    auto_end: bool


def _evidence(found: Found, opinion: Opinion) -> Evidence:
    *_, voiced, surely_voiced, around, clipped_share, above_noise_db = opinion.measures[found.place]
    # Unlike whisper, creak leaves a few sure frames and a devoiced syllable has voiced neighbours.
    has_pitch = voiced >= 10 or surely_voiced >= 3 or around >= 0.3
    return Evidence(has_pitch, clipped_share, above_noise_db, found.span.match, found.recent_match)


class Teller:
    """Makes each event once and for all, and keeps what the result needs."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._free = not task.prompt and task.given_s is None
        self._phrased = len(task.prompt) >= PHRASING_SYLLABLES
        self._counted = 0
        self._finals: list[Syllable] = []
        self._contour_hz = array("f")

    def pitch(self, first_frame: int, values: list[float]) -> Pitch:
        if self._phrased and first_frame * FRAME_S <= PHRASING_LIMIT_S:
            self._contour_hz.extend(values)
        hz = [int(value * 10 + 0.5) / 10 if value else None for value in values]
        return Pitch(attempt=self._task.attempt, start=first_frame / 100, step=FRAME_S, hz=hz)

    def syllable(self, report: Report, opinion: Opinion | None, seconds: float) -> Syllable | None:
        """The live hearing's word. Times end with the `seconds` of audio that there are."""
        found = report.found
        event = Syllable(
            attempt=self._task.attempt,
            index=self._counted if self._free else report.number,
            start=None,
            end=None,
            tone=None,
            probabilities=[0.0] * 5,
            target=None,
            final=report.final,
        )
        if found and opinion:
            # With no words to listen for, a sound without pitch is a knock or a rustle.
            if self._free and not _evidence(found, opinion).has_pitch:
                return None
            slope, offset, tau = opinion.measures[found.place][:3]
            event.start, event.rime_start, event.end = self._times(found, seconds)
            event.target = Target(round(slope, 2), round(offset, 2), round(tau, 4))
            event.probabilities = opinion.probabilities[found.place]
            self._counted += report.final
        return self._judged(event, found, opinion)

    def heard_again(self, one: Settled, probabilities: list[float]) -> Syllable:
        return self._judged(replace(one.event, probabilities=probabilities), one.found, one.opinion)

    def _judged(self, event: Syllable, found: Found | None, opinion: Opinion | None) -> Syllable:
        """Fill in what follows from a new event's probabilities."""
        prompt = self._task.prompt
        if found:
            event.tone = event.probabilities.index(max(event.probabilities)) + 1
        if prompt:
            expected = prompt[event.index]
            event.verdict, event.reason = "missed", "not_heard"
            if found and opinion:
                evidence, strictness = _evidence(found, opinion), self._task.strictness
                event.verdict, event.reason = judge(
                    event.probabilities, expected.accepted, evidence, strictness
                )
            voice = opinion.voice if opinion else None
            event.hint = hint_for(event, expected, voice, ends_phrase(prompt, event.index))
        return event

    def keep(self, finals: list[Syllable]) -> None:
        self._finals += [event for event in finals if event.tone or not self._free]

    def _times(self, found: Found, seconds: float) -> tuple[float, float, float]:
        start, rime, end = (round(min(slot * SLOT_S, seconds), 3) for slot in found.span[1:4])
        if self._task.given_s:
            start, end = self._task.given_s[found.span.number]
        return start, min(max(rime, start), end), end

    def result(self, voice: Voice | None, seconds: float) -> Result:
        task, phrased = self._task, None
        if self._phrased and seconds <= PHRASING_LIMIT_S:
            f0_hz = np.array(self._contour_hz[: round(seconds / FRAME_S)], np.float64)
            phrased = phrasing(f0_hz, FRAME_S, task.prompt, self._finals, voice)
        return Result(
            attempt=task.attempt,
            syllables=self._finals,
            voice=voice,
            seconds=round(seconds, 3),
            phrasing=phrased,
        )
