"""A recording as the voice's network should make it: an envelope, voicing and pitch a frame."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft
from scipy.ndimage import gaussian_filter1d

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S, FRAME_SAMPLES, RATE_HZ
from sisheng.feedback.synthesis.vocoder import POINTS_HZ
from sisheng.units import ANY_SYLLABLE, units_of
from tools.training.prepare import Speech

_SIZE = 1024
_UNVOICED_HZ = 260  # stands in for the pitch, and gives a window short enough for a burst
_MARGIN_S = 0.08
_FLOOR = 3e-6  # in power, where vowels have 1


class Analysed(NamedTuple):
    envelopes: Array
    voiced: Array
    pitch_st: Array  # bridged where there is none
    units: list[tuple[int, ...]]
    light: list[bool]
    spans: Array


def envelopes_of(samples: Array, f0_hz: Array) -> Array:
    """Windows of three periods, averaged over one harmonic's width, show no pulse or harmonic."""
    padded = np.pad(samples, (_SIZE // 2, _SIZE))
    frames = sliding_window_view(padded, _SIZE)[::FRAME_SAMPLES][: len(f0_hz)]
    hz = f0_hz[:, None].astype(np.float32)
    periods = np.arange(-_SIZE // 2, _SIZE // 2, dtype=np.float32) * hz / RATE_HZ
    windows = np.cos(np.pi * np.clip(periods / 3, -0.5, 0.5)) ** 2
    power = np.abs(fft.rfft(frames * windows)) ** 2 / (windows**2).sum(axis=1, keepdims=True)
    summed = np.cumsum(power, axis=1, dtype=np.float64)
    # Nothing is known below the first harmonic, so the envelope is held level there.
    middle = np.clip(POINTS_HZ, hz, RATE_HZ / 2 - hz) * _SIZE / RATE_HZ - 0.5
    width = hz * _SIZE / RATE_HZ

    def below(place: Array) -> Array:
        low, high = (np.take_along_axis(summed, place.astype(int) + n, 1) for n in (0, 1))
        return low + (high - low) * (place % 1)

    return np.log((below(middle + width / 2) - below(middle - width / 2)) / width + _FLOOR) / 2


def analysed(speech: Speech) -> Analysed | None:
    """None for a clip with no pitch, or with a sound that the voice does not make."""
    units = [units_of(base) for base in speech.bases]
    known = np.flatnonzero(speech.f0_hz > 0)
    if ANY_SYLLABLE in units or len(known) < 5:
        return None
    frames = np.arange(len(speech.f0_hz))
    pitch_st = np.interp(frames, known, 12 * np.log2(speech.f0_hz[known]))
    _, rime, end = speech.spans.T[..., None] / FRAME_S
    in_final = ((frames >= rime + 2) & (frames < end)).any(axis=0)
    voiced = (speech.f0_hz > 0) | in_final  # creak too, which the voice says with a clear pitch
    samples = speech.samples.astype(np.float32)
    samples /= samples[np.repeat(in_final, FRAME_SAMPLES)[: len(samples)]].std()
    envelopes = envelopes_of(samples, np.where(voiced, 2 ** (pitch_st / 12), _UNVOICED_HZ))
    first = max(round((speech.spans[0, 0] - _MARGIN_S) / FRAME_S), 0)
    kept = slice(first, round((speech.spans[-1, 2] + _MARGIN_S) / FRAME_S))
    return Analysed(
        envelopes[kept].astype(np.float16),
        voiced[kept],
        gaussian_filter1d(pitch_st, 1.5)[kept],
        [each[:2] for each in units],
        (speech.tones == 5).tolist(),
        speech.spans - first * FRAME_S,
    )
