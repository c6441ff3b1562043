"""Trained networks to the files that the engine loads."""

from __future__ import annotations

import copy
import tempfile
import warnings
from itertools import accumulate
from pathlib import Path

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn.functional import pad

from sisheng.pipeline.encoder import SLOTS_HEARD
from sisheng.pipeline.features import WINDOW
from sisheng.pipeline.inputs import INPUTS
from sisheng.pipeline.units import UNITS
from sisheng.storage import replacing, write_whole
from tools.training.networks import Encoder, ToneNetwork

_EXTRA = 4  # two pinned units, and two idle ones that keep the width a multiple of four
_PINS = torch.tensor([20.0, -20.0, 0.0, 0.0])
# Input gate shut, forget and output gates open: the cell keeps the value that it was given.
_HOLDING_GATES = torch.tensor([-20.0, 20.0, 0.0, 20.0])[:, None].expand(4, _EXTRA)


def _pinned(encoder: Encoder) -> Encoder:
    """The same function, with units in every layer that always give 1 and -1.

    onnxruntime scales 8-bit activations by the extremes of a whole batch. Pinning the extremes
    makes each stream's result independent of chunk sizes and of other streams.
    """
    width, pitch_width = encoder.front.out_features, encoder.pitch_front.out_features
    # Which layers' outputs each layer's inputs are made of.
    sources = {name: [width] for name in ("lower", "upper", "units", "summary")}
    sources |= {"pitch": [pitch_width], "tone": [width, pitch_width, pitch_width]}
    state = {}
    for name, value in encoder.state_dict().items():
        layer, kind = name.split(".")
        if kind.startswith("weight") and layer in sources:
            parts = [value] if "hh" in kind else value.split(sources[layer], 1)
            value = torch.cat([pad(part, (0, _EXTRA)) for part in parts], 1)
        if layer not in ("units", "summary"):
            biases = _PINS[None] if "front" in layer else _HOLDING_GATES
            gates = value.unflatten(0, (len(biases), -1))
            extra = gates.new_zeros(len(biases), _EXTRA, *value.shape[1:])
            value = torch.cat([gates, biases if "bias" in kind else extra], 1).flatten(0, 1)
        state[name] = value
    wider = Encoder(width + _EXTRA, pitch_width + _EXTRA)
    wider.load_state_dict(state)
    return wider.eval()


class _StreamingEncoder(nn.Module):
    """Gives probabilities, and takes a state that starts at zero."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = _pinned(encoder)
        self.pins, self.free = self.encoder.new_state(1), self.encoder.new_state(1) + 1
        for n, end in enumerate(accumulate(self.encoder.state_sizes)):
            self.pins[..., end - _EXTRA : end] = _PINS if n % 2 else _PINS.sign()
            self.free[..., end - _EXTRA : end] = 0

    def forward(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        units, summary, state = self.encoder(inputs, state + self.pins)
        # A leading 0 keeps that dimension in ONNX, where a computed shape costs four more nodes.
        return _Slots.apply(units).softmax(-1), summary, state * self.free


class _Slots(torch.autograd.Function):
    @staticmethod
    def forward(_: object, units: Tensor) -> Tensor:
        return units.unflatten(-1, (SLOTS_HEARD, UNITS))

    @staticmethod
    def symbolic(graph: torch.Graph, units: torch.Value) -> torch.Value:
        shape = graph.op("Constant", value_t=torch.tensor([0, 0, -1, UNITS]))  # type: ignore[attr-defined]
        return graph.op("Reshape", units, shape)  # type: ignore[attr-defined]


class _Probabilities(nn.Module):
    def __init__(self, tones: ToneNetwork, temperature: float) -> None:
        super().__init__()
        self.tones = tones
        self.temperature = temperature

    def forward(self, window: Tensor) -> Tensor:
        return (self.tones(window) / self.temperature).softmax(-1)


def _export(model: nn.Module, inputs: dict[str, Tensor], outputs: list[str], path: Path) -> None:
    axes = {name: {0: "time", 1: "batch"} for name in [*inputs, *outputs]}
    axes |= {name: {1: "batch"} for name in axes if "state" in name}
    with warnings.catch_warnings(action="ignore"), replacing(path) as file:
        # The newer exporter has been reported to freeze a bidirectional LSTM's length.
        torch.onnx.export(
            model.eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            dynamo=False,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=17,
        )


def export_encoder(encoder: Encoder, path: Path, quantise: bool = True) -> None:
    model = _StreamingEncoder(copy.deepcopy(encoder).cpu())
    inputs = {"inputs": torch.zeros(2, 1, INPUTS), "state": torch.zeros_like(model.pins)}
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / "encoder.onnx"
        _export(model, inputs, ["units", "summary", "next_state"], draft)
        if quantise:
            # Seven-bit weights cannot overflow the sums of processors without VNNI.
            quantize_dynamic(draft, draft, per_channel=True, reduce_range=True)
        write_whole(path, draft.read_bytes())


def export_tones(tones: ToneNetwork, path: Path, temperature: float = 1.0) -> None:
    model = _Probabilities(copy.deepcopy(tones).cpu(), temperature)
    _export(model, {"window": torch.zeros(WINDOW, 1, tones.front.in_features)}, ["tones"], path)
