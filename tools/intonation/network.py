"""The network that the CE and CTC models share, and its export."""

import warnings
from pathlib import Path

import torch
from torch import nn

from sisheng.intonation.networks import STRIDE
from sisheng.storage import replacing

CHANNELS = 48


def build(signed: bool) -> nn.Sequential:
    """[batch, 2, frames] -> [batch, classes, frames / STRIDE] logits.

    The paper's windows are 101, 81, 15 and 5 frames. Striding the first layer lets the others
    cover about the same time with a quarter of the work. Export folds the batch norms away.
    """
    layers: list[nn.Module] = []
    for inputs, window, stride in (2, 101, STRIDE), (CHANNELS, 33, 1), (CHANNELS, 9, 1):
        layers += [
            nn.Conv1d(inputs, CHANNELS, window, stride, window // 2),
            nn.BatchNorm1d(CHANNELS),
            nn.ReLU(),
        ]
    return nn.Sequential(*layers, nn.Conv1d(CHANNELS, 4 if signed else 3, 5, padding=2))


def export(network: nn.Module, path: Path) -> None:
    """Write ONNX that takes any length and answers with probabilities."""
    with (
        warnings.catch_warnings(action="ignore", category=DeprecationWarning),
        replacing(path) as file,
    ):
        torch.onnx.export(
            nn.Sequential(network, nn.Softmax(dim=1)).eval(),
            (torch.zeros(1, 2, 300),),
            file,  # type: ignore[arg-type]
            input_names=["contour"],
            output_names=["probabilities"],
            dynamic_axes={"contour": {2: "frames"}, "probabilities": {2: "steps"}},
            dynamo=False,
        )
