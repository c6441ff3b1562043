"""Print every method's figures: on generated contours, and on each manifest that is given.

python -m tools.intonation.evaluate --mandarin DEV --japanese JAPANESE
"""

import argparse
from pathlib import Path

import numpy as np

from sisheng.arrays import Array
from sisheng.intonation import METHODS, Commands, estimate
from sisheng.intonation.measures import detection_rate, pattern_distance
from tools.intonation.corpus import mandarin_examples, sentences, unlabelled_tracks
from tools.intonation.generate import UNSEEN, Example, generate
from tools.tables import show_header, show_row

GENERATED = 500


def report_labelled(title: str, examples: list[Example], signed: bool) -> None:
    tracks = [example.f0_hz for example in examples]
    reference = [example.commands for example in examples]
    found = {m: [estimate(track, signed=signed, method=m) for track in tracks] for m in METHODS}
    plain = detection_rate(found["space"], reference)
    print(f"\n{title}: {len(examples)} utterances\n")
    show_header(
        "Method", "Detection", "Over SPACE", "At 0.1 s", "Pattern distance", "RMSE", "Pooled RMSE"
    )
    for method, commands in found.items():
        rate = detection_rate(commands, reference)
        strict = detection_rate(commands, reference, tolerance_s=0.1)
        distance = np.mean(list(map(pattern_distance, commands, reference, strict=True)))
        figures = f"{rate:.1%}", f"{rate / plain - 1:+.1%}", f"{strict:.1%}", f"{distance:.2f}"
        show_row(f"`{method}`", *figures, _errors(commands, tracks))


def report_unlabelled(title: str, tracks: list[Array]) -> None:
    print(f"\n{title}: {len(tracks)} utterances\n")
    show_header("Method", "RMSE", "Pooled RMSE")
    for method in METHODS:
        show_row(f"`{method}`", _errors([estimate(t, method=method) for t in tracks], tracks))


def _errors(found: list[Commands], tracks: list[Array]) -> str:
    """The mean over utterances, and the figure over all voiced frames together."""
    rmse = np.array([commands.rmse for commands in found])
    frames = np.array([np.count_nonzero(track) for track in tracks])
    return f"{rmse[frames > 0].mean():.3f} | {np.sqrt(np.average(rmse**2, weights=frames)):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--mandarin", type=Path, help="a manifest with tones and times")
    parser.add_argument("--japanese", type=Path, help="a manifest of recordings")
    options = parser.parse_args()
    report_labelled("Generated, unseen settings", generate(UNSEEN, GENERATED, seed=2), signed=False)
    if options.mandarin:
        examples = mandarin_examples(sentences(options.mandarin))
        report_labelled("Mandarin, against text-derived commands", examples, signed=True)
    if options.japanese:
        report_unlabelled("Japanese", unlabelled_tracks(options.japanese))


if __name__ == "__main__":
    main()
