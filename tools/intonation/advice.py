"""How often phrasing advice appears on native sentences, and on the same with each fault.

python -m tools.intonation.advice DEV
python -m tools.intonation.advice TRAIN --held-out       # for limits that depend on alignment
python -m tools.intonation.advice TRAIN --per-speaker 4  # for the range's, which needs many voices
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from rich.progress import track as progress

from sisheng import Engine
from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.events import Pitch, PromptSyllable, Result
from sisheng.intonation.advice import CHECKS
from sisheng.intonation.contour import STEP_S
from sisheng.intonation.delivery import analyse
from sisheng.mandarin import parse_prompt
from sisheng.pipeline.telling import PHRASING_SYLLABLES
from tools.intonation.corpus import sentences, spoken
from tools.intonation.faults import FAULTS, with_faults
from tools.manifest import read_samples
from tools.tables import show_header, show_row

PERCENTILES = 95, 97, 98, 99


def hear(engine: Engine, samples: Array, prompt: list[PromptSyllable]) -> tuple[Result, Array]:
    """A fresh session's result, and the pitch that it sent."""
    session = engine.session(RATE_HZ, prompt)
    *events, result = session.feed(samples) + session.finish()
    assert isinstance(result, Result)
    pitch = [hz or 0.0 for event in events if isinstance(event, Pitch) for hz in event.hz]
    return result, np.array(pitch)


def codes_of(result: Result) -> set[str]:
    return {one.code for one in result.phrasing.advice} if result.phrasing else set()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--held-out", action="store_true", help="only speakers kept from training")
    parser.add_argument("--per-speaker", type=int, metavar="N", help="N sentences of each speaker")
    options = parser.parse_args()
    by_speaker = defaultdict(list)
    for clip in sentences(options.manifest):
        if clip.held_out or not options.held_out:
            by_speaker[clip.speaker].append(clip)
    clips = [clip for theirs in by_speaker.values() for clip in theirs[: options.per_speaker]]
    engine, rng = Engine(), np.random.default_rng(0)
    advised: dict[str, list[set[str]]] = defaultdict(list)
    strengths: dict[str, list[float]] = defaultdict(list)
    for clip in progress(clips, "Listening", transient=True):
        prompt, samples = parse_prompt(clip.text or " ".join(clip.pinyin)), read_samples(clip.audio)
        if len(prompt) < PHRASING_SYLLABLES:
            continue
        result, f0_hz = hear(engine, samples, prompt)
        advised["native"].append(codes_of(result))
        if delivery := analyse(f0_hz, STEP_S, prompt, result.syllables):
            for code, check in CHECKS.items():
                signs = [sign.strength for sign in check.signs(delivery)]
                strengths[code].append(max(signs, default=-np.inf))
        if len(prompt) == len(clip.pinyin):  # else its words cannot be found in the recording
            for name, faulty in with_faults(samples, prompt, spoken(clip), rng).items():
                advised[name].append(codes_of(hear(engine, faulty, prompt)[0]))

    show_header("Speech", "Sentences", "Any advice", *(f"`{code}`" for code in CHECKS))
    for name in "native", *FAULTS:
        found = advised[name]
        shares = [np.mean([bool(codes) for codes in found])]
        shares += [np.mean([code in codes for codes in found]) for code in CHECKS]
        show_row(name, len(found), *(f"{share:.1%}" for share in shares))
    if options.held_out or options.per_speaker:
        print(f"\nNative strengths at percentiles {PERCENTILES}:")
        for code, values in strengths.items():
            marks = np.percentile(values, PERCENTILES, method="nearest").round(2)
            print(f"{code}: {marks}; the limit is {CHECKS[code].limit}")


if __name__ == "__main__":
    main()
