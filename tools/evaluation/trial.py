"""Streaming a labelled recording through a fresh session, as a live client would."""

from dataclasses import dataclass, field

import numpy as np

from sisheng import Engine
from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.events import Event, Pitch, PromptSyllable, Result, Syllable, Voice
from tools.manifest import Clip

CHUNK_S = 0.02
APPENDED_S = 0.5


@dataclass
class Trial:
    """What a session said, by syllable number, and how much audio it had been fed by then."""

    first: dict[int, Syllable] = field(default_factory=dict)
    first_at_s: dict[int, float] = field(default_factory=dict)
    result: Result = field(init=False)
    pitch_lag_s: float = 0.0

    @property
    def final(self) -> list[Syllable]:
        return self.result.syllables

    @property
    def voice(self) -> Voice | None:
        return self.result.voice

    def note(self, events: list[Event], fed_s: float) -> None:
        for event in events:
            if isinstance(event, Syllable) and event.index not in self.first:
                self.first[event.index], self.first_at_s[event.index] = event, fed_s
            elif isinstance(event, Pitch):
                newest_s = event.start + event.step * (len(event.hz) - 1)
                self.pitch_lag_s = max(self.pitch_lag_s, fed_s - newest_s)


def prompt_of(bases: list[str], tones: list[int]) -> list[PromptSyllable]:
    """A prompt that accepts just these tones: the labels are spoken tones, so no sandhi applies."""
    return [
        PromptSyllable(text=base, pinyin=base, citation=tone, accepted=[tone], spoken=tone, word=n)
        for n, (base, tone) in enumerate(zip(bases, tones, strict=True))
    ]


def true_prompt(clip: Clip) -> list[PromptSyllable]:
    return prompt_of(clip.bases, clip.tones)


@dataclass
class Examiner:
    engine: Engine
    strictness: float = 0.5

    def stream(
        self,
        samples: Array,
        prompt: str | list[PromptSyllable] | None,
        rate_hz: int = RATE_HZ,
        chunk_s: float = 4.0,
        voice: Voice | None = None,
    ) -> Trial:
        """Chunks never change what is said, so only delays need the slower `CHUNK_S`."""
        samples = np.pad(samples, (0, round(APPENDED_S * rate_hz)))
        session = self.engine.session(rate_hz, prompt, voice, strictness=self.strictness)
        trial, chunk = Trial(), round(chunk_s * rate_hz)
        for start in range(0, len(samples), chunk):
            trial.note(session.feed(samples[start : start + chunk]), session.seconds)
        trial.note(session.flush(), session.seconds)
        trial.result = session.result()
        return trial
