"""Print the accuracy figures of a manifest, measured through streaming sessions.

python -m tools.evaluate dev.jsonl --learners learner.jsonl --pitch pitch/ --noise cafe.opus
"""

import argparse
from pathlib import Path

from sisheng import Engine
from sisheng.pipeline.models import PITCH_FILE
from sisheng.pitch.network import load_weights
from tools.evaluation import natives, pitch, robustness
from tools.evaluation.alterations import short_stretches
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
    "slips",
    "passages",
)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("manifest", type=Path)
    add("--models", type=Path, help="a folder of models, in place of the shipped ones")
    add("--held-out", action="store_true", help="only the speakers that training sets aside")
    add("--second-hearing", action="store_true")
    add("--parts", nargs="*", choices=PARTS, default=PARTS, help="which tables to print")
    add("--learners", type=Path, help="a manifest whose syllables are marked `correct`")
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
    short = [one for pair in zip(*corpus[1:], strict=True) for one in short_stretches(*pair)]
    parts = {
        "main": lambda: natives.evaluate(*corpus),
        "short": lambda: natives.evaluate(examiner, [c for c, _ in short], [s for _, s in short]),
        "follows": lambda: robustness.follows_pitch(*corpus),
        "carried": lambda: natives.evaluate_carried_voice(*corpus),
        "strictness": lambda: natives.evaluate_strictness(*corpus),
        "conditions": lambda: robustness.conditions(*corpus, noise),
        "third": lambda: robustness.third_tones(*corpus),
        "other": lambda: robustness.other_speech(*corpus, english),
        "slips": lambda: robustness.slips(*corpus),
        "passages": lambda: robustness.passages(*corpus),
    }
    for name in args.parts:
        if short or name != "short":
            parts[name]()
    if args.learners:
        learners = read_manifest(args.learners)
        natives.evaluate_learners(examiner, learners, [read_samples(c.audio) for c in learners])
    if args.pitch:
        pitch.evaluate(load_weights(examiner.engine.models / PITCH_FILE), args.pitch, noise)


if __name__ == "__main__":
    main()
