"""Changed recordings to test on. Resynthesis is Praat's, which training never hears."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import parselmouth
import soxr
from msgspec.structs import replace
from numpy.random import Generator
from parselmouth.praat import call
from scipy import signal

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from tools.manifest import Clip
from tools.training.rooms import echo, rms


def _sound(samples: Array) -> parselmouth.Sound:
    parselmouth.praat.run("random_initializeWithSeedUnsafelyButPredictably: 1")
    return parselmouth.Sound(samples.astype(np.float64), RATE_HZ)


def _samples(sound: parselmouth.Sound) -> Array:
    return sound.values[0].astype(np.float32)


def with_noise(samples: Array, noise: Array, snr_db: float, rng: Generator) -> Array:
    excerpt = np.resize(np.roll(noise, -rng.integers(len(noise))), len(samples))
    return samples + excerpt * np.float32(rms(samples) / rms(excerpt) * 10 ** (-snr_db / 20))


def in_room(samples: Array, rng: Generator) -> Array:
    """A living room at arm's length: half a second of echo, 3 dB below the direct sound."""
    echoed = signal.fftconvolve(samples, echo(0.5, 3, rng))
    return (echoed * np.abs(samples).max() / np.abs(echoed).max()).astype(np.float32)


def through_headset(samples: Array) -> Array:
    """The telephone band, at 8 kHz."""
    band = signal.butter(4, [300, 3400], "bandpass", fs=RATE_HZ, output="sos")
    return soxr.resample(signal.sosfilt(band, samples).astype(np.float32), RATE_HZ, 8000)


def quieter(samples: Array, decibels: float) -> Array:
    return np.rint(samples * 32767 * 10 ** (-decibels / 20)).astype(np.int16)


def slow_with_pauses(samples: Array, clip: Clip, rng: Generator) -> Array:
    """0.6 times the speed, and a pause of 0.2 to 0.6 s after a third of the syllables."""
    slow = _samples(call(_sound(samples), "Lengthen (overlap-add)", 60, 600, 1 / 0.6))
    cuts = [round(ms / 600 * RATE_HZ) for ms in clip.end_ms[:-1] if rng.random() < 1 / 3]
    parts = np.split(slow, cuts)
    return np.concatenate([np.pad(part, (0, int(rng.integers(3200, 9600)))) for part in parts])


def as_child(samples: Array, clip: Clip) -> Array:
    """A median of 300 Hz and formants a quarter higher: overlap-add, then faster playback."""
    manipulation = call(_sound(samples), "To Manipulation", 0.01, 60, 600)
    pitch, duration = (call(manipulation, f"Extract {name} tier") for name in ("pitch", "duration"))
    call(pitch, "Multiply frequencies", 0, len(samples) / RATE_HZ, 300 / clip.f0 / 1.25)
    call(duration, "Add point", 0, 1.25)
    call([pitch, manipulation], "Replace pitch tier")
    call([duration, manipulation], "Replace duration tier")
    slow = _samples(call(manipulation, "Get resynthesis (overlap-add)"))
    return soxr.resample(slow, 1.25 * RATE_HZ, RATE_HZ)


def gender_changed(samples: Array) -> Array:
    """The same by Praat's own command, which also moves the contour about 20 ms earlier."""
    return _samples(call(_sound(samples), "Change gender", 60, 600, 1.25, 300, 1, 1))


def whispered(samples: Array, rng: Generator) -> Array:
    """Noise through the recording's own vocal tract filter."""
    tract = call(_sound(samples), "To LPC (autocorrelation)", 14, 0.025, 0.005, 50)
    breath = _samples(call([tract, _sound(rng.standard_normal(len(samples)))], "Filter", "yes"))
    return breath * np.float32(0.3 / np.abs(breath).max())


def hummed(samples: Array) -> Array:
    """The melody with the mouth shut."""
    low = signal.sosfilt(signal.butter(4, 350, fs=RATE_HZ, output="sos"), samples)
    return (low * 0.7 * rms(samples) / rms(low)).astype(np.float32)


def monotone(samples: Array, clip: Clip) -> Array:
    """The words at the clip's median pitch throughout."""
    return _samples(call(_sound(samples), "Change gender", 60, 600, 1, clip.f0, 0, 1))


def with_contour(samples: Array, clip: Clip, n: int, heights_st: Sequence[float]) -> Array:
    """Syllable n's final at these evenly spaced semitones from the clip's median."""
    start_s, end_s = clip.final_ms[n] / 1000, clip.end_ms[n] / 1000
    manipulation = call(_sound(samples), "To Manipulation", 0.01, 60, 600)
    tier = call(manipulation, "Extract pitch tier")
    call(tier, "Remove points between", start_s, end_s)
    for time, height in zip(np.linspace(start_s, end_s, len(heights_st)), heights_st, strict=True):
        call(tier, "Add point", time, clip.f0 * 2 ** (height / 12))
    call([tier, manipulation], "Replace pitch tier")
    return _samples(call(manipulation, "Get resynthesis (overlap-add)"))


def shifted(samples: Array, by_s: float) -> Array:
    """The contour so much later against the sounds."""
    manipulation = call(_sound(samples), "To Manipulation", 0.01, 60, 600)
    tier = call(manipulation, "Extract pitch tier")
    call(tier, "Shift times by", by_s)
    call([tier, manipulation], "Replace pitch tier")
    return _samples(call(manipulation, "Get resynthesis (overlap-add)"))


def has_contour(samples: Array, clip: Clip, n: int, heights_st: Sequence[float]) -> bool:
    """Whether Praat finds `with_contour`'s pitch, within 1.5 st, in most of that final."""
    pitch = _sound(samples).to_pitch_ac(0.01, 60, pitch_ceiling=600)
    places = (1000 * pitch.xs() - clip.final_ms[n]) / (clip.end_ms[n] - clip.final_ms[n])
    found_st = 12 * np.log2(np.maximum(pitch.selected_array["frequency"], 1) / clip.f0)
    off_st = found_st - np.interp(places, np.linspace(0, 1, len(heights_st)), heights_st)
    return bool(np.mean(np.abs(off_st[(places >= 0) & (places <= 1)]) < 1.5) >= 0.5)


def short_stretches(clip: Clip, samples: Array) -> list[tuple[Clip, Array]]:
    """Each run of two or three syllables between pauses of 120 ms, cut out with 60 ms to spare."""
    count = len(clip.pinyin)
    pauses = [n for n in range(1, count) if clip.start_ms[n] - clip.end_ms[n - 1] >= 120]
    stretches = []
    for first, last in pairwise([0, *pauses, count]):
        if last - first in (2, 3) and clip.kind == "sentence":
            start_ms, end_ms = max(clip.start_ms[first] - 60, 0), clip.end_ms[last - 1] + 60
            times = {
                name: [ms - start_ms for ms in getattr(clip, name)[first:last]]
                for name in ("start_ms", "final_ms", "end_ms")
            }
            labels = {"pinyin": clip.pinyin[first:last], "sure": clip.sure[first:last]}
            cut = samples[start_ms * RATE_HZ // 1000 : end_ms * RATE_HZ // 1000]
            stretches.append((replace(clip, kind="stretch", text="", **times, **labels), cut))
    return stretches
