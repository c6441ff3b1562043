"""The slow work, done in the sidecar process. Answers leave it encoded, ready to send.

Each job imports what it needs, so that a word list does not wait for Praat to load.
"""

import io
import wave
from dataclasses import dataclass

import msgspec
import numpy as np

from sisheng.arrays import Array
from sisheng.errors import PromptError
from sisheng.events import PromptSyllable, Result, Syllable, Voice
from sisheng.mandarin import describe, parse_prompt
from sisheng.protocol import (
    CorrectionAnswer,
    CorrectRequest,
    MelodyAnswer,
    MelodyRequest,
    ReadingAnswer,
    ReadRequest,
    as_pcm,
)

MAX_MELODY_SYLLABLES = 200


@dataclass
class Recording:
    """A finished attempt with its 16-bit audio."""

    pcm: bytearray
    rate_hz: int
    result: Result
    prompt: list[PromptSyllable]


def words(level: int) -> bytes:
    from sisheng.mandarin.words import hsk_words

    return msgspec.json.encode(hsk_words(level))


def reading(request: ReadRequest, attempt: int) -> bytes:
    syllables = describe(request.prompt, request.region)
    return msgspec.json.encode(ReadingAnswer(attempt=attempt, id=request.id, syllables=syllables))


def melody(request: MelodyRequest, attempt: int, voice: Voice | None) -> bytes:
    from sisheng.feedback.melody import melody

    prompt = parse_prompt(request.prompt, request.region)
    if len(prompt) > MAX_MELODY_SYLLABLES:
        raise PromptError(f"A melody may have {MAX_MELODY_SYLLABLES} syllables at most.")
    hum = melody(prompt, request.voice or voice, request.speed)
    wav = _wav(hum.samples, hum.sample_rate)
    return msgspec.json.encode(
        MelodyAnswer(
            attempt=attempt, id=request.id, wav=wav, spans=hum.spans, step=hum.step, hz=hum.hz
        )
    )


def correction(request: CorrectRequest, attempt: int, said: Recording) -> bytes:
    from sisheng.feedback.correction import correct

    samples = np.frombuffer(said.pcm, "<i2")
    fixed = correct(
        samples, said.rate_hz, said.result, said.prompt, tones=request.tones, speed=request.speed
    )
    answer = CorrectionAnswer(
        attempt=attempt,
        id=request.id,
        wav=_wav(fixed.samples, fixed.sample_rate),
        spans=fixed.spans,
        changed=fixed.changed,
        step=fixed.step,
        hz=fixed.hz,
    )
    return msgspec.json.encode(answer)


def warm_up() -> None:
    """Load what a melody and a correction need, while the learner is still speaking."""
    from sisheng.feedback.correction import correct
    from sisheng.feedback.melody import melody

    prompt = parse_prompt("妈")
    hum = melody(prompt, None)
    start, end = hum.spans[0]
    heard = Syllable(
        index=0, start=start, end=end, tone=1, probabilities=[], target=None, final=True
    )
    correct(hum.samples, hum.sample_rate, Result(syllables=[heard], voice=None), prompt, tones=[2])


def _wav(samples: Array, rate_hz: int) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate_hz, 0, "NONE", ""))
        writer.writeframes(as_pcm(samples))
    return file.getvalue()
