"""Fine-tune the second hearing, and export it. Run it again to go on after a stop.

python -m tools.second.train --run runs/mine --start exported_models/second.onnx
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from sisheng.pipeline.models import SECOND_FILE
from sisheng.storage import replacing
from tools.second.batches import Batch, batches_of, endless_batches
from tools.second.export import export_second, load_second
from tools.second.losses import Pupil
from tools.second.network import SHIPPED, TEACHER, SecondHearing
from tools.training.examples import UNKNOWN
from tools.training.loop import DEVICE, half_precision, train

DROPOUT = 0.1


def _watch(model: SecondHearing, held_out: list[Batch]) -> str:
    """Accuracy on held-out speakers, given their labelled boundaries."""
    right, taught = [], []
    for batch in held_out:
        with half_precision():
            heard = model(*batch.inputs).shapes[..., :5].argmax(-1)
        right.append((heard == batch.shapes[..., None])[batch.shapes != UNKNOWN])
        taught.append(batch.taught[batch.shapes != UNKNOWN])
    figures = []
    for name, wanted in ("as said", False), ("retoned", True):
        both, pitch = torch.cat(right)[torch.cat(taught) == wanted].float().mean(0).tolist()
        figures.append(f"{name} {both:.1%} ({pitch:.1%} by pitch)")
    return "| held out: " + ", ".join(figures)


def _first_model(start: Path | None, large: bool) -> SecondHearing:
    """A large model takes from `start` only the layers that do not depend on Whisper's width."""
    if start and not large:
        return load_second(start, DROPOUT)
    model = SecondHearing(TEACHER if large else SHIPPED, DROPOUT)
    model.whisper.load_pretrained()
    if start:
        small = load_second(start)
        for name in "melody", "from_pitch", "blstm", "shapes":
            getattr(model, name).load_state_dict(getattr(small, name).state_dict())
    return model


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--run", type=Path, required=True, help="a folder with tools.train's examples")
    add("--start", type=Path, help="a second.onnx to go on from, in place of Whisper itself")
    add("--large", action="store_true", help="train a teacher, and leave it in teacher.pt")
    add("--teacher", type=Path, help="a teacher.pt to learn from")
    add("--imitation", type=float, default=1.0, help="how much the teacher's last layer counts")
    add("--all-layers", action="store_true", help="tune Whisper's lower layers too")
    add("--steps", type=int, default=6600)
    add("--seconds", type=float, default=24.0, help="audio in one step")
    add("--rate", type=float, default=1.5e-3)
    add("--among-weight", type=float, default=10, help="of a made tone among natural ones")
    add("--checkpoint-s", type=float, default=600, help="time between checkpoints")
    args = parser.parse_args(argv)

    batches = endless_batches(args.run / "examples", args.seconds, np.random.default_rng())
    held_out = [batch for _, batch in batches_of(args.run / "held_out.pickle")]
    model = _first_model(args.start, args.large)
    if args.all_layers:
        model.whisper.requires_grad_(True)
    teacher = load_second(args.teacher).to(DEVICE) if args.teacher else None
    pupil = Pupil(model, args.among_weight, args.imitation).to(DEVICE).train()
    train(
        pupil,
        lambda: pupil.losses(next(batches), teacher),
        args.run / f"{'teacher' if args.large else 'second'}-checkpoint.pt",
        args.steps,
        args.rate,
        weight_decay=0.05,
        report=lambda averaged: _watch(averaged.model, held_out) if held_out else "",
        pretrained=model.whisper,
        fixed_shapes=False,
        checkpoint_every_s=args.checkpoint_s,
    )
    if args.large:
        with replacing(args.run / "teacher.pt") as file:
            torch.save(model.half().state_dict(), file)
    else:
        (args.run / "models").mkdir(exist_ok=True)
        export_second(model, args.run / "models" / SECOND_FILE)


if __name__ == "__main__":
    main()
