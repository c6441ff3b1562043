"""The small recurrent network that picks the pitch among the periods on offer.

It runs on every frame, where one onnxruntime call would cost several times its arithmetic, so
it is stepped in numba: a dense layer, a GRU, and one score for each pitch bin and for voicing.
"""

from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from sisheng.arrays import Array
from sisheng.compiling import kernel
from sisheng.errors import ModelError
from sisheng.pitch.periodicity import CUES

WIDTH = 64
BINS = 87
LOWEST_HZ = 50.0
HIGHEST_HZ = 600.0
BINS_PER_OCTAVE = 24
DELAY_FRAMES = 3
"""The network speaks of the frame whose centre lies this far before the newest sample."""


class Weights(NamedTuple):
    """Each layer as (inputs + 1, outputs) float32, with the bias in the last row."""

    dense: Array
    gru_input: Array
    gru_state: Array
    scores: Array


def load_weights(path: Path) -> Weights:
    shapes = (
        (CUES + 1, WIDTH),
        (WIDTH + 1, 3 * WIDTH),
        (WIDTH + 1, 3 * WIDTH),
        (WIDTH + 1, BINS + 1),
    )
    try:
        with np.load(path) as stored:
            layers = zip(Weights._fields, shapes, strict=True)
            return Weights(*(stored[name].astype(np.float32).reshape(to) for name, to in layers))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise ModelError(f"{path} is missing or is not a pitch model.") from error


@kernel(fastmath=True)
def _affine(inputs: Array, layer: Array, out: Array) -> None:
    count, width = len(layer) - 1, layer.shape[1]
    for j in range(width):
        out[j] = layer[count, j]
    for i in range(0, count, 4):
        a, b, c, d = inputs[i], inputs[i + 1], inputs[i + 2], inputs[i + 3]
        for j in range(width):
            out[j] += (
                a * layer[i, j] + b * layer[i + 1, j] + c * layer[i + 2, j] + d * layer[i + 3, j]
            )


@kernel(fastmath=True, error_model="numpy", inline="always")
def _tanh(x: np.float32) -> np.float32:
    """A Padé approximant, good to 1e-4, which unlike libm's tanh vectorises."""
    x = min(max(x, np.float32(-4.97)), np.float32(4.97))
    s = x * x
    above = np.float32(135135) + s * (np.float32(17325) + s * (np.float32(378) + s))
    below = np.float32(135135) + s * (
        np.float32(62370) + s * (np.float32(3150) + s * np.float32(28))
    )
    return x * above / below


@kernel(fastmath=True, error_model="numpy")
def step(cues: Array, weights: Weights, state: Array, scratch: Array, scores: Array) -> None:
    """Advance `state` (WIDTH,) by one frame and fill `scores`: BINS logits, then voicing's.

    `scratch` is (3, 3 * WIDTH) float32.
    """
    dense, new, old = scratch[0], scratch[1], scratch[2]
    half = np.float32(0.5)
    _affine(cues, weights.dense, dense)
    for j in range(WIDTH):
        dense[j] = max(dense[j], np.float32(0))
    _affine(dense, weights.gru_input, new)
    _affine(state, weights.gru_state, old)
    for j in range(2 * WIDTH):
        dense[j] = half + half * _tanh(half * (new[j] + old[j]))
    for j in range(WIDTH):
        candidate = _tanh(new[2 * WIDTH + j] + dense[j] * old[2 * WIDTH + j])
        state[j] = candidate + dense[WIDTH + j] * (state[j] - candidate)
    _affine(state, weights.scores, scores)
