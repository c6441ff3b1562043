"""Print the accuracy figures of a manifest, measured through streaming sessions.

python -m tools.evaluate dev.jsonl --learners learner.jsonl --pitch pitch/ --noise cafe.opus
"""

import argparse
from pathlib import Path

from sisheng import Engine
from sisheng.pipeline.models import PITCH_FILE
from sisheng.pitch.network import load_weights
from tools.evaluation import natives, pitch, robustness, slips, strays, swaps
from tools.evaluation.trial import Examiner
from tools.manifest import read_manifest, read_samples

PARTS = (
    "main",
    "short",
    "follows",
    "carried",
    "strictness",
    "conditions",
    "third",
    "other",
    "astray",
    "slips",
    "corrections",
    "problems",
    "scores",
    "speakers",
    "passages",
    "sounds",
    "strays",
    "steadiness",
)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("manifest", type=Path)
    add("--models", type=Path, help="a folder of models, in place of the shipped ones")
    add("--held-out", action="store_true", help="only the speakers that training sets aside")
    add("--second-hearing", action=argparse.BooleanOptionalAction, default=True)
    add("--parts", nargs="*", choices=PARTS, default=PARTS, help="which tables to print")
    add(
        "--learners",
        type=Path,
        nargs="+",
        default=[],
        help="manifests whose syllables are marked `correct`",
    )
    add("--pitch", type=Path, help="a folder of English recordings with reference pitch")
    add("--noise", type=Path, help="a background recording that training never heard")
    args = parser.parse_args(argv)

    examiner = Examiner(Engine(args.models, second_hearing=args.second_hearing))
    clips = [clip for clip in read_manifest(args.manifest) if clip.held_out or not args.held_out]
    corpus = examiner, clips, [read_samples(clip.audio) for clip in clips]
    noise = read_samples(args.noise) if args.noise else None
    english = (
        [read_samples(path) for path in sorted(args.pitch.glob("*.flac"))] if args.pitch else []
    )
    parts = {
        "main": lambda: natives.evaluate(*corpus),
        "short": lambda: natives.evaluate_short_stretches(*corpus),
        "follows": lambda: robustness.follows_pitch(*corpus),
        "carried": lambda: natives.evaluate_carried_voice(*corpus),
        "strictness": lambda: natives.evaluate_strictness(*corpus),
        "conditions": lambda: robustness.conditions(*corpus, noise),
        "third": lambda: robustness.third_tones(*corpus),
        "other": lambda: robustness.other_speech(*corpus, english),
        "astray": lambda: robustness.astray(*corpus),
        "slips": lambda: slips.costs(*corpus, english),
        "corrections": lambda: slips.corrections(*corpus),
        "problems": lambda: slips.problems(*corpus, english, noise),
        "scores": lambda: slips.scores(*corpus),
        "speakers": lambda: slips.new_speakers(*corpus),
        "passages": lambda: robustness.passages(*corpus),
        "sounds": lambda: swaps.evaluate(*corpus, noise),
        "strays": lambda: strays.learner_shapes(*corpus),
        "steadiness": lambda: strays.steadiness(*corpus),
    }
    for name in args.parts:
        parts[name]()
    if args.learners:
        learners = [clip for path in args.learners for clip in read_manifest(path)]
        natives.evaluate_learners(examiner, learners, [read_samples(c.audio) for c in learners])
    if args.pitch:
        pitch.evaluate(load_weights(examiner.engine.models / PITCH_FILE), args.pitch, noise)


if __name__ == "__main__":
    main()
