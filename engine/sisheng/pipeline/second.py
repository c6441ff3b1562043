"""The second hearing: a larger model, which hears a whole stretch of speech once it is over."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import STEP_SAMPLES
from sisheng.events import Voice
from sisheng.pipeline.alignment import PAUSE_SLOTS, Span
from sisheng.pipeline.frontend import SLICE_STEPS
from sisheng.pipeline.history import MEMORY_STEPS, History, store
from sisheng.pipeline.settling import Found
from sisheng.pipeline.stretch import stretch_of
from sisheng.pipeline.takes import Take
from sisheng.pipeline.tones import Opinion
from sisheng.pitch.voice import new_range
from sisheng.runtime import open_model

LONGEST_SLOTS = 250
CONTEXT_SLOTS = 50
"""Syllables that began this shortly before a stretch are heard again with it."""
MARGIN_STEPS = 2
# How much the live model counts, and the second's two opinions: from everything, and from the
# pitch alone. A hurried final needs its context. A long one has room for its tone, and there a
# familiar word must not overrule the pitch.
HURRIED_SLOTS, HURRIED_WEIGHTS = 7, np.array([0.4, 0.58, 0.0])
LONG_SLOTS, LONG_WEIGHTS = 12, np.array([0.6, 0.0, 0.6])
STRAY_WEIGHTS = np.array([0.34, 0.33, 0.33])


class Settled(NamedTuple):
    """A take that counts, and what the live hearing found, if it is new and was heard."""

    take: Take
    found: Found | None
    opinion: Opinion | None


class Passage(NamedTuple):
    """Settled syllables, and copies of all that is needed to hear them again on any thread.

    `slots` has a row for each syllable of context, and then for each one that was found. It is
    empty if none was, or if their sound is no longer remembered.
    """

    settled: list[Settled]
    samples: Array
    rows: Array
    slots: Array
    voice: Voice | None


class Hearing(NamedTuple):
    """What both hearings make of a syllable."""

    probabilities: list[float]  # of tones 1 to 5
    stray: float  # how likely it is to be no tone at all


class Gatherer:
    """Collects settled syllables until a pause, and keeps the sound that they may need."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._sound = np.zeros(((SLICE_STEPS + MEMORY_STEPS + 1) * STEP_SAMPLES, 1), np.float32)
        self._sample_count = 0
        self._settled: list[Settled] = []
        self._spans: list[Span] = []  # of those, after any from before them

    def remember(self, samples: Array) -> None:
        store(self._sound, self._sample_count, samples.reshape(-1, 1))
        self._sample_count += len(samples)

    def add(self, one: Settled, steps: int) -> list[Passage]:
        """The passages that this settled syllable ends."""
        found, passages = one.found, []
        if found and (own := self._own_spans()):
            apart = found.span.start - own[-1].end >= PAUSE_SLOTS
            if apart or found.span.end - own[0].start > LONGEST_SLOTS:
                passages += self.close(steps)
        self._settled.append(one)
        self._spans += [found.span] if found else []
        if (found.window.paused and found.place == -1) if found else not self._own_spans():
            passages += self.close(steps)
        return passages

    def close(self, steps: int) -> list[Passage]:
        """What has been gathered, as it could be known after `steps` steps."""
        own, settled, self._settled = self._own_spans(), self._settled, []
        self._spans = [s for s in self._spans if not own or s.start >= own[0].start - CONTEXT_SLOTS]
        first = max(self._spans[0].start // 2 - MARGIN_STEPS, 0) if own else 0
        last = min((own[-1].end + 1) // 2 + MARGIN_STEPS, steps - 1) if own else 0
        if first >= last or first < steps - MEMORY_STEPS:
            nothing = np.empty(0)
            return [Passage(settled, nothing, nothing, nothing, None)] if settled else []
        samples = self._sound.take(
            np.arange(first * STEP_SAMPLES, last * STEP_SAMPLES), mode="wrap"
        )
        slots = np.array([span[1:4] for span in self._spans]) - 2 * first
        voice = [one.opinion.voice for one in settled if one.opinion][-1]
        return [Passage(settled, samples, self._history.rows(first, last + 1), slots, voice)]

    def _own_spans(self) -> list[Span]:
        return [one.found.span for one in self._settled if one.found]


class SecondModel:
    def __init__(self, path: Path) -> None:
        self._model = open_model(path, large=True)

    def hear(self, passage: Passage) -> list[Hearing]:
        """One for each syllable that was found."""
        live = [
            [*one.opinion.probabilities[one.found.place], one.opinion.strays[one.found.place]]
            for one in passage.settled
            if one.found and one.opinion
        ]
        stretch = stretch_of(passage.samples, passage.rows, passage.slots, new_range(passage.voice))
        (shapes,) = self._model.run(["shapes"], stretch._asdict())
        # Each of three opinions as logs of the five tones' shares, and log odds of no tone.
        first = np.add(live, 1e-4)
        first[:, -1] /= 1 + 2e-4 - first[:, -1]
        second = shapes[-len(live) :]
        second = second - np.logaddexp.reduce(second[..., :-1], axis=2, keepdims=True)
        opinions = np.concatenate([np.log(first)[:, None], second], axis=1)
        _, rime, end = passage.slots[-len(live) :].T
        long = np.interp(end - rime, [HURRIED_SLOTS, LONG_SLOTS], [0, 1])[:, None]
        weights = (1 - long) * HURRIED_WEIGHTS + long * LONG_WEIGHTS
        odds = np.exp((weights[..., None] * opinions[..., :-1]).sum(axis=1))
        probabilities = (odds / odds.sum(axis=1, keepdims=True)).round(5)
        strays = 1 / (1 + np.exp(-opinions[..., -1] @ STRAY_WEIGHTS))
        return list(map(Hearing, probabilities.tolist(), strays.tolist(), strict=True))
