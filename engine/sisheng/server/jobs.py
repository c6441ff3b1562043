"""The slow work, done in a helper process. Answers leave it encoded, ready to send.

Each job imports what it needs, so that a word list does not wait for Praat to load.
"""

from typing import Any

import msgspec

from sisheng.arrays import Array
from sisheng.audio.samples import wav_bytes
from sisheng.errors import InputError, PromptError
from sisheng.events import PromptSyllable, Result, Syllable, Voice
from sisheng.mandarin import describe, parse_prompt
from sisheng.protocol import (
    CorrectionAnswer,
    CorrectRequest,
    MelodyAnswer,
    MelodyRequest,
    ReadingAnswer,
    ReadRequest,
    SayOptions,
    SayRequest,
    SpeechAnswer,
)

MAX_SPOKEN_SYLLABLES = 200
Said = tuple[Array, int, Result, list[PromptSyllable]]  # samples and their rate come first


def words(level: int) -> bytes:
    from sisheng.mandarin.words import hsk_words

    return msgspec.json.encode(hsk_words(level))


def reading(request: ReadRequest, attempt: int) -> bytes:
    syllables = describe(request.prompt, request.region)
    return msgspec.json.encode(ReadingAnswer(attempt=attempt, id=request.id, syllables=syllables))


def _to_say(request: MelodyRequest | SayRequest) -> list[PromptSyllable]:
    prompt = parse_prompt(request.prompt, request.region)
    if len(prompt) > MAX_SPOKEN_SYLLABLES:
        raise PromptError(f"The server says or hums {MAX_SPOKEN_SYLLABLES} syllables at most.")
    return prompt


def _spoken(request: SayRequest) -> dict[str, Any]:
    from sisheng.feedback.synthesis.speech import speak

    return _fields(speak(_to_say(request), request.voice, request.speed))


def speech(request: SayRequest, attempt: int) -> bytes:
    return msgspec.json.encode(SpeechAnswer(attempt=attempt, id=request.id, **_spoken(request)))


def speech_file(query: dict[str, str]) -> bytes:
    try:
        options = msgspec.convert(query, SayOptions, strict=False)
        voice = msgspec.json.decode(options.voice or "null", type=Voice | None)
    except msgspec.DecodeError as error:
        raise InputError(f"The options are not valid: {str(error)[:160]}.") from error
    request = SayRequest(
        prompt=options.prompt, region=options.region, voice=voice, speed=options.speed
    )
    wav: bytes = _spoken(request)["wav"]
    return wav


def hum(request: MelodyRequest, attempt: int, voice: Voice | None) -> bytes:
    from sisheng.feedback.melody import melody

    made = melody(_to_say(request), request.voice or voice, request.speed)
    return msgspec.json.encode(MelodyAnswer(attempt=attempt, id=request.id, **_fields(made)))


def correction(request: CorrectRequest, attempt: int, said: Said) -> bytes:
    from sisheng.feedback.correction import correct

    made = correct(*said, tones=request.tones, speed=request.speed)
    fields = {"changed": made.changed, **_fields(made)}
    return msgspec.json.encode(CorrectionAnswer(attempt=attempt, id=request.id, **fields))


def load_sound() -> None:
    """Load what the voice and a correction need, while the learner is still speaking."""
    from sisheng.feedback.correction import correct
    from sisheng.feedback.synthesis.speech import speak

    prompt = parse_prompt("妈")
    made = speak(prompt, None)
    start, end = made.spans[0]
    heard = Syllable(
        index=0, start=start, end=end, tone=1, probabilities=[], target=None, final=True
    )
    said = Result(syllables=[heard], voice=None)
    correct(made.samples, made.sample_rate, said, prompt, tones=[2])


def _fields(sound: Any) -> dict[str, Any]:
    wav = wav_bytes(sound.samples, sound.sample_rate)
    return {"wav": wav, "spans": sound.spans, "step": sound.step, "hz": sound.hz}
