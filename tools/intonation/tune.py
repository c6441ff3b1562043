"""Search each method's settings, with the same data and number of trials for all of them.

    python -m tools.intonation.tune OUT                    # positive, on generated contours
    python -m tools.intonation.tune OUT --manifest TRAIN   # signed, on held-out training speakers

OUT is the package's tuned.json with that style's part replaced.
"""

import argparse
from pathlib import Path

import msgspec
import numpy as np

from sisheng.intonation import METHODS, Method, estimate
from sisheng.intonation.measures import detection_rate
from sisheng.intonation.tuning import Tuning, style_name, tuned
from sisheng.storage import write_whole
from tools.intonation.corpus import mandarin_examples, sentences
from tools.intonation.generate import TRAINING, Example, generate

# A method may not buy detection with a poor fit: 0.01 of RMSE over this costs 10 points.
RMSE_LIMIT = 0.06
Ranges = dict[str, tuple[float, float]]
_COMMON: Ranges = {"base_drop": (-0.3, 0.3)}
_NARUSAWA: Ranges = {
    "piece_s": (0.05, 0.3),
    "least_slope_per_s": (0.1, 2.0),
    "least_tone": (0.003, 0.15),
    "least_start_phrase": (0.03, 0.6),
    "phrase_spacing_s": (0.3, 2.5),
    "start_steps": (0, 8),
}
_CE_RULE: Ranges = {
    "phrase_threshold": (0.1, 0.9),
    "voiced_phrase_threshold": (0.1, 1.0),
    "least_dip": (0.02, 1.0),
    "peak_spacing_s": (0.05, 1.0),
    "accent_threshold": (0.2, 0.7),
    "start_magnitude": (0.05, 0.6),
    "start_amplitude": (0.05, 0.6),
    "average_s": (0.01, 0.12),
    "least_accent_s": (0.01, 0.12),
}
_SPACE: Ranges = {
    "noise_sd": (0.01, 0.3),
    "phrase_sd": (0.0005, 0.05),
    "accent_sd": (0.03, 0.6),
    "size_sd": (0.02, 0.4),
    "duration_s": (0.05, 0.6),
    "duration_log_sd": (0.15, 1.5),
    "phrase_reward": (5, 1000),
    "iterations": (1, 10),
}
_LOOPING: Ranges = {"accent_cost": (0.05, 20), "least_phrase": (0.02, 0.6)}
_LEFT_TO_RIGHT: Ranges = {"reach_s": (0.05, 2.5)}
RANGES: dict[Method, Ranges] = {
    "narusawa": _COMMON | _NARUSAWA,
    "space": _COMMON | _NARUSAWA | _SPACE | _LOOPING,
    "fix": _COMMON | _NARUSAWA | _SPACE | _LEFT_TO_RIGHT,
    "init": _COMMON | _CE_RULE | _SPACE | _LOOPING,
    "init_fix": _COMMON | _CE_RULE | _SPACE | _LEFT_TO_RIGHT,
}


def tune(method: Method, signed: bool, examples: list[Example], trials: int) -> Tuning:
    """Hill-climb from the defaults, changing three settings a trial by steps that shrink."""

    def merit(settings: Tuning) -> float:
        found = [
            estimate(e.f0_hz, signed=signed, method=method, settings=settings) for e in examples
        ]
        excess = max(0.0, float(np.mean([commands.rmse for commands in found])) - RMSE_LIMIT)
        return detection_rate(found, [e.commands for e in examples]) - 10 * excess

    rng = np.random.default_rng(0)
    names = [name for name in RANGES[method] if signed or name != "least_tone"]
    best = Tuning()
    first = highest = merit(best)
    for trial in range(trials):
        share = 0.3 - 0.22 * trial / trials
        changes = {
            name: _nudged(getattr(best, name), *RANGES[method][name], rng.normal(0, share))
            for name in rng.choice(names, 3, replace=False).tolist()
        }
        candidate = msgspec.structs.replace(best, **changes)
        if (value := merit(candidate)) > highest:
            best, highest = candidate, value
    print(f"{style_name(signed)} {method}: merit {first:.3f} -> {highest:.3f}", flush=True)
    return best


def _nudged(value: float, low: float, high: float, share: float) -> float:
    """Move by a share of the range, on a log scale where the range is positive."""
    moved = value * (high / low) ** share if low > 0 else value + (high - low) * share
    moved = min(max(moved, low), high)
    return round(moved) if isinstance(value, int) else float(f"{moved:.3g}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path, help="a JSON file, in the form of the shipped tuned.json")
    parser.add_argument("--manifest", type=Path)
    parser.add_argument("--trials", type=int, default=250)
    parser.add_argument("--examples", type=int, default=100)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    options = parser.parse_args()
    signed = options.manifest is not None
    if signed:
        clips = [clip for clip in sentences(options.manifest) if clip.held_out]
        examples = mandarin_examples(clips[:: max(1, round(len(clips) / options.examples))])
    else:
        examples = generate(TRAINING, options.examples, seed=1)
    found = {method: tune(method, signed, examples, options.trials) for method in options.methods}
    style = style_name(signed)
    encoded = msgspec.json.encode(tuned() | {style: tuned()[style] | found})
    write_whole(options.out, msgspec.json.format(encoded) + b"\n")


if __name__ == "__main__":
    main()
