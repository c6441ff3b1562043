"""The events of an attempt: its pitch, its syllables and its result."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S, SLOT_S
from sisheng.events import Aside, Pitch, PromptSyllable, Region, Result, Syllable, Target, Voice
from sisheng.feedback.hints import hint_for
from sisheng.feedback.score import Likeness, scored
from sisheng.feedback.shapes import ends_phrase
from sisheng.intonation.phrasing import phrasing
from sisheng.pipeline.alignment import Span
from sisheng.pipeline.features import ABOVE_FLOOR_DB, FIRST_ST, LAST_ST, PITCH_FRAMES
from sisheng.pipeline.history import MEMORY_STEPS
from sisheng.pipeline.second import Hearing, Settled
from sisheng.pipeline.segments import sound_note
from sisheng.pipeline.settling import Found, Report
from sisheng.pipeline.takes import Take, Takes
from sisheng.pipeline.tones import Opinion
from sisheng.pipeline.verdicts import Evidence, chosen, judge, phrase_length
from sisheng.pitch.voice import Sample, updated

PHRASING_SYLLABLES = 4
PHRASING_LIMIT_S = 600


class Task(NamedTuple):
    """What an attempt is for."""

    attempt: int
    prompt: list[PromptSyllable]
    given_s: Sequence[tuple[float, float]] | None  # the user's own boundaries
    strictness: float
    region: Region
    auto_end: bool
    voice: Voice | None  # from earlier attempts


def _evidence(found: Found, opinion: Opinion) -> Evidence:
    voiced, surely_voiced, around, clipped_share, above_noise_db = opinion.measures[found.place][
        3:8
    ]
    # Unlike whisper, creak leaves a few sure frames and a devoiced syllable has voiced neighbours.
    has_pitch = voiced >= 10 or surely_voiced >= 3 or around >= 0.3
    # Tone 3 may creak throughout.
    has_pitch |= voiced >= 3 and opinion.probabilities[found.place][2] > 0.8
    matches = found.span.match, found.recent_match
    stray = 0.0 if found.after_aside else opinion.strays[found.place]
    final_s = (found.span.end - found.span.rime) * SLOT_S
    return Evidence(has_pitch, clipped_share, above_noise_db, *matches, stray, final_s)


class Teller:
    """Makes each event once and for all, and keeps what the result needs."""

    def __init__(self, task: Task, sounds: Array) -> None:
        self._task = task
        self._sounds = sounds
        self._free = not task.prompt and task.given_s is None
        self._phrased = len(task.prompt) >= PHRASING_SYLLABLES
        self._takes = Takes(task.prompt)
        self._open: set[int] = set()  # indices whose latest event is not final
        self._other_count = 0
        self._contour_hz = array("f")

    def pitch(self, first_frame: int, values: list[float]) -> Pitch:
        if self._phrased and first_frame * FRAME_S <= PHRASING_LIMIT_S:
            self._contour_hz.extend(values)
        hz = [int(value * 10 + 0.5) / 10 if value else None for value in values]
        return Pitch(attempt=self._task.attempt, start=first_frame / 100, step=FRAME_S, hz=hz)

    def syllable(
        self, report: Report, opinion: Opinion | None, seconds: float
    ) -> list[Syllable | Settled]:
        """The live hearing's word. Times end with the `seconds` of audio that there are."""
        found = report.found
        index = len(self._takes.counted) if self._free else report.number
        # With no words to listen for, a sound without pitch is a knock or a rustle.
        knock = self._free and found and opinion and not _evidence(found, opinion).has_pitch
        if knock or not (found or report.final):
            return self._taken_back(index)
        take = Take(self._blank(index, report.final))
        if found and opinion:
            event, measures = take.event, opinion.measures[found.place]
            slope, offset, tau = measures[:3]
            event.start, event.rime_start, event.end = self._times(found, seconds)
            event.target = Target(round(slope, 2), round(offset, 2), round(tau, 4))
            event.probabilities = opinion.probabilities[found.place]
        self._judged(take.event, found, opinion)
        if not report.final:
            self._open.add(index)
            return [take.event]
        if found and opinion and take.event.tone:
            take.match, take.joint_match = found.span.match, found.joint_match
            take.pitch = Sample(take.event.tone, *measures[PITCH_FRAMES:])
            is_remembered = found.span.start > 2 * (report.steps - MEMORY_STEPS)
            if (
                self._task.prompt
                and is_remembered
                and take.event.reason in (None, "near_tie", "no_tone")
            ):
                asked, above_noise_db = self._task.prompt[index], measures[ABOVE_FLOOR_DB]
                take.event.sound = sound_note(
                    self._sounds, found.span, asked, self._task.region, above_noise_db
                )
        self._open.discard(index)
        return [
            Settled(one, found, opinion) if one is take else Settled(one, None, None)
            for one in self._takes.add(take)
        ]

    def leave_out(self, spans: list[Span], syllable_count: int, seconds: float) -> None:
        """Note the speech that was not the prompt's."""
        for span in spans:
            start, end = (round(min(slot * SLOT_S, seconds), 3) for slot in (span.start, span.end))
            self._takes.add_aside(Aside(start, end, "other"))
        self._other_count = syllable_count

    def close(self) -> list[Syllable | Settled]:
        """The last words, after which the latest event for each index is final."""
        left = [self._blank(index, True, withdrawn=True) for index in sorted(self._open)]
        return [*(Settled(take, None, None) for take in self._takes.close()), *left]

    def _taken_back(self, index: int) -> list[Syllable | Settled]:
        if earlier := self._takes.counted.get(index):
            self._open.discard(index)
            return [Settled(earlier, None, None)]
        return [self._blank(index, False, withdrawn=True)] if index in self._open else []

    def _blank(self, index: int, final: bool, withdrawn: bool = False) -> Syllable:
        event = Syllable(
            attempt=self._task.attempt,
            index=index,
            start=None,
            end=None,
            tone=None,
            probabilities=[0.0] * 5,
            target=None,
            final=final,
            withdrawn=withdrawn,
        )
        if self._task.prompt:
            asked = self._task.prompt[index]
            event.text, event.pinyin, event.accepted = asked.text, asked.pinyin, asked.accepted
        return event

    def heard_again(self, one: Settled, hearing: Hearing) -> None:
        assert one.opinion, "only what was found is heard again"
        event = replace(one.take.event, probabilities=hearing.probabilities)
        opinion = one.opinion._replace(strays=[hearing.stray] * len(one.opinion.strays))
        one.take.event = self._judged(event, one.found, opinion)

    def _judged(self, event: Syllable, found: Found | None, opinion: Opinion | None) -> Syllable:
        """Fill in what follows from a new event's probabilities."""
        prompt = self._task.prompt
        if found:
            event.tone = event.probabilities.index(max(event.probabilities)) + 1
        if prompt:
            expected = prompt[event.index]
            event.verdict, event.reason, drawn_st = "missed", "not_heard", None
            if found and opinion:
                evidence, strictness = _evidence(found, opinion), self._task.strictness
                event.choice, expected = chosen(expected, found.span.lean)
                drawn_st = opinion.measures[found.place][FIRST_ST : LAST_ST + 1]
                among = phrase_length(prompt, event.index)
                event.verdict, event.reason = judge(
                    event.probabilities, expected.accepted, evidence, strictness, among
                )
            voice = opinion.voice if opinion else None
            is_last = ends_phrase(prompt, event.index)
            event.hint = hint_for(event, expected, voice, is_last, drawn_st)
        return event

    def _times(self, found: Found, seconds: float) -> tuple[float, float, float]:
        start, rime, end = (round(min(slot * SLOT_S, seconds), 3) for slot in found.span[1:4])
        if self._task.given_s:
            start, end = self._task.given_s[found.span.number]
        return start, min(max(rime, start), end), end

    @property
    def voice(self) -> Voice | None:
        """The speaker's range, with what the takes that count have shown of it."""
        takes = self._takes.counted.values()
        return updated(self._task.voice, [take.pitch for take in takes if take.pitch])

    def result(self, seconds: float) -> Result:
        task = self._task
        syllables = [take.event for _, take in sorted(self._takes.counted.items())]
        result = Result(
            attempt=task.attempt,
            syllables=syllables,
            voice=self.voice,
            seconds=round(seconds, 3),
            asides=self._takes.asides(),
        )
        matches = [take.match for take in self._takes.counted.values() if take.pitch]
        likeness = Likeness(sum(matches) / max(len(matches), 1), self._other_count)
        result = scored(result, task.prompt, likeness)
        if self._phrased and seconds <= PHRASING_LIMIT_S:
            f0_hz = np.array(self._contour_hz[: round(seconds / FRAME_S)], np.float64)
            result.phrasing = phrasing(f0_hz, FRAME_S, task.prompt, syllables)
        return result
