"""What the pitch network sees in each frame: self-similarity at every period, and level.

The signal is halved to 8 kHz and split into a low band, where the first harmonics stand above
noise, and a bright band, which keeps the period when a microphone has cut the fundamental. Each
band's normalised cross-correlation covers the latest 20 ms.
"""

from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_SAMPLES, RATE_HZ
from sisheng.compiling import kernel

LAG_RATE_HZ = RATE_HZ // 2
MIN_LAG = 12
LAGS = 152  # periods from 667 down to 49 Hz
CUES = 2 * LAGS + 8
LEVEL, PEAK, FLOOR = range(3)
"""Levels, in dB re full scale: of this frame, of recent speech, and of the background."""

_HOP = FRAME_SAMPLES // 2
_PAST = MIN_LAG + LAGS + _HOP
_QUIETEST_PEAK_DB = -75.0
_PEAK_FALL_DB = 0.03
_FLOOR_RISE_DB = 0.05
_HALF_BAND = np.array([-0.0312, 0.0, 0.2812, 0.5, 0.2812, 0.0, -0.0312], np.float32)


class Analysis(NamedTuple):
    """The state that `analyse` carries from frame to frame."""

    wide: Array  # the newest 16 kHz samples
    bands: Array  # (2, time) at 8 kHz
    products: Array  # (2, LAGS): the previous frame's share of the correlation
    filters: Array
    levels: Array


_BANDS_AT = len(_HALF_BAND) + FRAME_SAMPLES
_PRODUCTS_AT = _BANDS_AT + 2 * (_PAST + _HOP)
ANALYSIS_SINGLES = _PRODUCTS_AT + 2 * LAGS


def new_levels() -> Array:
    """The filters' memories, and then the levels."""
    return np.array([0.0, 0.0, 0.0, 0.0, -100.0, _QUIETEST_PEAK_DB, 0.0])


@kernel()
def analysis_in(singles: Array, levels: Array) -> Analysis:
    """Views of ANALYSIS_SINGLES float32 values, at first zero, and of `new_levels()`."""
    bands = singles[_BANDS_AT:_PRODUCTS_AT].reshape(2, -1)
    products = singles[_PRODUCTS_AT:ANALYSIS_SINGLES].reshape(2, LAGS)
    return Analysis(singles[:_BANDS_AT], bands, products, levels[:4], levels[4:])


@kernel(fastmath=True, error_model="numpy")
def _split_bands(samples: Array, state: Analysis) -> float:
    """Append one frame to both bands, and return its mean power."""
    wide, bands, taps = state.wide, state.bands, len(_HALF_BAND)
    for n in range(taps):
        wide[n] = wide[FRAME_SAMPLES + n]
    for n in range(FRAME_SAMPLES):
        wide[taps + n] = samples[n]
    for band in range(2):
        for n in range(_PAST):
            bands[band, n] = bands[band, n + _HOP]
    drift, previous, low, lower = state.filters
    power = 0.0
    for n in range(_HOP):
        halved = 0.0
        for tap in range(taps):
            halved += _HALF_BAND[tap] * wide[2 * n + 2 + tap]
        drift += 0.04 * (halved - drift)  # offset and rumble below 50 Hz
        value = halved - drift
        low += 0.55 * (value - low)
        lower += 0.55 * (low - lower)
        bands[0, _PAST + n] = lower
        bands[1, _PAST + n] = value - 0.9 * previous
        previous = value
        power += value * value
    for n, memory in enumerate((drift, previous, low, lower)):
        state.filters[n] = memory if abs(memory) > 1e-12 else 0.0  # denormals are slow
    return power / _HOP


@kernel(fastmath=True, error_model="numpy")
def _correlate(band: Array, products: Array, scratch: Array, out: Array) -> float:
    """Fill `out` with the correlation at each lag, longest first. Returns the band's power."""
    fresh, energy = scratch[0, :LAGS], scratch[1]
    fresh[:] = 0
    for n in range(0, _HOP, 4):
        a, b, c, d = band[_PAST + n], band[_PAST + n + 1], band[_PAST + n + 2], band[_PAST + n + 3]
        past = band[_HOP + 1 + n :]
        for k in range(LAGS):
            fresh[k] += a * past[k] + b * past[k + 1] + c * past[k + 2] + d * past[k + 3]
    now, then = np.float32(0), 0.0
    for n in range(2 * _HOP):
        now += band[_PAST - _HOP + n] ** 2
        then += band[n] ** 2
    for k in range(LAGS):
        then += band[k + 2 * _HOP] ** 2 - band[k] ** 2
        energy[k] = max(then, 0.0)
    for k in range(LAGS):
        # The share of `now` keeps the ratio within bounds when the past is digital silence.
        scale = np.sqrt(now * (energy[k] + np.float32(1e-3) * now)) + np.float32(1e-10)
        out[k] = (fresh[k] + products[k]) / scale
        products[k] = fresh[k]
    return float(now) / (2 * _HOP)


@kernel(error_model="numpy")
def _decibels(power: float) -> float:
    return 10 * np.log10(power + 1e-10)


@kernel(fastmath=True, error_model="numpy")
def analyse(samples: Array, state: Analysis, scratch: Array, cues: Array) -> None:
    """Take one frame of samples, update `state.levels`, and fill `cues` (CUES,).

    `scratch` is (2, LAGS) float32. Every cue is relative, so loudness does not matter.
    """
    level = _decibels(_split_bands(samples, state))
    low = _decibels(_correlate(state.bands[0], state.products[0], scratch, cues[:LAGS]))
    bright = _decibels(_correlate(state.bands[1], state.products[1], scratch, cues[LAGS:]))
    levels = state.levels
    change = level - levels[LEVEL]
    levels[LEVEL] = level
    levels[PEAK] = max(level, levels[PEAK] - _PEAK_FALL_DB, _QUIETEST_PEAK_DB)
    levels[FLOOR] = min(max(low, levels[PEAK] - 70), levels[FLOOR] + _FLOOR_RISE_DB)
    peak, floor = levels[PEAK], levels[FLOOR]
    rest = cues[2 * LAGS :]
    rest[0] = max(level - peak, -60) / 20 + 1
    rest[1] = max(low - peak, -60) / 20 + 1
    rest[2] = max(bright - peak, -60) / 20 + 1
    rest[3] = min(max(low - floor, 0), 40) / 20 - 1
    rest[4] = min(max(peak - floor, 0), 60) / 20 - 1
    rest[5] = min(max(change, -20), 20) / 10
    rest[6] = min(max(bright - low, -30), 30) / 10
    rest[7] = min(peak + 55, 0) / 10


@kernel()
def analyse_all(frames: Array, levels: Array) -> Array:
    """The cues of (n, FRAME_SAMPLES) frames, which is what the network is trained on."""
    state = analysis_in(np.zeros(ANALYSIS_SINGLES, np.float32), levels)
    cues = np.empty((len(frames), CUES), np.float32)
    scratch = np.empty((2, LAGS), np.float32)
    for n in range(len(frames)):
        analyse(frames[n], state, scratch, cues[n])
    return cues
