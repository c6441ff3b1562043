"""The entry point: models loaded once, and sessions made from them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from sisheng.audio.clock import RATE_HZ
from sisheng.audio.samples import checked_rate
from sisheng.compiling import engine_mark
from sisheng.errors import InputError
from sisheng.events import Event, PromptSyllable, Region, Result, Voice
from sisheng.intonation.phrasing import warm_up
from sisheng.mandarin import parse_prompt
from sisheng.paths import data_folder
from sisheng.pipeline.alignment import Aligner, Span
from sisheng.pipeline.history import History
from sisheng.pipeline.models import Models
from sisheng.pipeline.second import Gatherer
from sisheng.pipeline.session import Session
from sisheng.pipeline.telling import Task
from sisheng.pitch.voice import checked_voice, new_range

if TYPE_CHECKING:
    from sisheng.audio.files import Source
    from sisheng.feedback.synthesis.speech import Speech

Prompt = str | Sequence[PromptSyllable] | None


class Engine:
    """Loads the shipped models, or those in the folder `models`. It keeps nothing of any speaker.

    A larger model settles the verdicts at each pause, unless `second_hearing` is off.
    Threads may share an engine, but only one at a time may drive a session.
    """

    def __init__(
        self, models: str | PathLike[str] | None = None, *, second_hearing: bool = True
    ) -> None:
        self.models = Path(models) if models is not None else data_folder("exported_models")
        self._models = Models(self.models, second_hearing)
        self._warm_up()

    def session(
        self,
        sample_rate: int = RATE_HZ,
        prompt: Prompt = None,
        voice: Voice | Mapping[str, Any] | None = None,
        *,
        auto_end: bool = False,
        strictness: float = 0.5,
        region: Region = "mainland",
        attempt: int = 1,
        spans: Sequence[tuple[float, float]] | None = None,
    ) -> Session:
        """Begin an attempt.

        `prompt` is hanzi, pinyin or zhuyin; without one, syllables get a tone and no verdict.
        `voice` comes from the same speaker's last session. `auto_end` finishes the attempt after
        its last syllable and a silence. `strictness` runs from 0 (lenient) to 1. `spans` are
        syllables' (start, end) seconds, to use in place of the engine's own boundaries.
        """
        if not 0 <= strictness <= 1:
            raise InputError(f"Strictness must be from 0 to 1, not {strictness}.")
        syllables = parse_prompt(prompt, region) if isinstance(prompt, str) else list(prompt or ())
        if spans is not None and syllables and len(spans) != len(syllables):
            raise InputError(
                f"There are {len(spans)} marked syllables, but the prompt has {len(syllables)}."
            )
        task = Task(attempt, syllables, spans, strictness, region, auto_end, checked_voice(voice))
        return Session(self._models, task, checked_rate(sample_rate))

    def check(
        self,
        audio: "Source | ArrayLike | Iterator[ArrayLike]",
        prompt: Prompt = None,
        *,
        sample_rate: int | None = None,
        **settings: Any,
    ) -> Result:
        """The result of a whole recording: a path, a binary file or its bytes, or else samples
        with their `sample_rate`, whole or in blocks. `settings` are those of `session`."""
        blocks: Iterable[Any]
        if isinstance(audio, str | PathLike | bytes) or hasattr(audio, "read"):
            from sisheng.audio.files import stream_audio  # Late: samples need no decoder.

            blocks, sample_rate = stream_audio(cast("Source", audio))
        elif sample_rate is None:
            raise InputError("Samples need their sample_rate, as in sample_rate=16000.")
        else:
            blocks = audio if isinstance(audio, Iterator) else [audio]
        session = self.session(sample_rate, prompt, **settings)
        for block in blocks:
            session.feed(block)
        session.flush()
        return session.result()

    def say(
        self,
        prompt: str | Sequence[PromptSyllable],
        speed: float = 1.0,
        voice: Voice | Mapping[str, Any] | None = None,
        *,
        region: Region = "mainland",
    ) -> "Speech":
        """The prompt in a synthetic voice. A `speed` below 1 is slower, and a `voice` from a
        result gives it that speaker's range."""
        from sisheng.feedback.synthesis.speech import speak  # Late: most hosts only listen.

        syllables = parse_prompt(prompt, region) if isinstance(prompt, str) else list(prompt)
        return speak(syllables, checked_voice(voice), speed)

    def step(self, sessions: Sequence[Session]) -> list[list[Event]]:
        """Work through what the sessions have queued, as one batch; each one's events.

        A fault in one session ends that one alone, and its `flush` raises it.
        """
        return Session.step(sessions)

    def syllables_at(
        self,
        samples: ArrayLike | Iterator[ArrayLike],
        sample_rate: int,
        spans: Sequence[tuple[float, float]],
        prompt: Prompt = None,
        **settings: Any,
    ) -> list[Event]:
        """All events of a recording, whole or in blocks, with syllables at the given seconds."""
        session = self.session(sample_rate, prompt, spans=spans, **settings)
        blocks = samples if isinstance(samples, Iterator) else [samples]
        events = [event for block in blocks for event in session.feed(block)]
        if spans and spans[-1][1] > session.seconds + 0.05:
            raise InputError(
                f"The last marked syllable ends at {spans[-1][1]:.2f} s, "
                f"but the recording is {session.seconds:.2f} s long."
            )
        return events + session.finish()

    def _warm_up(self) -> None:
        """Load every compiled routine now, so that the first attempt is as quick as the tenth."""
        silence = np.zeros(RATE_HZ // 10, np.float32)
        self.session(spans=[(0.0, 0.1)]).feed(np.tile(silence, 5))
        self.session().finish()
        Aligner([]).settle(Span(0, 0, 1, 3))
        Gatherer(History(new_range(None))).remember(silence)  # whether or not this engine has one
        warm_up()
        engine_mark().touch()
