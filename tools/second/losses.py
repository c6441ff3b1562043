"""What the second hearing learns from its labels."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from sisheng.pipeline.stretch import MEL_BANDS
from sisheng.units import INITIALS
from tools.second.batches import Batch
from tools.second.network import SecondHearing
from tools.training.examples import UNKNOWN
from tools.training.loop import DEVICE, Losses, half_precision

# Tones from a dictionary are sometimes not what was said. Allowing for that keeps the network
# from learning to hear the word in order to explain them.
_MISLABELLED_SHARE = 0.04
_TAUGHT_WEIGHT = 2.0


def _masked(mel: Tensor) -> Tensor:
    """Up to two runs of bands are hidden in each take, but never the lowest."""
    lowest = torch.randint(8, MEL_BANDS, (2, len(mel), 1), device=DEVICE)
    above = torch.arange(MEL_BANDS, device=DEVICE) - lowest
    hidden = ((above >= 0) & (above < torch.randint_like(lowest, -8, 10))).any(0)
    return torch.where(hidden[..., None], mel.mean(1, keepdim=True), mel)


def _weights(batch: Batch, among_weight: float) -> Tensor:
    counts = batch.inputs[-1].to(DEVICE)[:, None]
    # A made tone among natural ones is what shows the network that the word cannot be trusted.
    among = counts - batch.taught.sum(1, keepdim=True) >= 2
    made = torch.where(among, among_weight, _TAUGHT_WEIGHT)
    # A word's few syllables would otherwise count for little beside a sentence's.
    weights = torch.where(batch.taught, made, 1) * counts**-0.3 * (batch.shapes != UNKNOWN)
    return weights / weights.sum().clamp(min=1)


def losses(model: SecondHearing, batch: Batch, among_weight: float) -> Losses:
    mel, *others = batch.inputs
    with half_precision():
        shapes, sounds = (each.float() for each in model(_masked(mel), *others))
    labels = batch.shapes.clamp(min=0)[..., None, None].expand(-1, -1, 2, 1)
    right = shapes.softmax(-1).gather(-1, labels)[..., 0]
    doubt = torch.where(batch.taught, 0.005, _MISLABELLED_SHARE)[..., None]
    surprise = -((1 - doubt) * right + doubt / 5).log()
    both, pitch = (_weights(batch, among_weight)[..., None] * surprise).sum((0, 1))
    initials, finals = sounds.flatten(0, 1).tensor_split([len(INITIALS)], 1)
    said = batch.sounds.flatten(0, 1)
    return {
        "tones": both,
        "pitch": 0.5 * pitch,
        "initials": 0.15 * cross_entropy(initials, said[:, 0], ignore_index=UNKNOWN),
        "finals": 0.15 * cross_entropy(finals, said[:, 1], ignore_index=UNKNOWN),
    }
