"""Examples held on the training device, and batches of them as the networks take them."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from sisheng.arrays import Array
from sisheng.pipeline.encoder import SLOTS_HEARD, SUMMARY
from sisheng.pipeline.features import FEATURES, PARTS, WINDOW
from tools.training.examples import EXAMPLE, STEPS
from tools.training.loop import DEVICE
from tools.training.shards import SHARD

Batch = dict[str, Tensor]


def as_batch(examples: Array) -> Batch:
    return {
        name: torch.from_numpy(examples[name].copy()).to(DEVICE) for name in EXAMPLE.names or ()
    }


def inputs_of(batch: Batch) -> Tensor:
    return batch["inputs"].transpose(0, 1) / 127


def by_step(slots: Tensor) -> Tensor:
    """(examples, slots) labels as the encoder scores them: (steps, examples, SLOTS_HEARD)."""
    return slots.unfold(1, SLOTS_HEARD, 2).transpose(0, 1)


def windows_of(batch: Batch, summary: Tensor) -> Tensor:
    """The BLSTM's input, (WINDOW, examples * windows, inputs), pooled as the engine pools it."""
    steps = torch.arange(STEPS, device=DEVICE, dtype=torch.uint8)
    first, last = batch["parts"].flatten(1, 3).split(1, -1)
    inside = ((steps >= first) & (steps < last)).to(summary.dtype)
    pooled = inside @ summary.transpose(0, 1) / (last - first).clamp(min=1)
    features = batch["features"].view(-1, WINDOW, FEATURES).to(pooled.dtype)
    return torch.cat([features, pooled.view(-1, WINDOW, PARTS * SUMMARY)], -1).transpose(0, 1)


class Pool:
    """Shards that appear later replace the oldest. `annotate` adds fields to each as it comes."""

    def __init__(self, folder: Path, capacity: int, annotate: Callable[[Batch], Batch]) -> None:
        self._folder = folder
        self._annotate = annotate
        self._shards = -(-capacity // SHARD)
        self._seen: set[Path] = set()
        self._store: Batch = {}
        self._held = torch.tensor(0, device=DEVICE)
        self.refresh(self._shards)

    def refresh(self, most: int = 4) -> None:
        for path in sorted(set(self._folder.glob("*.npy")) - self._seen)[:most]:
            first, shard = len(self._seen) % self._shards * SHARD, as_batch(np.load(path))
            for name, values in (shard | self._annotate(shard)).items():
                if name not in self._store:
                    self._store[name] = values.new_empty((self._shards * SHARD, *values.shape[1:]))
                self._store[name][first : first + SHARD] = values
            self._seen.add(path)
            self._held.fill_(min(len(self._seen), self._shards) * SHARD)

    def draw(self, count: int) -> Batch:
        chosen = torch.randint(2**31, (count,), device=DEVICE) % self._held
        return {name: values[chosen] for name, values in self._store.items()}
