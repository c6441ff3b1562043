"""Soft targets from earlier models.

With a few hours of speech, a long run learns its labels by heart. The average of several short
runs does better than any of them, and a long run towards that average keeps most of the gain.
"""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from sisheng.pipeline.encoder import SLOTS_HEARD
from sisheng.pipeline.features import OPEN
from tools.second.batches import batches_of
from tools.second.network import SecondHearing
from tools.training.examples import UNKNOWN, WINDOWS
from tools.training.loop import DEVICE, half_precision
from tools.training.networks import SHAPES, Listener
from tools.training.pool import Batch, inputs_of, windows_of

_LIKELIEST_UNITS = 6


@torch.no_grad()
def opinions(model: Listener, batch: Batch) -> list[Tensor]:
    """Probabilities, examples first: of units, and of each window's last two tones."""
    inputs = inputs_of(batch)
    with half_precision():
        units, summary, _ = model.encoder(inputs, model.encoder.new_state(inputs.shape[1]))
        tones = model.tones(windows_of(batch, summary))[-2:]
    units, tones = (
        logits.float().softmax(-1).transpose(0, 1)
        for logits in (units.unflatten(-1, (SLOTS_HEARD, -1)), tones)
    )
    return [units, tones.unflatten(0, (-1, WINDOWS))]


def _from_listeners(teachers: Sequence[Listener], batch: Batch) -> Batch:
    answers = zip(*(opinions(teacher, batch) for teacher in teachers), strict=True)
    units, tones = (torch.stack(each).mean(0) for each in answers)
    shares, likeliest = units.topk(_LIKELIEST_UNITS)
    return {
        "likeliest_units": likeliest.to(torch.uint8),
        "soft_units": (shares / shares.sum(-1, keepdim=True)).half(),
        "soft_tones": tones.half(),
    }


@torch.no_grad()
def _from_second(second: SecondHearing, shard: Path, batch: Batch) -> Tensor:
    """Its opinion of each window's last two tones, or zeros where it did not hear them."""
    by_syllable = torch.zeros(len(batch["tones"]), 1 + WINDOWS, SHAPES, device=DEVICE)
    for places, takes in batches_of(shard.with_suffix(".pickle")):
        with half_precision():
            heard = second(*takes.inputs).shapes[:, :WINDOWS, 0].float().softmax(-1)
        heard *= takes.shapes[:, :WINDOWS, None] != UNKNOWN
        by_syllable[places, 1 : 1 + heard.shape[1]] = heard
    # Each syllable is the last of one open window, and before a pause also of a closed one.
    last = (batch["features"][:, :, -1, OPEN] > 0).cumsum(1)
    rows = torch.arange(len(last), device=DEVICE)[:, None, None]
    return by_syllable[rows, torch.stack([last - 1, last], -1)].half()


def soft_targets(
    teachers: Sequence[Listener], second: SecondHearing | None, shard: Path, batch: Batch
) -> Batch:
    targets = _from_listeners(teachers, batch) if teachers else {}
    if second:
        labels = one_hot(batch["tones"][..., -2:].long().clamp(min=0), SHAPES).half()
        heard = _from_second(second, shard, batch)
        otherwise = targets.get("soft_tones", labels)
        targets["soft_tones"] = torch.where(heard.any(-1, keepdim=True), heard, otherwise)
    return targets
