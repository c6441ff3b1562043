"""The causal encoder: for each step, which sounds it hears and a summary of their tone."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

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


class Sounds(NamedTuple):
    """What the encoder heard in one stream's steps, and the state to go on from."""

    units: Array  # (steps, SLOTS_HEARD, UNITS) probabilities
    summaries: Array  # (steps, SUMMARY)
    state: Array


class EncoderModel:
    def __init__(self, path: Path) -> None:
        self._model = open_model(path)
        layers, _, width = self._model.get_inputs()[1].shape
        self._state_shape = layers, 1, width

    def new_state(self) -> Array:
        return np.zeros(self._state_shape, np.float32)

    def hear(self, streams: Sequence[tuple[Array, Array]]) -> list[Sounds]:
        """Advance each (inputs, state). Those with equally many steps share one call."""
        if len(streams) == 1:
            return self._run(streams)
        batches: dict[int, list[int]] = {}
        for n, (inputs, _) in enumerate(streams):
            batches.setdefault(len(inputs), []).append(n)
        heard: dict[int, Sounds] = {}
        for members in batches.values():
            heard.update(zip(members, self._run([streams[n] for n in members]), strict=True))
        return [heard[n] for n in range(len(streams))]

    def _run(self, batch: Sequence[tuple[Array, Array]]) -> list[Sounds]:
        if len(batch) == 1:
            ((inputs, state),) = batch
            units, summary, state = self._model.run(
                None, {"inputs": inputs[:, None], "state": state}
            )
            return [Sounds(units[:, 0], summary[:, 0], state)]
        each_inputs, states = zip(*batch, strict=True)
        feed = {
            "inputs": np.array(each_inputs).swapaxes(0, 1),
            "state": np.concatenate(states, axis=1),
        }
        units, summary, state = self._model.run(None, feed)
        units, summary = (np.ascontiguousarray(each.swapaxes(0, 1)) for each in (units, summary))
        # A copy, so that a stream which then falls idle does not keep the whole batch alive.
        return [Sounds(units[n], summary[n], state[:, n : n + 1].copy()) for n in range(len(batch))]
