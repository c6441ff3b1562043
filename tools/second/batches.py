"""The second hearing's examples in padded batches, on the training device."""

import pickle
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from sisheng.arrays import Array
from sisheng.audio.clock import STEP_FRAMES, STEP_S
from tools.second.examples import Example
from tools.training.examples import UNKNOWN
from tools.training.loop import DEVICE

# Libraries plan their work anew for each shape, so lengths are rounded up to few values.
_STEPS_APART = 8
_TAKES_AT_ONCE = 128


class Batch(NamedTuple):
    inputs: tuple[Tensor, ...]  # of SecondHearing.forward
    shapes: Tensor
    taught: Tensor
    sounds: Tensor


def _steps(example: Example) -> int:
    return -(-len(example.stretch.pitch) // _STEPS_APART) * _STEPS_APART


def _padded(arrays: Sequence[Array], *least: int, filler: int = 0) -> Tensor:
    shape = np.max([each.shape for each in arrays] + [least] * bool(least), axis=0)
    together = np.full((len(arrays), *shape), filler, arrays[0].dtype)
    for place, each in zip(together, arrays, strict=True):
        place[tuple(map(slice, each.shape))] = each
    return torch.from_numpy(together).to(DEVICE)


def batch_of(examples: Sequence[Example]) -> Batch:
    stretches, shapes, taught, sounds = zip(*examples, strict=True)
    mels, cues, parts, features = zip(*stretches, strict=True)
    steps = max(map(_steps, examples))
    inputs = (
        _padded(mels, 0, steps * STEP_FRAMES).float(),
        _padded(cues, steps, 0).float(),
        _padded(parts, 0, 0, steps).float(),
        _padded(features).float(),
        _padded([np.ones(len(each), bool) for each in cues], steps),
        torch.tensor([len(each) for each in shapes]),
    )
    return Batch(
        inputs, _padded(shapes, filler=UNKNOWN), _padded(taught), _padded(sounds, filler=UNKNOWN)
    )


def _examples(shard: Path) -> list[Example]:
    return [each for each in pickle.loads(shard.read_bytes()) if each]


def batches_of(shard: Path) -> list[Batch]:
    examples = sorted(_examples(shard), key=_steps)
    firsts = range(0, len(examples), _TAKES_AT_ONCE)
    return [batch_of(examples[first : first + _TAKES_AT_ONCE]) for first in firsts]


def endless_batches(folder: Path, seconds: float, rng: Generator) -> Iterator[Batch]:
    """About `seconds` of takes of one length. Shards that appear meanwhile are used next."""
    waiting: dict[int, list[Example]] = defaultdict(list)
    used: set[Path] = set()
    while True:
        shards = set(folder.glob("*.pickle"))
        if not shards:
            raise SystemExit(f"{folder} is empty: run the examples stage of tools.train first.")
        used = used if shards - used else set()
        shard = min(shards - used, key=lambda _: rng.random())
        used.add(shard)
        for example in _examples(shard):
            steps = _steps(example)
            waiting[steps].append(example)
            if len(waiting[steps]) * steps * STEP_S >= seconds:
                yield batch_of(waiting.pop(steps))
