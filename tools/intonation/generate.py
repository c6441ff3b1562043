"""Contours made from random positive commands, with the gaps and errors of a real pitch track."""

from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.intonation import Accent, Commands, Phrase
from sisheng.intonation.contour import STEP_S

Range = tuple[float, float]


class Example(NamedTuple):
    """A pitch track every 10 ms, and the commands that it should give."""

    f0_hz: Array
    commands: Commands


class Recipe(NamedTuple):
    """Ranges are drawn from evenly. Amplitudes and noise are in natural-log f0."""

    mora_s: Range
    amplitude: Range
    magnitude: Range
    alpha_per_s: Range
    beta_per_s: Range
    jitter: Range
    drift: Range
    pause_share: float
    unvoiced_share: float
    errors_per_s: float


TRAINING = Recipe(
    mora_s=(0.10, 0.17),
    amplitude=(0.12, 0.55),
    magnitude=(0.15, 0.55),
    alpha_per_s=(2.7, 3.3),
    beta_per_s=(18, 22),
    jitter=(0.002, 0.016),
    drift=(0.003, 0.02),
    pause_share=0.65,
    unvoiced_share=0.35,
    errors_per_s=0.15,
)
# For reporting only. Every setting differs from training, and every range reaches outside it.
UNSEEN = Recipe(
    mora_s=(0.09, 0.19),
    amplitude=(0.15, 0.65),
    magnitude=(0.2, 0.65),
    alpha_per_s=(2.4, 3.6),
    beta_per_s=(16, 25),
    jitter=(0.008, 0.022),
    drift=(0.008, 0.024),
    pause_share=0.55,
    unvoiced_share=0.42,
    errors_per_s=0.25,
)


def generate(recipe: Recipe, count: int, seed: int) -> list[Example]:
    rng = np.random.default_rng(seed)
    return [_example(recipe, rng) for _ in range(count)]


def _example(recipe: Recipe, rng: np.random.Generator) -> Example:
    mora_s = rng.uniform(*recipe.mora_s)
    commands, spoken = _utterance(recipe, mora_s, rng)
    times = np.arange(0, spoken[-1][1] + 0.3, STEP_S)
    filters = rng.uniform(*recipe.alpha_per_s), rng.uniform(*recipe.beta_per_s)
    log_f0 = np.log(commands.contour_hz(times, *filters))
    log_f0 += rng.normal(0, rng.uniform(*recipe.jitter), len(times))
    window = np.hanning(15) / np.linalg.norm(np.hanning(15))
    log_f0 += np.convolve(rng.normal(0, rng.uniform(*recipe.drift), len(times)), window, "same")

    voiced = np.zeros(len(times), bool)
    for start, end in spoken:
        voiced[(times >= start) & (times < end)] = True
        for mora in np.arange(start, end, mora_s):
            if rng.random() < recipe.unvoiced_share:
                # Now and then the vowel is devoiced along with its consonant.
                release = mora + mora_s * (1.5 if rng.random() < 0.1 else rng.uniform(0.3, 0.7))
                voiced[(times >= mora) & (times < release)] = False
                after = times >= release
                log_f0[after] += rng.normal(0.04, 0.03) * np.exp((release - times[after]) / 0.02)
    for _ in range(rng.poisson(recipe.errors_per_s * times[-1])):
        first = rng.integers(len(times))
        burst = slice(first, first + rng.integers(1, 6))
        log_f0[burst] += rng.choice([-1, -1, 1]) * np.log(2)
        voiced[burst] |= rng.random() < 0.3
    return Example(np.exp(log_f0) * voiced, commands)


def _utterance(
    recipe: Recipe, mora_s: float, rng: np.random.Generator
) -> tuple[Commands, list[Range]]:
    """Phrases of one to four accented words, and the stretches in which they are spoken."""
    phrases: list[Phrase] = []
    accents: list[Accent] = []
    spoken: list[Range] = []
    now = rng.uniform(0.3, 0.6)
    for _ in range(rng.integers(1, 5)):
        magnitude = rng.uniform(*recipe.magnitude)
        if spoken and rng.random() < recipe.pause_share:
            now += rng.uniform(0.15, 0.7)
        elif spoken:
            magnitude *= 0.7
        earliest = accents[-1].offset + 0.03 if accents else 0.0
        phrases.append(Phrase(max(now - rng.uniform(0.1, 0.3), earliest), magnitude))
        start = now
        for _ in range(rng.integers(1, 5)):
            # As in Japanese: a word may start low for a mora, and may fall before its end.
            onset = now + mora_s * (rng.random() < 0.75) - rng.uniform(0.02, 0.07)
            onset = max(onset, phrases[-1].time + 0.03)
            offset = onset + mora_s * rng.integers(1, 6) * rng.uniform(0.9, 1.15)
            accents.append(Accent(onset, offset, rng.uniform(*recipe.amplitude)))
            now = offset + 0.05 + mora_s * rng.uniform(0.5, 2.5)
        spoken.append((start, now))
    return Commands(phrases, accents, base_hz=rng.uniform(60, 220)), spoken
