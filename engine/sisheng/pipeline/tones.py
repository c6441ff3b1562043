"""The BLSTM that names the tones of a window of syllables."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sisheng.events import Voice
from sisheng.pipeline.history import WindowFeatures
from sisheng.runtime import open_model


class Opinion(NamedTuple):
    """What was heard in a window. The lists have a row for each of its places."""

    probabilities: list[list[float]]  # of tones 1 to 5
    strays: list[float]  # how likely each is to be no tone at all
    measures: list[list[float]]
    voice: Voice | None


class ToneModel:
    def __init__(self, path: Path) -> None:
        self._model = open_model(path)

    def name(self, streams: Sequence[Sequence[WindowFeatures]]) -> list[list[Opinion]]:
        """An opinion of each window of each stream, from one call."""
        inputs = [window.inputs for windows in streams for window in windows]
        if not inputs:
            return [[] for _ in streams]
        (tones,) = self._model.run(None, {"window": np.concatenate(inputs, axis=1)})
        shapes = tones.swapaxes(0, 1).astype(np.float64) + 1e-30
        tonal = shapes[..., :5].sum(axis=2, keepdims=True)
        rounded = iter((np.rint(shapes[..., :5] / tonal * 1e5) / 1e5).tolist())
        strays = iter((1 - tonal[..., 0]).tolist())
        return [
            [Opinion(next(rounded), next(strays), w.measures.tolist(), w.voice) for w in windows]
            for windows in streams
        ]
