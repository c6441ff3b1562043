"""The engine's files back to the networks that they came from, so that training can go on."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor

from sisheng.pipeline.models import ENCODER_FILE, TONES_FILE
from tools.training.export import EXTRA_UNITS, encoder_sources
from tools.training.networks import Listener

_TORCH_GATES = [0, 2, 3, 1]  # ONNX orders an LSTM's gates input, output, forget, cell


def _weights(path: Path) -> dict[str, Tensor]:
    """By torch's names. The exporter renames matrices, but not the nodes that use them."""
    graph = onnx.load(path).graph
    stored = {each.name: torch.tensor(to_array(each)) for each in graph.initializer}

    def matrix(name: str) -> Tensor:
        if name.endswith("_quantized"):
            return (stored[name] * stored[name.replace("_quantized", "_scale")]).mT
        return stored[name] if stored[name].dim() == 3 else stored[name].T

    state = {name: value for name, value in stored.items() if name.endswith(".bias")}
    for node in graph.node:
        layer = ".".join(node.name.split("/")[1:-1])
        if node.op_type.startswith("MatMul"):
            state[f"{layer}.weight"] = matrix(node.input[1])
        elif node.op_type.endswith("LSTM"):
            parts = [*map(matrix, node.input[1:3]), *stored[node.input[3]].chunk(2, 1)]
            for kind, part in zip(
                ("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parts, strict=True
            ):
                for value, way in zip(part, ("", "_reverse"), strict=False):
                    gates = value.unflatten(0, (4, -1))[_TORCH_GATES]
                    state[f"{layer}.{kind}_l0{way}"] = gates.flatten(0, 1)
    return state


def restored_listener(folder: Path, dropout: float = 0.0) -> Listener:
    state = _weights(folder / ENCODER_FILE) | _weights(folder / TONES_FILE)
    model = Listener(len(state["encoder.front.bias"]) - EXTRA_UNITS, dropout)
    sources = encoder_sources(model.encoder)
    for name, value in state.items():
        part, layer, *_, kind = name.split(".")
        if part == "encoder" and kind.startswith("weight") and layer in sources:
            widths = sources[layer] if "hh" not in kind else [value.shape[1] - EXTRA_UNITS]
            columns = value.split([width + EXTRA_UNITS for width in widths], 1)
            value = torch.cat([each[:, :-EXTRA_UNITS] for each in columns], 1)
        if part == "encoder" and layer not in ("units", "summary"):
            gates = value.unflatten(0, (1 if "front" in layer else 4, -1))
            value = gates[:, :-EXTRA_UNITS].flatten(0, 1)
        state[name] = value
    model.load_state_dict(state, strict=False)  # the head that only helps training is not exported
    return model
