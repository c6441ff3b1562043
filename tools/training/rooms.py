"""Rooms, microphones and background sound for training."""

import numpy as np
from numpy.random import Generator
from scipy import fft

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ


def rms(samples: Array) -> float:
    return float(np.sqrt(np.mean(np.square(samples)))) + 1e-9


def speech_rms(samples: Array) -> float:
    """The level of the 20 ms stretches within 25 dB of the loudest, so that pauses do not count."""
    power = np.square(samples[: len(samples) // 320 * 320]).reshape(-1, 320).mean(axis=1)
    return float(np.sqrt(power[power >= power.max() / 316].mean())) + 1e-9


def echo(decay_s: float, direct_db: float, rng: Generator) -> Array:
    """A room's impulse response: the direct sound, `direct_db` above a tail of decaying noise."""
    times = np.arange(round(decay_s * RATE_HZ)) / RATE_HZ
    tail = rng.standard_normal(len(times)) * 10 ** (-3 * times / decay_s) * (times > 0.003)
    tail *= 10 ** (-direct_db / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail.astype(np.float32)


def _white(count: int, rng: Generator) -> Array:
    return rng.standard_normal(count, np.float32)


def _random_curve(hz: Array, depth_db: float, points: int, rng: Generator) -> Array:
    place = np.log1p(hz / 300) / np.log1p(RATE_HZ / 600)
    return np.interp(place, np.linspace(0, 1, points), rng.normal(0, depth_db, points))


def _microphone(hz: Array, rng: Generator) -> Array:
    """The gain at each frequency: an uneven response, often with the ends cut."""
    gain = 10 ** (_random_curve(hz, rng.uniform(0, 5), 7, rng) / 20)
    kind = rng.random()
    low_hz = rng.uniform(150, 350) if kind < 0.12 else rng.uniform(20, 140)
    gain /= np.sqrt(1 + (low_hz / (hz + 1)) ** 6)
    if 0.04 < kind < 0.25:
        high_hz = rng.uniform(3300, 4000) if kind < 0.18 else rng.uniform(4000, 7500)
        gain *= np.clip((high_hz - hz) / 300 + 0.5, 0, 1)
    return gain


def _coloured(count: int, depth_db: float, tilt: float, rng: Generator) -> Array:
    size = 1 << int(count - 1).bit_length()
    hz = np.linspace(0, RATE_HZ / 2, 129)
    gain = 10 ** (_random_curve(hz, depth_db, 9, rng) / 20) * (hz + 80) ** -tilt
    gains = np.interp(np.linspace(0, 128, size // 2 + 1), np.arange(129), gain).astype(np.float32)
    noise: Array = fft.irfft(_white(size + 2, rng).view(np.complex64) * gains)[:count]
    return noise / rms(noise)


def music(count: int, rng: Generator) -> Array:
    out = np.zeros(count, np.float32)
    for _ in range(count // 4000 + 1):
        start = rng.integers(count)
        times = np.arange(min(rng.integers(3000, 12000), count - start), dtype=np.float32) / RATE_HZ
        phase = np.float32(2 * np.pi * 440 * 2 ** (rng.integers(-26, 12) / 12)) * times
        note = sum(np.sin(k * phase) * rng.random() / k for k in range(1, 6))
        out[start : start + len(times)] += note * np.exp(-times * rng.uniform(1, 9))
    return out


class Rooms:
    """Puts speech in a random place. `voices` are recordings to make babble from."""

    def __init__(self, noises: list[Array], voices: list[Array]) -> None:
        self._noises = noises
        self._voices = voices
        rng = np.random.default_rng(0)
        self._hisses = [_coloured(1 << 17, 4, rng.uniform(-0.2, 1.2), rng) for _ in range(64)]
        self._tunes = [music(1 << 17, rng) for _ in range(32)]

    def _excerpt(self, sounds: list[Array], count: int, rng: Generator) -> Array:
        sound = sounds[rng.integers(len(sounds))]
        start = rng.integers(len(sound))
        excerpt = np.resize(np.concatenate([sound[start : start + count], sound[:count]]), count)
        return excerpt.astype(np.float32) / rms(sound[::16].astype(np.float32))

    def _background(self, count: int, rng: Generator) -> tuple[Array, float]:
        """A sound, and the fewest decibels that speech must stand above it."""
        kind = rng.random()
        if kind < 0.3 and self._noises:
            return self._excerpt(self._noises, count, rng), 3
        hiss = self._excerpt(self._hisses, count, rng)
        if kind < 0.55:
            babble = sum(self._excerpt(self._voices, count, rng) for _ in range(rng.integers(3, 9)))
            return babble + hiss * rng.uniform(0, 1.5), 6
        if kind < 0.62:
            return self._excerpt(self._tunes, count, rng), 10
        if kind < 0.67:
            phase = 2 * np.pi * rng.choice([50, 60]) / RATE_HZ * np.arange(count, dtype=np.float32)
            return hiss * 0.3 + sum(np.sin(k * phase) * rng.random() for k in range(1, 5)), 10
        return hiss, 3

    def _add_burst(self, samples: Array, quiet: Array, level: float, rng: Generator) -> None:
        """A click, breath or cough at one of the `quiet` samples."""
        start = rng.choice(quiet)
        length = min(
            int(rng.choice([200, 2500, 6000]) * rng.uniform(0.5, 1.5)), len(samples) - start
        )
        if length > 16:
            place = np.linspace(0, 1, length)
            attack = rng.choice([0.03, 0.4])
            shape = np.minimum(place / attack, ((1 - place) / (1 - attack)) ** 2)
            gain = level * 10 ** (rng.uniform(-25, 6 if attack < 0.1 else -8) / 20)
            samples[start : start + length] += (
                gain * shape * _coloured(length, 7, rng.random(), rng)
            )

    def record(self, samples: Array, quiet: Array, rng: Generator) -> Array:
        """`samples` as a random microphone hears them. Bursts may begin at the `quiet` samples."""
        samples = samples.astype(np.float32)
        level = speech_rms(samples) if samples.any() else 1.0
        while len(quiet) and rng.random() < 0.3:
            self._add_burst(samples, quiet, level, rng)
        if rng.random() < 0.6:
            noise, least_db = self._background(len(samples), rng)
            samples += noise * (level / rms(noise) * 10 ** (-rng.uniform(least_db, 38) / 20))
        if rng.random() < 0.8:
            size = 8192 * ((len(samples) + 8000) // 8192 + 1)
            coarse_hz = np.linspace(0, RATE_HZ / 2, 513)
            gain = np.interp(
                fft.rfftfreq(size, 1 / RATE_HZ), coarse_hz, _microphone(coarse_hz, rng)
            )
            spectrum = fft.rfft(samples, size) * gain.astype(np.float32)
            if rng.random() < 0.35:
                spectrum *= fft.rfft(echo(rng.uniform(0.12, 0.8), rng.uniform(-3, 15), rng), size)
            samples = fft.irfft(spectrum)[: len(samples)]
        if rng.random() < 0.7:
            samples += self._excerpt(self._hisses, len(samples), rng) * (
                level * 10 ** (-rng.uniform(35, 70) / 20)
            )
        peak_db = rng.uniform(-48, -25) if rng.random() < 0.2 else rng.uniform(-25, 3)
        samples *= 10 ** (peak_db / 20) / (np.abs(samples).max() + 1e-9)
        return np.rint(np.clip(samples, -1, 1) * 32767).astype(np.float32) / 32767
