"""A voice for stretches that overlap-add cannot move: creak, breath and whisper have no pulses.

Each new pulse rings with the spectrum that the recording has at that moment, so the vowel and the
speaker stay recognisable.
"""

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ

# Long enough to hold a pulse of the slowest creak.
WINDOW = 640
FFT_SIZE = 1024
# Smooths the spectrum over about 250 Hz, which merges the old pitch's harmonics but not formants.
LAG_WINDOW_S = 0.0015
FLOOR = 1e-7


def revoiced(samples: Array, pulses_s: Array) -> Array:
    """16 kHz `samples` as pulses at the times `pulses_s`, at an arbitrary level."""
    positions = pulses_s * RATE_HZ
    starts = positions.astype(int)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(samples, WINDOW // 2), WINDOW)
    power = np.abs(np.fft.rfft(windows[starts] * np.hanning(WINDOW), FFT_SIZE)) ** 2
    lags_s = np.fft.fftfreq(FFT_SIZE, RATE_HZ / FFT_SIZE)
    smooth = np.fft.rfft(np.fft.irfft(power) * np.exp(-0.5 * (lags_s / LAG_WINDOW_S) ** 2)).real
    smooth = np.maximum(smooth, FLOOR * smooth.max(axis=1, keepdims=True) + 1e-20)

    # A causal cepstrum gives minimum phase: the response decays after its pulse, as a vowel does.
    cepstrum = np.fft.irfft(0.5 * np.log(smooth)) * (1 + np.sign(lags_s))
    cycles = np.fft.rfftfreq(FFT_SIZE)
    delay = -2j * np.pi * np.outer(positions - starts, cycles)
    spectra = np.exp(np.fft.rfft(cepstrum) + delay)
    voice = np.zeros(len(samples) + FFT_SIZE)
    for start, response in zip(starts, np.fft.irfft(spectra), strict=True):
        voice[start : start + FFT_SIZE] += response
    return voice[: len(samples)]
