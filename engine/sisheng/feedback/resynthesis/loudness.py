"""The loudness of 16 kHz audio, frame i centred at `i * FRAME_S`."""

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_SAMPLES, RATE_HZ

# An unvoiced frame this far below its syllable's loudest is a pause or a consonant, not creak.
CREAK_SHARE = 10 ** (-22 / 20)
OFFSET_S = 0.025


def centred(samples: Array, rate_hz: int) -> Array:
    """Without a drifting offset, such as a microphone's or the sum of pulses of one sign."""
    half = round(OFFSET_S * rate_hz / 2)
    offset = samples
    for _ in range(2):
        total = np.cumsum(np.pad(offset, half), dtype=float)
        offset = (total[2 * half :] - total[: -2 * half]) / (2 * half)
    centred: Array = samples - offset
    return centred


def loudness(narrow: Array) -> Array:
    """Each frame's RMS over about 30 ms, which spans even a low voice's pulses."""
    frames = len(narrow) // FRAME_SAMPLES + 1
    padded = np.pad(centred(narrow, RATE_HZ), (FRAME_SAMPLES // 2, FRAME_SAMPLES))
    power = np.mean(padded[: frames * FRAME_SAMPLES].reshape(frames, -1) ** 2, axis=1)
    return np.sqrt(np.convolve(power, (0.1, 0.25, 0.3, 0.25, 0.1))[2:-2])


def vowel_loudness(narrow: Array) -> Array:
    """The same below about 1.5 kHz, where creak is strong and fricatives are weak."""
    return loudness(np.convolve(narrow, np.hanning(13) / 6)[6:-6])
