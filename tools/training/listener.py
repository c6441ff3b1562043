"""Training the encoder and the BLSTM together."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, interpolate

from sisheng.arrays import Array
from sisheng.syllables.encoder import SLOTS_HEARD, SUMMARY
from sisheng.syllables.inputs import BANDS, FIRST_MEL
from sisheng.syllables.units import UNITS
from sisheng.tones.features import FEATURES, OPEN, PARTS, WINDOW
from tools.training.examples import EXAMPLE, SHARD, STEPS, UNKNOWN
from tools.training.loop import DEVICE, train
from tools.training.networks import LAYERS, TONES, Listener

Batch = dict[str, Tensor]


@dataclass
class Recipe:
    steps: int = 20000
    batch: int = 512
    width: int = 256
    rate: float = 4e-3
    weight_decay: float = 0.1
    dropout: float = 0.15
    blur: float = 1.0
    """How hard the spectrum is masked and bent."""


def _tensors(examples: Array) -> Batch:
    return {
        name: torch.from_numpy(examples[name].copy()).to(DEVICE) for name in EXAMPLE.names or ()
    }


class Pool:
    """Examples on the training device. Shards that appear later replace the oldest."""

    def __init__(self, folder: Path, capacity: int) -> None:
        self._folder = folder
        self._shards = -(-capacity // SHARD)
        self._seen: set[Path] = set()
        self._store = {
            name: one.new_empty((self._shards * SHARD, *one.shape[1:]))
            for name, one in _tensors(np.zeros(1, EXAMPLE)).items()
        }
        self.refresh(self._shards)

    def refresh(self, most: int) -> None:
        for path in sorted(set(self._folder.glob("*.npy")) - self._seen)[:most]:
            first = len(self._seen) % self._shards * SHARD
            for name, values in _tensors(np.load(path)).items():
                self._store[name][first : first + SHARD] = values
            self._seen.add(path)

    def draw(self, count: int) -> Batch:
        held = min(len(self._seen), self._shards) * SHARD
        chosen = torch.randint(held, (count,), device=DEVICE)
        return {name: values[chosen] for name, values in self._store.items()}


def _blurred(inputs: Tensor, strength: float) -> Tensor:
    """Bend and mask the spectrum, differently for each example, so that no voice is learned."""
    count = inputs.shape[1]
    mel = inputs[..., FIRST_MEL:].unflatten(-1, (2, BANDS))
    curve = interpolate(torch.randn(count, 1, 8, device=DEVICE), BANDS, mode="linear")
    mel = mel + strength * (0.06 * curve + 0.04 * torch.randn_like(mel))
    bands = torch.arange(BANDS, device=DEVICE)
    for span in (STEPS, STEPS // 16):
        shape = STEPS // span, count, 1, 1
        reach = torch.rand(shape, device=DEVICE) * 9 * strength - 2
        masked = (bands - torch.rand(shape, device=DEVICE) * BANDS).abs() < reach
        mel = torch.where(masked.repeat_interleave(span, 0), mel.mean(-1, keepdim=True), mel)
    return torch.cat([inputs[..., :FIRST_MEL], mel.flatten(-2)], dim=-1)


def _windows(batch: Batch, summary: Tensor) -> Tensor:
    """The BLSTM's input, (WINDOW, examples * windows, inputs), as the engine pools it."""
    totals = torch.nn.functional.pad(summary.transpose(0, 1).cumsum(1), (0, 0, 1, 0))
    parts = batch["parts"].long()
    edges = totals.gather(1, parts.flatten(1)[..., None].expand(-1, -1, SUMMARY))
    edges = edges.view(-1, WINDOW, PARTS, 2, SUMMARY)
    lengths = parts.diff().clamp(min=1).view(-1, WINDOW, PARTS, 1)
    pooled = ((edges[..., 1, :] - edges[..., 0, :]) / lengths).flatten(2)
    return torch.cat([batch["features"].view(-1, WINDOW, FEATURES), pooled], -1).transpose(0, 1)


def _loss(logits: Tensor, labels: Tensor, smoothing: float = 0.0) -> Tensor:
    labels = labels.flatten().long()
    total = cross_entropy(
        logits.reshape(len(labels), -1),
        labels,
        ignore_index=UNKNOWN,
        label_smoothing=smoothing,
        reduction="sum",
    )
    return total / (labels != UNKNOWN).sum().clamp(min=1)


def _by_step(slots: Tensor) -> Tensor:
    return slots.unfold(1, SLOTS_HEARD, 2).transpose(0, 1)


class Trainer:
    def __init__(self, model: Listener, pool: Pool, recipe: Recipe) -> None:
        self._model, self._pool, self._recipe = model, pool, recipe
        self._state = torch.zeros(2 * LAYERS, recipe.batch, recipe.width, device=DEVICE)
        self._calls = 0

    def losses(self) -> dict[str, Tensor]:
        self._calls += 1
        if self._calls % 20 == 0:
            self._pool.refresh(4)
        model, batch = self._model, self._pool.draw(self._recipe.batch)
        inputs = _blurred(batch["inputs"].transpose(0, 1) / 127, self._recipe.blur)
        units, summary, state = model.encoder(inputs, self._state)
        windows = _windows(batch, summary)
        heard = model.tones(windows)[-2:], model.tones_without_qta(windows)[-2:]
        slot_tones = model.slot_tones(summary)
        # Some examples go on from where others ended, so that long streams hold no surprise.
        self._state = state.detach() * (torch.rand_like(self._state[:1, :, :1]) < 0.25)
        tones = batch["tones"].view(-1, WINDOW).T[-2:]
        return {
            "units": 0.7 * _loss(units, _by_step(batch["units"]), 0.02),
            "tones": 0.7 * _loss(heard[0], tones, 0.02),
            "without_qta": 0.7 * _loss(heard[1], tones, 0.02),
            "slot_tones": 0.3 * _loss(slot_tones, _by_step(batch["slot_tones"])[..., 1]),
        }


def _share(right: Tensor, counted: Tensor) -> str:
    return f"{100 * (right & counted).sum() / counted.sum():.1f}%"


def watch(model: Listener, batch: Batch) -> str:
    """Accuracy on held-out speakers, given their labelled boundaries."""
    inputs = batch["inputs"].transpose(0, 1) / 127
    state = inputs.new_zeros(2 * LAYERS, inputs.shape[1], model.encoder.front.out_features)
    units, summary, _ = model.encoder(inputs, state)
    sounds = _by_step(batch["units"])
    named = units.unflatten(-1, (SLOTS_HEARD, UNITS)).argmax(-1) == sounds
    logits = model.tones(_windows(batch, summary)).transpose(0, 1)
    right = logits.reshape(*batch["tones"].shape, TONES).argmax(-1) == batch["tones"]
    known, retoned = batch["tones"] != UNKNOWN, batch["retoned"][:, None, None] > 0
    first = batch["features"][..., OPEN] > 0
    final = first.roll(-1, -1)
    return (
        f"| held out: sounds {_share(named, sounds > 0)}"
        f" first {_share(right, known & first & ~retoned)}"
        f" final {_share(right, known & final & ~retoned)}"
        f" retoned {_share(right, known & final & retoned)}"
    )


def train_listener(pool: Pool, held_out: Array, checkpoint: Path, recipe: Recipe) -> Listener:
    torch.set_float32_matmul_precision("high")
    model = Listener(recipe.width, recipe.dropout).to(DEVICE)
    watched = _tensors(held_out[:2000])
    train(
        model,
        Trainer(model, pool, recipe).losses,
        checkpoint,
        recipe.steps,
        recipe.rate,
        recipe.weight_decay,
        lambda averaged: watch(averaged, watched) if len(held_out) else "",  # type: ignore[arg-type]
    )
    return model
