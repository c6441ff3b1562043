"""The causal encoder: for each step, which sounds it hears and a summary of their tone."""

from pathlib import Path

import numpy as np

from sisheng.arrays import Array
from sisheng.runtime import open_model

SLOTS_HEARD = 4
SLOT_LAG = 3
"""Step s scores four slots from `2 * s - SLOT_LAG` on. The first two are settled, with 60 ms or
more heard beyond them. The last two are a first look, and the next step scores them again."""

SUMMARY = 48
FLUSH_STEPS = 8
"""Steps of silence that end a stream, so that its last syllable closes."""


class Encoder:
    def __init__(self, path: Path) -> None:
        self._model = open_model(path)
        layers, _, width = self._model.get_inputs()[1].shape
        self._state_shape = layers, 1, width

    def new_state(self) -> Array:
        return np.zeros(self._state_shape, np.float32)

    def run(self, inputs: list[Array], states: list[Array]) -> list[tuple[Array, Array, Array]]:
        """Advance streams by the same number of steps, as one batch.

        Each gets (steps, SLOTS_HEARD, UNITS) probabilities, (steps, SUMMARY) and its new state.
        """
        if len(inputs) == 1:
            feed = {"inputs": inputs[0][:, None], "state": states[0]}
            units, summary, state = self._model.run(None, feed)
            return [(units[:, 0], summary[:, 0], state)]
        feed = {"inputs": np.stack(inputs, axis=1), "state": np.concatenate(states, axis=1)}
        # Copies, so that a stream which then falls idle does not keep the whole batch alive.
        units, summary, state = self._model.run(None, feed)
        return [
            (units[:, n].copy(), summary[:, n].copy(), state[:, n : n + 1].copy())
            for n in range(len(inputs))
        ]
