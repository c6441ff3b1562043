"""Examples on disk. A shard is the same takes twice: .npy for the live hearing, and .pickle for
the second."""

import pickle
from pathlib import Path

import numpy as np
from numpy.random import Generator
from rich.progress import track

from sisheng.events import Voice
from sisheng.pitch.network import Weights
from sisheng.storage import replacing, write_whole
from tools.second.examples import example_of
from tools.training.augment import Augmenter, Take
from tools.training.examples import EXAMPLE, carried_voice, fill
from tools.training.workers import WORKERS

LONGEST_S = 6.0
SHARD = 512

_augmenter: Augmenter
_pitch: Weights


def _write_shard(
    path: Path, takes: list[tuple[Take, Voice | None]], pitch: Weights, rng: Generator
) -> None:
    second = [example_of(take, voice, pitch, rng) for take, voice in takes]
    write_whole(path.with_suffix(".pickle"), pickle.dumps(second))
    live = np.zeros(len(takes), EXAMPLE)
    for n, (take, voice) in enumerate(takes):
        fill(live[n], take, voice, pitch, rng)
    with replacing(path) as file:
        np.save(file, live)


def write_held_out(takes: list[Take], pitch: Weights, path: Path) -> None:
    """Examples with no carried voice, to watch training with."""
    _write_shard(path, [(take, None) for take in takes], pitch, np.random.default_rng(0))


def _adopt(augmenter: Augmenter, pitch: Weights) -> None:
    global _augmenter, _pitch
    _augmenter, _pitch = augmenter, pitch


def _make_shard(path: Path) -> None:
    rng = np.random.default_rng([2, int(path.stem)])
    takes = [_augmenter.take(rng) for _ in range(SHARD)]
    _write_shard(path, [(take, carried_voice(take.middle_st, rng)) for take in takes], _pitch, rng)


def write_examples(augmenter: Augmenter, pitch: Weights, folder: Path, count: int) -> None:
    """Fill `folder` with shards until it holds `count` examples, keeping those already there."""
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{n:05}.npy" for n in range(-(-count // SHARD))]
    missing = [path for path in paths if not path.exists()]
    with WORKERS.Pool(initializer=_adopt, initargs=(augmenter, pitch)) as pool:
        for _ in track(pool.imap_unordered(_make_shard, missing), "Making examples", len(missing)):
            pass
