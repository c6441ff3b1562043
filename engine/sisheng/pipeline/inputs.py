"""The encoder's input: for each 40 ms step, two mel spectra and four frames of pitch.

Every value lies from -1 to 1, and the first two are always 1 and -1. That pins the scale which
onnxruntime picks for 8-bit arithmetic, so results do not depend on what else is in a batch.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ, STEP_FRAMES, STEP_SAMPLES
from sisheng.compiling import kernel
from sisheng.pitch import voice
from sisheng.pitch.tracker import CLARITY, F0_HZ, FLOOR_DB, GUESS_HZ, LEVEL_DB, PEAK_DB, VOICING

BANDS = 64
FIRST_PITCH = 2
FIRST_MEL = 32
INPUTS = FIRST_MEL + 2 * BANDS

_WINDOW = 512
_HOP = STEP_SAMPLES // 2
OVERLAP_SAMPLES = _WINDOW - _HOP
_HANN = np.hanning(_WINDOW + 2)[1:-1] / (0.43 * _WINDOW)  # so that bands sum to the mean power


def _band_places() -> Array:
    """Where each FFT bin lies among the bands' centres; band b is centred at b + 1."""
    mel = np.log1p(np.fft.rfftfreq(_WINDOW, 1 / RATE_HZ) / 700)
    low, high = np.log1p(40 / 700), np.log1p(7600 / 700)
    return np.clip((mel - low) / (high - low) * (BANDS + 1), 0, BANDS + 1)


_PLACES = _band_places()
# Each band's triangle, as its first bin and the weights from there on.
_TRIANGLES = np.maximum(1 - np.abs(_PLACES - np.arange(1, BANDS + 1)[:, None]), 0)
_FIRST_BINS = (_TRIANGLES > 0).argmax(axis=1).astype(np.uint64)
_WEIGHTS = _TRIANGLES[_TRIANGLES > 0]
_WIDTHS = (_TRIANGLES > 0).sum(axis=1).astype(np.uint64)


@kernel(fastmath=True)
def windowed(samples: Array, overlap: Array) -> Array:
    """Two windows a step. `overlap` holds the OVERLAP_SAMPLES before `samples`, and is updated."""
    windows = np.empty((len(samples) // _HOP, _WINDOW))
    for w in range(len(windows)):
        fresh, window = samples[w * _HOP : (w + 1) * _HOP], windows[w]
        for n in range(OVERLAP_SAMPLES):
            window[n] = overlap[n] * _HANN[n]
        for n in range(_HOP):
            window[OVERLAP_SAMPLES + n] = fresh[n] * _HANN[OVERLAP_SAMPLES + n]
        for n in range(OVERLAP_SAMPLES):
            overlap[n] = fresh[_HOP - OVERLAP_SAMPLES + n]
    return windows


def spectra(streams: Sequence[Array]) -> list[Array]:
    """The spectra of each stream's windows. One call for all costs a fifth of one for each."""
    if len(streams) == 1:
        return [np.fft.rfft(streams[0])]
    joined, ends = np.fft.rfft(np.concatenate(streams)), accumulate(map(len, streams))
    return [joined[end - len(windows) : end] for windows, end in zip(streams, ends, strict=True)]


@kernel(fastmath=True, error_model="numpy")
def _mel(spectrum: Array, peak_db: float, power: Array, out: Array) -> None:
    for k in range(len(power)):
        power[k] = spectrum[k].real ** 2 + spectrum[k].imag ** 2
    weight = np.uint64(0)
    for band in range(BANDS):
        total, first = 1e-11, _FIRST_BINS[band]
        for k in range(_WIDTHS[band]):
            total += power[first + k] * _WEIGHTS[weight + k]
        weight += _WIDTHS[band]
        out[band] = total
    for band in range(BANDS):
        decibels = np.float32(3.0103) * np.log2(out[band])
        out[band] = (decibels - peak_db + 0.15 * band) / 36 + 1


@kernel(nogil=True, error_model="numpy")
def encoder_inputs(
    spectra: Array, rows: Array, voice_range: Array, last_st: Array
) -> tuple[Array, Array]:
    """The (steps, INPUTS) inputs, and the voice's range after each step.

    `rows` are the tracker's. `voice_range` and `last_st`, the latest voiced pitch, are updated.
    """
    steps = len(rows) // STEP_FRAMES
    inputs = np.zeros((steps, INPUTS), np.float32)
    ranges = np.empty((steps, 3))
    power = np.empty(spectra.shape[1])
    for step in range(steps):
        out, newest = inputs[step], rows[(step + 1) * STEP_FRAMES - 1]
        for n in range(STEP_FRAMES):
            row, cues = rows[step * STEP_FRAMES + n], out[FIRST_PITCH + 6 * n :]
            cues[0] = 2 * row[VOICING] - 1
            cues[1] = (row[LEVEL_DB] - newest[PEAK_DB]) / 25 + 1
            voice.learn(voice_range, 12 * np.log2(row[F0_HZ]) if row[F0_HZ] else 0.0)
            # A doubtful guess, as in creak, still says more than nothing.
            if row[VOICING] > 0.25:
                pitch_st = 12 * np.log2(row[GUESS_HZ])
                change = pitch_st - last_st[0] if last_st[0] else 0.0
                last_st[0] = pitch_st
                cues[2] = row[CLARITY]
                cues[3] = (pitch_st - 89) / 21
                cues[4] = np.tanh((pitch_st - voice_range[voice.MEAN_ST]) / 8)
                cues[5] = change / (abs(change) + 0.7)
        rest = out[FIRST_PITCH + 6 * STEP_FRAMES :]
        rest[0] = 2 * voice.certainty(voice_range) - 1
        rest[1] = (voice_range[voice.MEAN_ST] - 89) / 21
        rest[2] = (newest[PEAK_DB] - newest[FLOOR_DB]) / 35 - 1
        rest[3] = min(newest[PEAK_DB] + 55, 0) / 20
        rest[4] = np.tanh((last_st[0] - voice_range[voice.MEAN_ST]) / 8) if last_st[0] else 0.0
        for half in range(2):
            _mel(spectra[2 * step + half], newest[PEAK_DB], power, out[FIRST_MEL + half * BANDS :])
        for n in range(INPUTS):
            out[n] = min(max(out[n], np.float32(-1)), np.float32(1))
        out[0], out[1] = 1, -1
        for n in range(3):
            ranges[step, n] = voice_range[n]
    return inputs, ranges


class Inputs:
    """One stream's encoder inputs."""

    def __init__(self, voice_range: Array) -> None:
        self._voice_range = voice_range
        self._last_st = np.zeros(1)

    def feed(self, spectra: Array, rows: Array) -> tuple[Array, Array]:
        """`encoder_inputs` of whole steps' spectra, and of the tracker's rows for them."""
        return encoder_inputs(spectra, rows, self._voice_range, self._last_st)


def inputs_of_recording(samples: Array, rows: Array, voice_range: Array) -> tuple[Array, Array]:
    """The same for a stream that is all there, as in training."""
    (heard,) = spectra([windowed(samples, np.zeros(OVERLAP_SAMPLES, np.float32))])
    return Inputs(voice_range).feed(heard, rows)
