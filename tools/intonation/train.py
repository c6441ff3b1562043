"""Train the CE and CTC networks of one style, and export them.

    python -m tools.intonation.train WORK                    # positive, on generated contours
    python -m tools.intonation.train WORK --manifest TRAIN   # signed, on Mandarin sentences

WORK holds the checkpoints, and the networks under models/. Run the same command again to resume.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from sisheng.arrays import Array
from sisheng.intonation.contour import prepare
from sisheng.intonation.networks import STRIDE, Loss, features, model_name
from sisheng.intonation.path import PHRASE, StatePath, path_on
from sisheng.storage import replacing
from tools.intonation.corpus import mandarin_examples, sentences
from tools.intonation.generate import TRAINING, Example, generate
from tools.intonation.network import build, export

BATCH = 16
GENERATED = 20000
# The paper weights its one-frame phrase states by 20. A phrase's time is never that sharp, so it
# is labelled over several steps and each weighs less.
PHRASE_STEPS = 5
PHRASE_WEIGHT = 20 / PHRASE_STEPS
_PADDING = -100


class Item(NamedTuple):
    features: Array
    path: StatePath


def items_of(examples: list[Example]) -> list[Item]:
    """The examples that have voice, shortest first."""
    contours = [(prepare(example.f0_hz), example.commands) for example in examples]
    items = [Item(features(c), path_on(c, commands)) for c, commands in contours if c is not None]
    return sorted(items, key=lambda item: item.features.shape[1])


def batch_loss(
    network: torch.nn.Module, loss: Loss, items: list[Item], rng: np.random.Generator
) -> torch.Tensor:
    """The loss on neighbours in length, at a random tempo and each with its own pitch range."""
    first = int(rng.integers(1 - BATCH, len(items)))
    batch = items[max(first, 0) : first + BATCH]
    stretch = rng.uniform(0.85, 1.3)
    # Few distinct lengths let torch reuse its convolution plans.
    frames = (int(batch[-1].features.shape[1] * stretch) // 64 + 1) * 64
    inputs = np.zeros((len(batch), 2, frames), np.float32)
    labels = np.full((len(batch), frames // STRIDE), _PADDING)
    for row, item in enumerate(batch):
        source = (np.arange(int(item.features.shape[1] * stretch)) / stretch).astype(int)
        inputs[row, :, : len(source)] = item.features[:, source]
        inputs[row, 0] *= np.exp(rng.normal(0, 0.15))
        inputs[row, 0] += rng.normal(0, 0.15) * inputs[row, 1]
        _label(labels[row, : len(source) // STRIDE], item.path, stretch)
    logits = network(torch.from_numpy(inputs))
    if loss == "ce":
        weight = torch.ones(logits.shape[1])
        weight[PHRASE] = PHRASE_WEIGHT
        return functional.cross_entropy(logits, torch.from_numpy(labels), weight)
    return functional.ctc_loss(
        logits.log_softmax(dim=1).permute(2, 0, 1),
        torch.from_numpy(np.concatenate([item.path.kind for item in batch])),
        torch.from_numpy((labels != _PADDING).sum(axis=1)),
        torch.tensor([len(item.path.kind) for item in batch]),
        zero_infinity=True,
    )


def _label(labels: Array, path: StatePath, stretch: float) -> None:
    onsets, offsets = np.rint(np.array([path.onset, path.offset]) * stretch / STRIDE).astype(int)
    labels[:] = 0
    for at in onsets[path.kind == PHRASE]:
        labels[max(at - PHRASE_STEPS // 2, 0) : at + PHRASE_STEPS // 2 + 1] = PHRASE
    for kind, onset, offset in zip(path.kind, onsets, offsets, strict=True):
        if kind != PHRASE:
            labels[onset:offset] = kind


def train(loss: Loss, signed: bool, items: list[Item], steps: int, work: Path) -> torch.nn.Module:
    torch.manual_seed(0)
    network = build(signed)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    checkpoint = (work / model_name(loss, signed)).with_suffix(".pt")
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    recent = []
    for step in range(done + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = 4e-3 * min(step / 100, 1 - (step - 1) / steps)
        value = batch_loss(network, loss, items, np.random.default_rng(step))
        optimiser.zero_grad()
        value.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        recent.append(value.item())
        if step % 500 == 0 or step == steps:
            print(
                f"{checkpoint.stem}: step {step} of {steps}, loss {np.mean(recent):.3f}", flush=True
            )
            recent.clear()
            with replacing(checkpoint) as file:
                torch.save((step, network.state_dict(), optimiser.state_dict()), file)
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("--manifest", type=Path)
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--out", type=Path, help="folder for the networks; WORK/models by default")
    options = parser.parse_args()
    options.out = options.out or options.work / "models"
    torch.set_num_threads(1)
    signed = options.manifest is not None
    if signed:
        examples = mandarin_examples([c for c in sentences(options.manifest) if not c.held_out])
    else:
        examples = generate(TRAINING, GENERATED, seed=0)
    items = items_of(examples)
    for folder in options.work, options.out:
        folder.mkdir(parents=True, exist_ok=True)
    for loss in "ce", "ctc":
        network = train(loss, signed, items, options.steps, options.work)
        export(network, options.out / model_name(loss, signed))


if __name__ == "__main__":
    main()
