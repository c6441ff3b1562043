"""Samples as callers hand them to the engine, and as they are handed back."""

import io
import wave
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from sisheng.arrays import Array
from sisheng.errors import AudioError

MIN_RATE_HZ = 8000
MAX_RATE_HZ = 192000
_INT16_SCALE = np.float32(1 / 32768)


def checked_rate(sample_rate: float) -> int:
    if not (isinstance(sample_rate, Real) and MIN_RATE_HZ <= sample_rate <= MAX_RATE_HZ):
        raise AudioError(
            f"The sample rate must be from {MIN_RATE_HZ} to {MAX_RATE_HZ} Hz, not {sample_rate!r}."
        )
    return round(sample_rate)


def as_float32(samples: ArrayLike) -> Array:
    """A float32 copy of mono float or int16 samples, so the caller may reuse its buffer."""
    array = np.asarray(samples)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise AudioError(f"Samples must be a mono array of one dimension, not shape {array.shape}.")
    if array.dtype == np.int16:
        return array * _INT16_SCALE
    if array.dtype.kind != "f":
        raise AudioError(f"Samples must be float32 or int16, not {array.dtype}.")
    array = array.astype(np.float32)
    # One NaN would stay in the filters' and the encoder's state for good. vdot warns of nothing.
    if not np.vdot(array, array) < 1e24:
        raise AudioError("The samples hold NaN, infinity or values far outside -1 to 1.")
    return array


def as_pcm(samples: Array) -> bytes:
    """Mono float or int16 samples as they travel: 16 bits, little-endian."""
    return np.clip(np.rint(as_float32(samples) * 32768), -32768, 32767).astype("<i2").tobytes()


def wav_bytes(samples: Array, rate_hz: int) -> bytes:
    """Mono samples as a whole 16-bit WAV file."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate_hz, 0, "NONE", ""))
        writer.writeframes(as_pcm(samples))
    return file.getvalue()
