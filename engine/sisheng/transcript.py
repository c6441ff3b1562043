"""A finished attempt, with all that a table, a plot or a report shows of it."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.files import Source, name_of, stream_audio
from sisheng.errors import AudioError
from sisheng.events import Event, Pitch, PromptSyllable, Result, Syllable

if TYPE_CHECKING:
    from sisheng.engine import Engine


@dataclass
class Transcript:
    prompt: list[PromptSyllable]  # empty for free speech
    result: Result
    f0_hz: Array  # frame i is centred at i * FRAME_S; NaN where unvoiced

    @classmethod
    def from_events(cls, events: Iterable[Event], prompt: list[PromptSyllable]) -> Transcript:
        f0_hz = array("f")
        for event in events:
            if isinstance(event, Pitch):
                f0_hz.extend(hz or np.nan for hz in event.hz)
            elif isinstance(event, Result):
                result = event
        return cls(prompt, result, np.array(f0_hz))

    def pairs(self) -> Iterator[tuple[Syllable, PromptSyllable | None]]:
        """Each syllable as heard and as prompted."""
        for heard in self.result.syllables:
            yield heard, self.prompt[heard.index] if self.prompt else None

    def in_time(self) -> list[tuple[float, float, Syllable, PromptSyllable | None]]:
        """The start and end of each pair that was heard, in the order in which they were said."""
        said = [
            (heard.start, heard.end, heard, expected)
            for heard, expected in self.pairs()
            if heard.start is not None and heard.end is not None
        ]
        return sorted(said, key=lambda one: one[0])

    def count(self, verdict: str) -> int:
        return sum(heard.verdict == verdict for heard in self.result.syllables)


def hear_file(
    engine: Engine,
    source: Source,
    prompt: list[PromptSyllable],
    spans: list[tuple[float, float]] | None = None,
    **settings: Any,
) -> Transcript:
    """Stream a recording through a fresh session. `spans` are the user's own syllable times."""
    blocks, sample_rate = stream_audio(source)

    def events() -> Iterator[Event]:
        session = engine.session(sample_rate, prompt, **settings)
        for block in blocks:
            yield from session.feed(block)
        yield from session.finish()

    try:
        if spans:
            marked = engine.syllables_at(blocks, sample_rate, spans, prompt, **settings)
            return Transcript.from_events(marked, prompt)
        return Transcript.from_events(events(), prompt)
    except AudioError as error:
        if str(error).startswith(name_of(source)):
            raise
        raise AudioError(f"{name_of(source)}: {error}") from error
