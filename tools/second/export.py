"""The second hearing to the file that the engine loads, and back."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from sisheng.audio.clock import STEP_FRAMES
from sisheng.pipeline.features import FEATURES
from sisheng.pipeline.stretch import MEL_BANDS, PITCH_CUES, SYLLABLE_PARTS, Stretch
from tools.second.network import SecondHearing
from tools.training.export import onnx_of, write_quantised


class _OneStretch(nn.Module):
    def __init__(self, model: SecondHearing) -> None:
        super().__init__()
        self.model = model

    def forward(self, *stretch: Tensor) -> tuple[Tensor, Tensor]:
        shapes, sounds = self.model(*(each[None] for each in stretch))
        return shapes[0], sounds[0]


def export_second(model: SecondHearing, path: Path) -> None:
    """Whisper's matrices get 8-bit weights. Every weight keeps its name, for `load_second`."""
    steps, syllables = 10, 2
    example = (
        torch.zeros(MEL_BANDS, steps * STEP_FRAMES),
        torch.zeros(steps, STEP_FRAMES * PITCH_CUES),
        torch.zeros(syllables, SYLLABLE_PARTS, steps),
        torch.zeros(syllables, FEATURES),
    )
    axes = {"mel": {1: "frames"}, "pitch": {0: "steps"}, "parts": {0: "syllables", 2: "steps"}}
    axes |= {name: {0: "syllables"} for name in ("features", "shapes", "sounds")}
    inputs = dict(zip(Stretch._fields, example, strict=True))
    graph = onnx_of(_OneStretch(model.cpu()), inputs, ["shapes", "sounds"], axes)
    others = [node.name for node in graph.graph.node if "/whisper/" not in node.name]
    excluded = others + [f"{name}_MatMul" for name in others]
    write_quantised(graph, path, op_types_to_quantize=["MatMul"], nodes_to_exclude=excluded)


def load_second(path: Path, dropout: float = 0.0) -> SecondHearing:
    """The network in an exported file, from which training can go on."""
    graph, model = onnx.load(path).graph, SecondHearing(dropout)
    stored = {each.name: torch.tensor(to_array(each)) for each in graph.initializer}
    state = {}
    for name in model.state_dict():
        # The quantiser turns each linear layer into a product with the transposed matrix.
        turned = f"model.{name}_Transposed"
        if f"{turned}_quantized" in stored:
            stored[turned] = stored[f"{turned}_quantized"] * stored[f"{turned}_scale"]
        state[name] = stored[turned].T if turned in stored else stored[f"model.{name}"]
    model.load_state_dict(state)
    return model.eval()
