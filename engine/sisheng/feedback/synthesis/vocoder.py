"""From spectral envelopes and pitch to samples: pulses and noise through minimum-phase filters."""

import numpy as np
from scipy import fft

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_SAMPLES, RATE_HZ

POINTS = 80
POINTS_HZ = 700 * np.expm1(np.linspace(0, np.log1p(RATE_HZ / 2 / 700), POINTS))
"""An envelope is the natural logarithm of the amplitude at these frequencies."""

_SIZE = 4 * FRAME_SAMPLES
_BINS_HZ = np.fft.rfftfreq(_SIZE, 1 / RATE_HZ)
_HANN = np.hanning(2 * FRAME_SAMPLES + 1)[:-1].astype(np.float32)
_TOP_HZ = 7800
# The share of a vowel's power that is breath. With none, the upper harmonics buzz.
_BREATH = np.interp(_BINS_HZ, [0, 2000, 3500, 5000, 8000], [3e-4, 3e-3, 0.04, 0.3, 0.8]).astype("f")
# A network that is unsure of a formant's place flattens it. This restores the peaks.
_SHARPENING = 0.2


def _to_filter(formants: float) -> Array:
    """The matrix from an envelope to the logarithm of its filter, formants moved by a ratio."""
    spread = np.array([np.interp(_BINS_HZ / formants, POINTS_HZ, row) for row in np.eye(POINTS)])
    cepstra = fft.irfft(spread)[:, : _SIZE // 2]
    cepstra[:, 1:] *= 2 + 2 * _SHARPENING * np.clip((np.arange(1, _SIZE // 2) - 2) / 4, 0, 1)
    return fft.rfft(cepstra, _SIZE).astype(np.complex64)


def _pulses(f0_hz: Array) -> Array:
    """Equal harmonics up to _TOP_HZ, as loud as noise of unit variance."""
    count = len(f0_hz) * FRAME_SAMPLES
    hz = np.interp(np.arange(count) / FRAME_SAMPLES, np.arange(len(f0_hz)), f0_hz)
    turns = np.cumsum(hz) / RATE_HZ
    half_phase = (np.pi * (turns - turns.round())).astype(np.float32)
    half_phase[half_phase == 0] = 1e-9
    hz = hz.astype(np.float32)
    summed = np.sin((2 * np.floor(_TOP_HZ / hz) + 1) * half_phase) / np.sin(half_phase) - 1
    return summed * np.sqrt(hz / RATE_HZ)


def _spectra(source: Array) -> Array:
    blocks = np.pad(source, (FRAME_SAMPLES, 0)).reshape(-1, FRAME_SAMPLES)
    return fft.rfft(np.hstack([blocks[:-1], blocks[1:]]) * _HANN, _SIZE)


def vocode(envelopes: Array, voicing: Array, f0_hz: Array, formants: float = 1.0) -> Array:
    """Samples for (frames, POINTS) `envelopes`. `voicing` runs from 0 to 1; `f0_hz` has no gaps."""
    frames = len(f0_hz)
    noise = np.random.default_rng(0).standard_normal(frames * FRAME_SAMPLES, np.float32)
    periodic = voicing[:, None].astype(np.float32) * (1 - _BREATH)
    source = np.sqrt(periodic) * _spectra(_pulses(f0_hz)) + np.sqrt(1 - periodic) * _spectra(noise)
    waves = fft.irfft(source * np.exp(envelopes.astype(np.float32) @ _to_filter(formants)))
    blocks = np.zeros((frames + 3, FRAME_SAMPLES), np.float32)
    for n, part in enumerate(np.hsplit(waves, 4)):
        blocks[n : n + frames] += part
    return blocks[1 : frames + 1].ravel()
