"""How well and how fast the correction works: `python -m tools.bench.correction MANIFEST`.

Each clip gets a prompt with wrong tones, is corrected, and goes back through a fresh session.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

import numpy as np
import parselmouth

import sisheng
from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.audio.resample import resample
from sisheng.events import PromptSyllable, Result
from sisheng.feedback.correction import Correction, correct
from sisheng.mandarin import parse_prompt
from tools.manifest import Clip, read_manifest, read_samples

ATTEMPT_S = 3.0
TIMED_CLIPS = 20


def wrong_prompt(clip: Clip, chance: random.Random, share: float) -> list[PromptSyllable]:
    """A prompt with another of tones 1 to 4 in one syllable, and in a `share` of the rest."""
    certain = chance.randrange(len(clip.tones))
    tones = [
        chance.choice([other for other in range(1, 5) if other != tone])
        if index == certain or chance.random() < share
        else tone
        for index, tone in enumerate(clip.tones)
    ]
    return parse_prompt(" ".join(map("{}{}".format, clip.bases, tones, strict=True)))


def hear(engine: sisheng.Engine, samples: Array, prompt: list[PromptSyllable]) -> Result:
    session = engine.session(sample_rate=RATE_HZ, prompt=prompt)
    session.feed(samples)
    session.flush()
    return session.result()


def pitch_errors_st(correction: Correction) -> Array:
    """Praat's pitch less the intended pitch, wherever one is intended; NaN if Praat finds none."""
    pitch = parselmouth.Sound(correction.samples, correction.sample_rate).to_pitch(0.01, 60, 600)
    intended = np.array(correction.hz, float)
    intended = np.interp(pitch.xs(), np.arange(len(intended)) * correction.step, intended)
    hz = pitch.selected_array["frequency"]
    return 12 * np.log2(np.where(hz > 0, hz, np.nan) / intended)[~np.isnan(intended)]


def measure_quality(engine: sisheng.Engine, clips: list[Clip], rounds: int) -> None:
    chance = random.Random(0)
    tried, right = Counter[int](), Counter[int]()
    errors_st = []
    for clip in clips * rounds:
        samples, prompt = read_samples(clip.audio), wrong_prompt(clip, chance, 1 / 3)
        correction = correct(samples, RATE_HZ, hear(engine, samples, prompt), prompt)
        again = hear(engine, correction.samples, prompt)
        for changed, expected, heard in zip(
            correction.changed, prompt, again.syllables, strict=True
        ):
            tried[expected.spoken] += changed
            right[expected.spoken] += changed and heard.tone in expected.accepted
        errors_st.append(pitch_errors_st(correction))

    by_tone = ", ".join(f"tone {t} {right[t] / tried[t]:.1%}" for t in sorted(+tried))
    print(
        f"Heard as the right tone: {right.total() / tried.total():.1%} of {tried.total()} "
        f"corrected syllables (target 95%); {by_tone}"
    )
    every = np.concatenate(errors_st)
    each = np.array([np.sqrt(np.nanmean(e**2)) for e in errors_st if not np.isnan(e).all()])
    print(
        f"Praat's pitch against the intended contour: RMSE {np.sqrt(np.nanmean(every**2)):.2f} st "
        f"(target 1); {np.sum(each > 1)} of {len(each)} attempts above 1 st; "
        f"no pitch in {np.isnan(every).mean():.1%} of frames"
    )


def measure_time(engine: sisheng.Engine, clips: list[Clip]) -> None:
    """The slow case: every syllable is changed, in a browser's 48 kHz audio."""
    chance, times_ms = random.Random(0), []
    for clip in sorted(clips, key=lambda clip: abs(clip.seconds - ATTEMPT_S))[:TIMED_CLIPS]:
        samples, prompt = read_samples(clip.audio), wrong_prompt(clip, chance, 1)
        result, wide = hear(engine, samples, prompt), resample(samples, RATE_HZ, 48000)
        started = time.process_time()
        correct(wide, 48000, result, prompt, tones=[syllable.spoken for syllable in prompt])
        times_ms.append((time.process_time() - started) * 1000 * ATTEMPT_S * RATE_HZ / len(samples))
    print(
        f"CPU time for a {ATTEMPT_S:g} s attempt at 48 kHz with every syllable changed: "
        f"median {np.median(times_ms):.0f} ms, slowest {max(times_ms):.0f} ms (target 300)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--kind", default="word", choices=("word", "syllable", "sentence"))
    parser.add_argument("--clips", type=int, default=400, help="most clips to use")
    parser.add_argument("--rounds", type=int, default=3, help="wrong prompts for each clip")
    parser.add_argument("--models", type=Path, help="a folder of other models")
    options = parser.parse_args()
    clips = read_manifest(options.manifest)
    chosen = [clip for clip in clips if clip.kind == options.kind]
    if not chosen:
        parser.error(f"the manifest has no clip of the kind {options.kind}")
    random.Random(0).shuffle(chosen)
    engine = sisheng.Engine(options.models)
    measure_quality(engine, chosen[: options.clips], options.rounds)
    measure_time(engine, clips)


if __name__ == "__main__":
    main()
