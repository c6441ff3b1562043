"""Trained networks to the files that the engine loads."""

import copy
import io
import tempfile
import warnings
from itertools import accumulate
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn.functional import pad

from sisheng.pipeline.encoder import SLOTS_HEARD
from sisheng.pipeline.features import WINDOW
from sisheng.pipeline.inputs import INPUTS
from sisheng.storage import write_whole
from sisheng.units import UNITS
from tools.training.networks import Encoder, ToneNetwork

EXTRA_UNITS = 4  # two pinned units, and two idle ones that keep the width a multiple of four
_PINS = torch.tensor([20.0, -20.0, 0.0, 0.0])
# Input gate shut, forget and output gates open: the cell keeps the value that it was given.
_HOLDING_GATES = torch.tensor([-20.0, 20.0, 0.0, 20.0])[:, None].expand(4, EXTRA_UNITS)


def encoder_sources(encoder: Encoder) -> dict[str, list[int]]:
    """The widths of the outputs that each layer's input is made of."""
    width, pitch_width = encoder.front.out_features, encoder.pitch_front.out_features
    sources = {name: [width] for name in ("lower", "upper", "units", "summary")}
    return sources | {"pitch": [pitch_width], "tone": [width, pitch_width, pitch_width]}


def _pinned(encoder: Encoder) -> Encoder:
    """The same function, with units in every layer that always give 1 and -1.

    onnxruntime scales 8-bit activations by the extremes of a whole batch. Pinning the extremes
    makes each stream's result independent of chunk sizes and of other streams.
    """
    width, pitch_width = encoder.front.out_features, encoder.pitch_front.out_features
    sources, state = encoder_sources(encoder), {}
    for name, value in encoder.state_dict().items():
        layer, kind = name.split(".")
        if kind.startswith("weight") and layer in sources:
            parts = [value] if "hh" in kind else value.split(sources[layer], 1)
            value = torch.cat([pad(part, (0, EXTRA_UNITS)) for part in parts], 1)
        if layer not in ("units", "summary"):
            biases = _PINS[None] if "front" in layer else _HOLDING_GATES
            gates = value.unflatten(0, (len(biases), -1))
            extra = gates.new_zeros(len(biases), EXTRA_UNITS, *value.shape[1:])
            value = torch.cat([gates, biases if "bias" in kind else extra], 1).flatten(0, 1)
        state[name] = value
    wider = Encoder(width + EXTRA_UNITS, pitch_width + EXTRA_UNITS)
    wider.load_state_dict(state)
    return wider.eval()


class _StreamingEncoder(nn.Module):
    """Gives probabilities, and takes a state that starts at zero."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = _pinned(encoder)
        self.pins, self.free = self.encoder.new_state(1), self.encoder.new_state(1) + 1
        for n, end in enumerate(accumulate(self.encoder.state_sizes)):
            self.pins[..., end - EXTRA_UNITS : end] = _PINS if n % 2 else _PINS.sign()
            self.free[..., end - EXTRA_UNITS : end] = 0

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


def onnx_of(
    model: nn.Module,
    inputs: dict[str, Tensor],
    outputs: list[str],
    axes: dict[str, dict[int, str]],
    fold: bool = False,
) -> onnx.ModelProto:
    """Unless constants are folded, every weight keeps its name."""
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The newer exporter has been reported to freeze a bidirectional LSTM's length.
        torch.onnx.export(
            model.eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            dynamo=False,
            do_constant_folding=fold,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=20,
        )
    return onnx.load_from_string(file.getvalue())


def write_quantised(graph: onnx.ModelProto, path: Path, **choice: Any) -> None:
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / path.name
        onnx.save(graph, draft)
        # Seven-bit weights cannot overflow the sums of processors without VNNI.
        quantize_dynamic(draft, draft, per_channel=True, reduce_range=True, **choice)
        write_whole(path, draft.read_bytes())


def _streamed(model: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> onnx.ModelProto:
    axes = {name: {0: "time", 1: "batch"} for name in [*inputs, *outputs]}
    axes |= {name: {1: "batch"} for name in axes if "state" in name}
    return onnx_of(model, inputs, outputs, axes, fold=True)


def export_encoder(encoder: Encoder, path: Path, quantise: bool = True) -> None:
    model = _StreamingEncoder(copy.deepcopy(encoder).cpu())
    inputs = {"inputs": torch.zeros(2, 1, INPUTS), "state": torch.zeros_like(model.pins)}
    graph = _streamed(model, inputs, ["units", "summary", "next_state"])
    if quantise:
        write_quantised(graph, path)
    else:
        write_whole(path, graph.SerializeToString())


def export_tones(tones: ToneNetwork, path: Path, temperature: float = 1.0) -> None:
    model = _Probabilities(copy.deepcopy(tones).cpu(), temperature)
    window = torch.zeros(WINDOW, 1, tones.front.in_features)
    write_whole(path, _streamed(model, {"window": window}, ["tones"]).SerializeToString())
