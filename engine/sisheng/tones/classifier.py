"""The BLSTM that names the tones of a window of syllables."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sisheng.arrays import Array
from sisheng.runtime import open_model


@dataclass(slots=True)
class Window:
    """Up to five syllables, the newest last. The classifier fills in `probabilities`."""

    inputs: Array
    measures: Array
    probabilities: list[list[float]] = field(default_factory=list)


class Classifier:
    def __init__(self, path: Path) -> None:
        self._model = open_model(path)

    def answer(self, windows: list[Window]) -> None:
        """Give each window's syllables their probabilities of tones 1 to 5, in one batch."""
        inputs = np.concatenate([window.inputs for window in windows], axis=1)
        (probabilities,) = self._model.run(None, {"window": inputs})
        rounded = np.rint(probabilities.swapaxes(0, 1).astype(np.float64) * 1e5) / 1e5
        for window, answer in zip(windows, rounded.tolist(), strict=True):
            window.probabilities = answer
