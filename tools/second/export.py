"""The second hearing to the file that the engine loads, and back."""

import tempfile
import warnings
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from sisheng.audio.clock import STEP_FRAMES
from sisheng.pipeline.features import FEATURES
from sisheng.pipeline.stretch import MEL_BANDS, PITCH_CUES, SYLLABLE_PARTS, Stretch
from sisheng.storage import write_whole
from tools.second.network import SecondHearing


class _OneStretch(nn.Module):
    def __init__(self, model: SecondHearing) -> None:
        super().__init__()
        self.model = model

    def forward(self, *stretch: Tensor) -> tuple[Tensor, Tensor]:
        shapes, sounds = self.model([stretch])
        return shapes, sounds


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
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        draft = Path(folder) / "second.onnx"
        torch.onnx.export(
            _OneStretch(model.cpu()).eval(),
            example,
            draft,
            dynamo=False,
            do_constant_folding=False,
            input_names=list(Stretch._fields),
            output_names=["shapes", "sounds"],
            dynamic_axes=axes,
            opset_version=20,
        )
        graph = onnx.load(draft).graph
        others = [node.name for node in graph.node if "/whisper/" not in node.name]
        quantize_dynamic(
            draft,
            draft,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=others + [f"{name}_MatMul" for name in others],
            per_channel=True,
            reduce_range=True,  # seven bits cannot overflow the sums of processors without VNNI
        )
        write_whole(path, draft.read_bytes())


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
