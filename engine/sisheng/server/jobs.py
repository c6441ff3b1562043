"""The slow work, done in a helper process. Answers leave it encoded, ready to send.

Each job imports what it needs, so that a word list does not wait for Praat to load.
"""

from typing import Any

import msgspec

from sisheng.arrays import Array
from sisheng.audio.samples import wav_bytes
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
)

MAX_MELODY_SYLLABLES = 200
Said = tuple[Array, int, Result, list[PromptSyllable]]  # samples and their rate come first


def words(level: int) -> bytes:
    from sisheng.mandarin.words import hsk_words

    return msgspec.json.encode(hsk_words(level))


def reading(request: ReadRequest, attempt: int) -> bytes:
    syllables = describe(request.prompt, request.region)
    return msgspec.json.encode(ReadingAnswer(attempt=attempt, id=request.id, syllables=syllables))


def hum(request: MelodyRequest, attempt: int, voice: Voice | None) -> bytes:
    from sisheng.feedback.melody import melody

    prompt = parse_prompt(request.prompt, request.region)
    if len(prompt) > MAX_MELODY_SYLLABLES:
        raise PromptError(f"A melody may have {MAX_MELODY_SYLLABLES} syllables at most.")
    made = melody(prompt, request.voice or voice, request.speed)
    return msgspec.json.encode(MelodyAnswer(attempt=attempt, id=request.id, **_fields(made)))


def correction(request: CorrectRequest, attempt: int, said: Said) -> bytes:
    from sisheng.feedback.correction import correct

    made = correct(*said, tones=request.tones, speed=request.speed)
    fields = {"changed": made.changed, **_fields(made)}
    return msgspec.json.encode(CorrectionAnswer(attempt=attempt, id=request.id, **fields))


def load_sound() -> None:
    """Load what a melody and a correction need, while the learner is still speaking."""
    from sisheng.feedback.correction import correct
    from sisheng.feedback.melody import melody

    prompt = parse_prompt("妈")
    made = melody(prompt, None)
    start, end = made.spans[0]
    heard = Syllable(
        index=0, start=start, end=end, tone=1, probabilities=[], target=None, final=True
    )
    said = Result(syllables=[heard], voice=None)
    correct(made.samples, made.sample_rate, said, prompt, tones=[2])


def _fields(sound: Any) -> dict[str, Any]:
    wav = wav_bytes(sound.samples, sound.sample_rate)
    return {"wav": wav, "spans": sound.spans, "step": sound.step, "hz": sound.hz}
