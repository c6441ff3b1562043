"""One attempt by one speaker: samples in, events out. A session has no I/O and no clock."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S, FRAME_SAMPLES, RATE_HZ, SLOT_S, STEP_FRAMES, STEP_SAMPLES
from sisheng.audio.resample import Resampler
from sisheng.audio.samples import as_float32
from sisheng.errors import InputError
from sisheng.events import Event, Pitch, PromptSyllable, Ready, Result, Syllable, Voice
from sisheng.feedback.grading import describe, grade
from sisheng.frontend import Frontend
from sisheng.intonation.phrasing import phrasing
from sisheng.models import Models
from sisheng.pitch.tracker import ROW_LAG
from sisheng.pitch.voice import as_voice
from sisheng.syllables.boundaries import Boundaries
from sisheng.syllables.encoder import FLUSH_STEPS
from sisheng.transcript import Transcript

PHRASING_SYLLABLES = 4
PHRASING_LIMIT_S = 600
_END_AFTER_SLOTS = round(0.6 / SLOT_S)
_PATIENT_END_AFTER_SLOTS = round(1.5 / SLOT_S)


@dataclass(frozen=True, kw_only=True)
class Settings:
    sample_rate: int
    prompt: list[PromptSyllable]
    free: bool  # neither a prompt nor given boundaries
    auto_end: bool
    strictness: float
    attempt: int


class Session:
    """Made by `Engine.session`. How the audio is cut into chunks never changes what it says."""

    def __init__(
        self, models: Models, settings: Settings, voice_range: Array, boundaries: Boundaries
    ) -> None:
        self.prompt = settings.prompt
        self.ready = Ready(attempt=settings.attempt, syllables=settings.prompt)
        self.ended = False
        """True once no more audio is wanted: after `auto_end` has fired, or `flush`."""
        self._models = models
        self._settings = settings
        self._resampler = Resampler(settings.sample_rate)
        self._frontend = Frontend(models.pitch, voice_range)
        self._state = models.encoder.new_state()
        self._boundaries = boundaries
        self._transcript = Transcript(self._frontend, boundaries)
        self._events: list[Event] = [self.ready]
        self._finals: list[Syllable] = []
        self._contour_hz = array("f")
        self._sample_count = 0
        self._end_steps: int | None = None
        self._flushed = False

    @property
    def seconds(self) -> float:
        """The length of the attempt so far."""
        if self._end_steps is not None:
            return self._end_steps * STEP_SAMPLES / RATE_HZ
        return self._sample_count / self._settings.sample_rate

    @property
    def voice(self) -> Voice | None:
        """The speaker's range so far. Pass it to their next session."""
        return as_voice(self._frontend.range_after(self._end_steps or self._frontend.steps))

    def feed(self, samples: ArrayLike) -> list[Event]:
        """Take mono float32 or int16 samples, of any length, and return the events they cause."""
        self.queue(samples)
        (events,) = step([self])
        return events + self.finish() if self.ended else events

    def finish(self) -> list[Event]:
        """End the attempt: the last events and the result, or nothing if it has ended before."""
        return [] if self._flushed else [*self.flush(), self.result()]

    def queue(self, samples: ArrayLike) -> None:
        """Take samples without working on them, for `Engine.step`."""
        if not self.ended:
            samples = as_float32(samples)
            self._sample_count += len(samples)
            self._frontend.queue(self._resampler.feed(samples))

    def flush(self) -> list[Event]:
        """End the attempt, and return its last pitch and syllable events."""
        if self._flushed:
            return []
        self._flushed = True
        if not self.ended:
            self._frontend.queue(self._resampler.flush())
            self._frontend.queue(np.zeros((FLUSH_STEPS + 1) * STEP_SAMPLES, np.float32))
            _work([self])
        self.ended = True
        self._transcript.close(self._end_steps or self._frontend.steps, len(self.prompt))
        _answer([self])
        return self._take_events()

    def result(self) -> Result:
        """The attempt's summary, after `flush`. It may be asked for on another thread."""
        if not self._flushed:
            raise InputError("The attempt has no result until it is finished or flushed.")
        result = Result(
            attempt=self._settings.attempt,
            syllables=self._finals,
            voice=self.voice,
            seconds=round(self.seconds, 3),
        )
        if self._wants_phrasing():
            f0_hz = np.array(self._contour_hz[: round(self.seconds / FRAME_S)], np.float64)
            result.phrasing = phrasing(f0_hz, FRAME_S, self.prompt, result.syllables, result.voice)
        return result

    def _wants_phrasing(self) -> bool:
        return len(self.prompt) >= PHRASING_SYLLABLES and self.seconds <= PHRASING_LIMIT_S

    def _analyse(self) -> Array | None:
        """Track the next slice's pitch, and return its encoder inputs."""
        first = self._frontend.frames - ROW_LAG
        f0_hz, inputs = self._frontend.analyse()
        if first < 0 or self._flushed:
            frames = -(
                -self._sample_count * RATE_HZ // (self._settings.sample_rate * FRAME_SAMPLES)
            )
            f0_hz = f0_hz[max(-first, 0) : max(frames - first, 0)]
            first = max(first, 0)
        if values := f0_hz.tolist():
            self._events.append(
                Pitch(
                    attempt=self._settings.attempt,
                    start=first / 100,
                    step=FRAME_S,
                    hz=[int(hz * 10 + 0.5) / 10 if hz else None for hz in values],
                )
            )
            if self._wants_phrasing():
                self._contour_hz.extend(values)
        return inputs

    def _hear(self, units: Array, summaries: Array, state: Array) -> None:
        """Take the encoder's answer for a slice, and look for syllables in it."""
        self._state = state
        first = at = self._frontend.steps
        self._frontend.remember(summaries)
        last = self._frontend.steps
        while True:
            # With auto_end, go step by step, so that the end does not depend on the chunks.
            until = min(at + 1, last) if self._settings.auto_end else last
            news = self._boundaries.advance(units[at - first : until - first], at)
            at = news.steps if news else until
            if news:
                self._transcript.update(news)
            if self._settings.auto_end and not self._flushed and self._speaker_is_done():
                self._end_at(at)
                return
            if at == last and not news:
                return

    def _end_at(self, steps: int) -> None:
        """Stop there, and take back the pitch of any later audio in the same slice."""
        self.ended, self._end_steps = True, steps
        newest = next(event for event in reversed(self._events) if isinstance(event, Pitch))
        del newest.hz[steps * STEP_FRAMES - ROW_LAG - round(newest.start / FRAME_S) :]

    def _speaker_is_done(self) -> bool:
        newest = self._transcript.newest
        if newest is None or newest.number + 1 < len(self.prompt):
            return False
        certain = self.prompt and self._transcript.settled == len(self.prompt)
        wait = _END_AFTER_SLOTS if certain else _PATIENT_END_AFTER_SLOTS
        return self._boundaries.quiet_slots >= wait

    def _tell(self) -> None:
        """Turn the transcript's reports, now answered, into events."""
        for report in self._transcript.reports:
            event, evidence = describe(report, self._settings.attempt, self.seconds)
            if self._settings.free:
                # With no words to listen for, a sound without pitch is a knock or a rustle.
                if evidence and not evidence.has_pitch:
                    continue
                event.index = len(self._finals)
            elif self.prompt:
                voice = report.heard.voice if report.heard else None
                grade(event, evidence, self.prompt, voice, self._settings.strictness)
            self._events.append(event)
            if event.final and (event.tone or not self._settings.free):
                self._finals.append(event)
        self._transcript.reports.clear()
        self._transcript.windows.clear()

    def _take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events


def _answer(sessions: Sequence[Session]) -> None:
    if telling := [session for session in sessions if session._transcript.reports]:
        if windows := [window for session in telling for window in session._transcript.windows]:
            telling[0]._models.classifier.answer(windows)
        for session in telling:
            session._tell()


def _work(sessions: Sequence[Session]) -> None:
    """Work through all queued audio. Sessions with equally many steps share an encoder call."""
    while sessions := [one for one in sessions if one._frontend.has_work and not one.ended]:
        batches: dict[int, list[tuple[Session, Array]]] = {}
        for session in sessions:
            if (inputs := session._analyse()) is not None:
                batches.setdefault(len(inputs), []).append((session, inputs))
        for batch in batches.values():
            answers = sessions[0]._models.encoder.run(
                [inputs for _, inputs in batch], [session._state for session, _ in batch]
            )
            for (session, _), answer in zip(batch, answers, strict=True):
                session._hear(*answer)
        if batches:
            _answer(sessions)


def step(sessions: Sequence[Session]) -> list[list[Event]]:
    """Work through what the sessions of one engine have queued, and return each one's events."""
    _work(sessions)
    return [session._take_events() for session in sessions]
