"""Fine-tune the second hearing, and export it. Run it again to go on after a stop.

python -m tools.second.train --run runs/mine --start exported_models/second.onnx
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import cross_entropy

from sisheng.audio.clock import STEP_S
from sisheng.pipeline.models import SECOND_FILE
from sisheng.pipeline.stretch import MEL_BANDS
from sisheng.pitch.tracker import shipped_weights
from sisheng.units import INITIALS
from tools.second.examples import Example, example_of
from tools.second.export import export_second, load_second
from tools.second.network import SecondHearing
from tools.training.augment import Augmenter, held_out_takes
from tools.training.examples import UNKNOWN, carried_voice
from tools.training.loop import DEVICE, Losses, half_precision, train
from tools.training.prepare import load_prepared

LONGEST_S = 6.0
DROPOUT = 0.1
# Tones from a dictionary are sometimes not what was said. Allowing for that keeps the network
# from learning to hear the word in order to explain them.
_MISLABELLED_SHARE = 0.04
_TAUGHT_WEIGHT = 2.0


def _tensors(example: Example) -> list[Tensor]:
    return [torch.from_numpy(each).to(DEVICE) for each in example.stretch]


def _joined(examples: Sequence[Example], field: str) -> Tensor:
    return torch.from_numpy(np.concatenate([getattr(each, field) for each in examples])).to(DEVICE)


def _mask_bands(example: Example, rng: Generator) -> None:
    mel = example.stretch.mel
    for _ in range(rng.integers(3)):
        low = rng.integers(8, MEL_BANDS)
        mel[low : low + rng.integers(10)] = mel.mean()


def _weights(example: Example, among_weight: float) -> np.ndarray:
    # A made tone among natural ones is what shows the network that the word cannot be trusted.
    taught_weight = among_weight if np.sum(~example.taught) >= 2 else _TAUGHT_WEIGHT
    # A word's few syllables would otherwise count for little beside a sentence's.
    weights = np.where(example.taught, taught_weight, 1) * len(example.shapes) ** -0.3
    return (weights * (example.shapes != UNKNOWN)).astype(np.float32)


def _losses(model: SecondHearing, examples: list[Example], among_weight: float) -> Losses:
    with half_precision():
        shapes, sounds = (each.float() for each in model([_tensors(each) for each in examples]))
    labels, taught, said = (_joined(examples, name) for name in ("shapes", "taught", "sounds"))
    right = shapes.softmax(-1)[torch.arange(len(labels)), :, labels]
    doubt = torch.where(taught, 0.005, _MISLABELLED_SHARE)[:, None]
    each_weights = np.concatenate([_weights(each, among_weight) for each in examples])
    weights = torch.from_numpy(each_weights).to(DEVICE)
    both, pitch = weights @ -((1 - doubt) * right + doubt / 5).log() / weights.sum().clamp(min=1)
    initials, finals = sounds.tensor_split([len(INITIALS)], 1)
    return {
        "tones": both,
        "pitch": 0.5 * pitch,
        "initials": 0.15 * cross_entropy(initials, said[:, 0], ignore_index=UNKNOWN),
        "finals": 0.15 * cross_entropy(finals, said[:, 1], ignore_index=UNKNOWN),
    }


def _watch(model: SecondHearing, held_out: dict[str, list[Example]]) -> str:
    """Accuracy on held-out speakers, given their labelled boundaries."""
    figures = []
    for name, examples in filter(lambda pair: pair[1], held_out.items()):
        heard = torch.cat([model([_tensors(each)])[0] for each in examples])[..., :5].argmax(-1)
        labels = _joined(examples, "shapes")
        both, pitch = (heard == labels[:, None])[labels != UNKNOWN].float().mean(0).tolist()
        figures.append(f"{name} {both:.1%} ({pitch:.1%} by pitch)")
    return "| held out: " + ", ".join(figures) if figures else ""


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--run", type=Path, required=True, help="a folder with tools.train's prepared.pickle")
    add("--start", type=Path, help="a second.onnx to go on from, in place of Whisper itself")
    add("--steps", type=int, default=6600)
    add("--seconds", type=float, default=24.0, help="audio in one step")
    add("--rate", type=float, default=1.5e-3)
    add("--among-weight", type=float, default=10, help="of a made tone among natural ones")
    add("--retoned", type=float, default=0.45, help="share of takes that get other tones")
    add("--stray", type=float, default=0.2, help="share of made shapes that are no tone")
    add("--checkpoint-s", type=float, default=600, help="time between checkpoints")
    args = parser.parse_args(argv)

    prepared, pitch, rng = load_prepared(args.run), shipped_weights(), np.random.default_rng()
    augmenter = Augmenter(prepared, LONGEST_S, args.retoned, args.stray)
    held_out: dict[str, list[Example]] = {"as said": [], "retoned": []}
    for take in held_out_takes(prepared, most=120):
        if example := example_of(take, None, pitch, np.random.default_rng(0)):
            held_out["retoned" if take.retoned else "as said"].append(example)
    model = load_second(args.start, DROPOUT) if args.start else SecondHearing(DROPOUT)
    if not args.start:
        model.whisper.load_pretrained()

    def losses() -> Losses:
        examples: list[Example] = []
        while sum(len(each.stretch.pitch) for each in examples) * STEP_S < args.seconds:
            take = augmenter.take(rng)
            if example := example_of(take, carried_voice(take.middle_st, rng), pitch, rng):
                _mask_bands(example, rng)
                examples.append(example)
        return _losses(model, examples, args.among_weight)

    train(
        model.to(DEVICE).train(),
        losses,
        args.run / "second-checkpoint.pt",
        args.steps,
        args.rate,
        weight_decay=0.05,
        report=lambda averaged: _watch(averaged, held_out),
        pretrained=model.whisper,
        fixed_shapes=False,
        checkpoint_every_s=args.checkpoint_s,
    )
    (args.run / "models").mkdir(exist_ok=True)
    export_second(model, args.run / "models" / SECOND_FILE)


if __name__ == "__main__":
    main()
