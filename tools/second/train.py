"""Fine-tune the second hearing, and export it. Run it again to go on after a stop.

python -m tools.second.train --run runs/mine --start exported_models/second.onnx
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from sisheng.pipeline.models import SECOND_FILE
from tools.second.batches import Batch, batches_of, endless_batches
from tools.second.export import export_second, load_second
from tools.second.losses import losses
from tools.second.network import SecondHearing
from tools.training.examples import UNKNOWN
from tools.training.loop import DEVICE, half_precision, train

DROPOUT = 0.1


def _watch(model: SecondHearing, held_out: list[Batch]) -> str:
    """Accuracy on held-out speakers, given their labelled boundaries."""
    right, taught = [], []
    for batch in held_out:
        with half_precision():
            heard = model(*batch.inputs)[0][..., :5].argmax(-1)
        right.append((heard == batch.shapes[..., None])[batch.shapes != UNKNOWN])
        taught.append(batch.taught[batch.shapes != UNKNOWN])
    figures = []
    for name, wanted in ("as said", False), ("retoned", True):
        both, pitch = torch.cat(right)[torch.cat(taught) == wanted].float().mean(0).tolist()
        figures.append(f"{name} {both:.1%} ({pitch:.1%} by pitch)")
    return "| held out: " + ", ".join(figures)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--run", type=Path, required=True, help="a folder with tools.train's examples")
    add("--start", type=Path, help="a second.onnx to go on from, in place of Whisper itself")
    add("--steps", type=int, default=6600)
    add("--seconds", type=float, default=24.0, help="audio in one step")
    add("--rate", type=float, default=1.5e-3)
    add("--among-weight", type=float, default=10, help="of a made tone among natural ones")
    add("--checkpoint-s", type=float, default=600, help="time between checkpoints")
    args = parser.parse_args(argv)

    batches = endless_batches(args.run / "examples", args.seconds, np.random.default_rng())
    held_out = batches_of(args.run / "held_out.pickle")
    model = load_second(args.start, DROPOUT) if args.start else SecondHearing(DROPOUT)
    if not args.start:
        model.whisper.load_pretrained()
    train(
        model.to(DEVICE).train(),
        lambda: losses(model, next(batches), args.among_weight),
        args.run / "second-checkpoint.pt",
        args.steps,
        args.rate,
        weight_decay=0.05,
        report=lambda averaged: _watch(averaged, held_out) if held_out else "",
        pretrained=model.whisper,
        fixed_shapes=False,
        checkpoint_every_s=args.checkpoint_s,
    )
    (args.run / "models").mkdir(exist_ok=True)
    export_second(model, args.run / "models" / SECOND_FILE)


if __name__ == "__main__":
    main()
