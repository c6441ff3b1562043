"""What the second hearing is told of a stretch of speech between pauses."""

from functools import cache
from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_SAMPLES, RATE_HZ, STEP_FRAMES, STEP_SAMPLES
from sisheng.pipeline.features import window_features
from sisheng.pitch import voice
from sisheng.pitch.tracker import CLARITY, F0_HZ, GUESS_HZ, LEVEL_DB, ROW_LAG, VOICING

MEL_BANDS = 80
PITCH_CUES = 7
SYLLABLE_PARTS = 4
"""A syllable is heard in four parts: its initial, and each third of its final."""

_FFT = 400
_HANN = np.hanning(_FFT + 1)[:-1].astype(np.float32)


class Stretch(NamedTuple):
    """The network's inputs, all float32."""

    mel: Array  # (MEL_BANDS, frames), as Whisper was trained on
    pitch: Array  # (steps, STEP_FRAMES * PITCH_CUES)
    parts: Array  # (syllables, SYLLABLE_PARTS, steps): each step's share in each part
    features: Array  # (syllables, FEATURES)


@cache
def _mel_filters() -> Array:
    """Slaney's triangles of equal area: linear up to 1 kHz, and logarithmic above."""
    octave = 27 / np.log(6.4)
    mel = np.linspace(0, 15 + octave * np.log(RATE_HZ / 2000), MEL_BANDS + 2)
    edges_hz = np.where(mel < 15, mel * 200 / 3, 1000 * np.exp((mel - 15) / octave))
    bins_hz = np.fft.rfftfreq(_FFT, 1 / RATE_HZ)
    corners = np.lib.stride_tricks.sliding_window_view(edges_hz, 3)
    rows = [np.interp(bins_hz, hz, [0, 2 / (hz[2] - hz[0]), 0]) for hz in corners]
    return np.array(rows, np.float32)


def log_mel(samples: Array) -> Array:
    """Whisper's spectrogram, of the samples at a usual level. Frame i is centred at 10 i ms."""
    level = np.float32(0.5 / max(np.abs(samples).max(), 1e-5))
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples * level, _FFT // 2), _FFT)
    spectra = np.fft.rfft(frames[:-1:FRAME_SAMPLES] * _HANN)
    # A matrix product would wake BLAS's threads, which then spin on every core.
    bands = np.einsum("bf,tf->bt", _mel_filters(), spectra.real**2 + spectra.imag**2)
    logs = np.log10(bands + np.float32(1e-10))
    return (np.maximum(logs, logs.max() - 8) + 4) / 4


def _pitch_cues(levels_db: Array, rows: Array, mean_st: float) -> Array:
    """`rows` are the tracker's that speak of the same frames as `levels_db`."""
    heard = rows[:, VOICING] > 0.25
    pitch_st = 12 * np.log2(np.maximum(rows[:, GUESS_HZ], 1)) - mean_st
    frames = np.arange(len(rows))
    bridged_st = np.interp(frames, frames[heard], pitch_st[heard]) if heard.any() else 0 * frames
    change_st = np.diff(bridged_st, prepend=bridged_st[0])
    cues = [
        2 * rows[:, VOICING] - 1,
        rows[:, F0_HZ] > 0,
        rows[:, CLARITY] * heard,
        np.maximum(levels_db - levels_db.max(), -50) / 15 + 1,
        3 * np.tanh(bridged_st / 10),
        2 * change_st / (np.abs(change_st) + 0.7),
        np.full(len(rows), (mean_st - 89) / 15),
    ]
    return np.stack(cues, axis=1, dtype=np.float32).reshape(-1, STEP_FRAMES * PITCH_CUES)


def _shares(slots: Array, steps: int) -> Array:
    start, rime, end = slots.T / 2
    edges = np.stack([np.minimum(start, rime - 0.5), *np.linspace(rime, end + 0.01, 4)], axis=1)
    covered = np.clip(edges[..., None] - np.arange(steps), 0, 1)
    shares = np.diff(covered, axis=1)
    return (shares / (shares.sum(axis=2, keepdims=True) + 1e-6)).astype(np.float32)


def stretch_of(samples: Array, rows: Array, slots: Array, voice_range: Array) -> Stretch:
    """Whole steps of samples, the tracker's rows for them and ROW_LAG more, and each syllable's
    start, start of the final and end, in slots from the first sample."""
    steps = len(samples) // STEP_SAMPLES
    frames = steps * STEP_FRAMES
    pitch = _pitch_cues(
        rows[:frames, LEVEL_DB], rows[ROW_LAG : frames + ROW_LAG], voice_range[voice.MEAN_ST]
    )
    features = []
    for n in range(len(slots)):
        last = n + 1 == len(slots)
        around = slots[max(n - 1, 0) : n + 2]
        features.append(window_features(rows, around, steps, last, voice_range)[0][last - 2])
    return Stretch(log_mel(samples), pitch, _shares(slots, steps), np.stack(features))
