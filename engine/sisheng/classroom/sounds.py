"""What the pages play and draw for one recording. Sounds are MP3, which every browser decodes."""

import base64
import io
from typing import BinaryIO

import av
import numpy as np
from msgspec import Struct

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.audio.files import stream_audio
from sisheng.audio.resample import Resampler
from sisheng.classroom.sketches import Sketch, sketches
from sisheng.events import PromptSyllable
from sisheng.feedback.correction import correct
from sisheng.feedback.score import was_read
from sisheng.feedback.synthesis.speech import speak
from sisheng.transcript import Transcript

_BITS_A_SECOND = "32000"


class Media(Struct):
    """Sounds in base64. There is no corrected one where nothing was to be put right."""

    said: str
    corrected: str
    model: str
    sketches: list[Sketch]


def media_of(file: BinaryIO, attempt: Transcript, model: str) -> Media:
    blocks, rate_hz = stream_audio(file)
    resampler = Resampler(rate_hz)
    samples = np.concatenate([*map(resampler.feed, blocks), resampler.flush()])
    corrected = ""
    if was_read(attempt.result) and attempt.count("correct") < len(attempt.prompt):
        mended = correct(samples, RATE_HZ, attempt.result, attempt.prompt)
        corrected = _mp3(mended.samples) if any(mended.changed) else ""
    return Media(_mp3(samples), corrected, model, sketches(attempt))


def model_of(prompt: list[PromptSyllable]) -> str:
    return _mp3(speak(prompt, None).samples)


def _mp3(samples: Array) -> str:
    file = io.BytesIO()
    with av.open(file, "w", format="mp3") as container:
        options = {"b": _BITS_A_SECOND, "compression_level": "7"}  # 7 is LAME's fast setting
        stream = container.add_stream("libmp3lame", RATE_HZ, options, layout="mono")
        assert isinstance(stream, av.AudioStream)
        frame = av.AudioFrame.from_ndarray(samples.clip(-1, 1)[None], "fltp", "mono")
        frame.sample_rate, frame.pts = RATE_HZ, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return base64.b64encode(file.getvalue()).decode()
