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
from sisheng.tones.features import FEATURES, OPEN, PARTS, QTA_FEATURES, WINDOW
from tools.training.examples import EXAMPLE, SHARD, STEPS, UNKNOWN
from tools.training.loop import DEVICE, train
from tools.training.networks import LAYERS, TONES, Listener

Batch = dict[str, Tensor]

_WRONG_LABELS = 0.06


@dataclass
class Recipe:
    steps: int = 20000
    batch: int = 384
    width: int = 320
    rate: float = 4e-3
    weight_decay: float = 0.1
    dropout: float = 0.15
    blur: float = 0.7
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
        self._held = torch.tensor(0, device=DEVICE)
        self.refresh(self._shards)

    def refresh(self, most: int) -> None:
        for path in sorted(set(self._folder.glob("*.npy")) - self._seen)[:most]:
            first = len(self._seen) % self._shards * SHARD
            for name, values in _tensors(np.load(path)).items():
                self._store[name][first : first + SHARD] = values
            self._seen.add(path)
            self._held.fill_(min(len(self._seen), self._shards) * SHARD)

    def draw(self, count: int) -> Batch:
        chosen = torch.randint(2**31, (count,), device=DEVICE) % self._held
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
    """The BLSTM's input, (examples * windows, WINDOW, inputs), as the engine pools it."""
    steps = torch.arange(STEPS, device=DEVICE, dtype=torch.uint8)
    first, last = batch["parts"].flatten(1, 3).split(1, -1)
    inside = ((steps >= first) & (steps < last)).to(summary.dtype)
    pooled = inside @ summary.transpose(0, 1) / (last - first).clamp(min=1)
    features = batch["features"].view(-1, WINDOW, FEATURES).to(pooled.dtype)
    return torch.cat([features, pooled.view(-1, WINDOW, PARTS * SUMMARY)], -1)


def _tone_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Allows for wrong labels: a network that fitted them would learn words in place of pitch."""
    logs, known = logits.float().log_softmax(-1), labels != UNKNOWN
    right = logs.gather(-1, labels.long().clamp(min=0)[..., None])[..., 0].exp()
    losses = -torch.log(right + _WRONG_LABELS / TONES) - 0.01 * logs.mean(-1)
    return (losses * known).sum() / known.sum().clamp(min=1)


def _unit_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return cross_entropy(logits.view(-1, UNITS), labels.flatten().long(), ignore_index=UNKNOWN)


def _by_step(slots: Tensor) -> Tensor:
    return slots.unfold(1, SLOTS_HEARD, 2).transpose(0, 1)


class Trainer:
    def __init__(self, model: Listener, pool: Pool, recipe: Recipe) -> None:
        self._model, self._pool, self._recipe = model, pool, recipe
        self._state = torch.zeros(2 * LAYERS, recipe.batch, recipe.width, device=DEVICE)
        self._qta = torch.zeros(model.tones.front.in_features, dtype=torch.bool, device=DEVICE)
        self._qta[list(QTA_FEATURES)] = True

    def losses(self) -> dict[str, Tensor]:
        model, batch = self._model, self._pool.draw(self._recipe.batch)
        inputs = _blurred(batch["inputs"].transpose(0, 1) / 127, self._recipe.blur)
        # About half the places for windows are empty; a fixed count keeps every shape the same.
        tones = batch["tones"].view(-1, WINDOW)[:, -2:]
        used = (tones != UNKNOWN).any(-1).float().argsort(descending=True)[: len(tones) * 4 // 9]
        # Some windows lose their qTA features, so that their worth can be measured afterwards.
        hidden = self._qta & (torch.rand(len(used), 1, device=DEVICE) < 0.15)
        with torch.autocast(DEVICE.type, torch.bfloat16, DEVICE.type == "cuda", False):
            units, summary, state = model.encoder(inputs, self._state.clone())
            windows = _windows(batch, summary).index_select(0, used).transpose(0, 1)
            losses = {
                "units": 0.7 * _unit_loss(units, _by_step(batch["units"])),
                "tones": 1.4 * _tone_loss(model.tones(windows * ~hidden)[-2:], tones[used].T),
                "slot_tones": 0.3
                * _tone_loss(model.slot_tones(summary), _by_step(batch["slot_tones"])[..., 1]),
            }
        # Some examples go on from where others ended, so that long streams hold no surprise.
        self._state[:] = state.detach() * (torch.rand_like(self._state[:1, :, :1]) < 0.25)
        return losses


def _share(right: Tensor, counted: Tensor) -> str:
    return f"{100 * (right & counted).sum() / counted.sum():.1f}%"


def watch(model: Listener, batch: Batch) -> str:
    """Accuracy on held-out speakers, given their labelled boundaries."""
    inputs = batch["inputs"].transpose(0, 1) / 127
    state = inputs.new_zeros(2 * LAYERS, inputs.shape[1], model.encoder.front.out_features)
    units, summary, _ = model.encoder(inputs, state)
    sounds = _by_step(batch["units"])
    named = units.unflatten(-1, (SLOTS_HEARD, UNITS)).argmax(-1) == sounds
    logits = model.tones(_windows(batch, summary).transpose(0, 1)).transpose(0, 1)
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


def train_listener(
    pool: Pool, held_out: Array, checkpoint: Path, recipe: Recipe, start: Path | None
) -> Listener:
    """`start` is an earlier run's weights, to begin from in place of random ones."""
    torch.set_float32_matmul_precision("high")
    model = Listener(recipe.width, recipe.dropout).to(DEVICE)
    if start:
        model.load_state_dict(torch.load(start, map_location=DEVICE))
    watched = _tensors(held_out[:2000])
    train(
        model,
        Trainer(model, pool, recipe).losses,
        checkpoint,
        recipe.steps,
        recipe.rate,
        recipe.weight_decay,
        lambda averaged: watch(averaged, watched) if len(held_out) else "",
        lambda: pool.refresh(4),
    )
    return model
