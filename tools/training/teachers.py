"""Soft targets from earlier models.

With a few hours of speech, a long run learns its labels by heart. The average of several short
runs does better than any of them, and a long run towards that average keeps most of the gain.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from sisheng.pipeline.encoder import SLOTS_HEARD
from tools.training.examples import WINDOWS
from tools.training.loop import half_precision
from tools.training.networks import Listener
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


def soft_targets(teachers: Sequence[Listener], batch: Batch) -> Batch:
    if not teachers:
        return {}
    answers = zip(*(opinions(teacher, batch) for teacher in teachers), strict=True)
    units, tones = (torch.stack(each).mean(0) for each in answers)
    shares, likeliest = units.topk(_LIKELIEST_UNITS)
    return {
        "likeliest_units": likeliest.to(torch.uint8),
        "soft_units": (shares / shares.sum(-1, keepdim=True)).half(),
        "soft_tones": tones.half(),
    }
