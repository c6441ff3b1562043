"""Training the encoder and the BLSTM together."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import interpolate

from sisheng.arrays import Array
from sisheng.pipeline.encoder import SLOTS_HEARD
from sisheng.pipeline.features import OPEN, QTA_FEATURES, WINDOW
from sisheng.pipeline.inputs import BANDS, FIRST_MEL
from tools.training.examples import STEPS, UNKNOWN
from tools.training.loop import DEVICE, Losses, half_precision, train
from tools.training.networks import Listener
from tools.training.pool import Batch, Pool, as_batch, by_step, inputs_of, windows_of
from tools.training.restore import restored_listener
from tools.training.teachers import opinions


@dataclass
class Recipe:
    steps: int = 3000
    batch: int = 384
    width: int = 256
    rate: float = 7e-3
    weight_decay: float = 0.2
    dropout: float = 0.2
    blur: float = 1.1
    """How hard the spectrum is masked and bent."""
    taught_weight: float = 6.0
    """How much a taught shape counts within a sentence: learners stray far more than the corpus."""
    teacher_weight: float = 0.75
    """How much teachers count against a natural syllable's label."""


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


def _surprise(logs: Tensor, labels: Tensor) -> Tensor:
    return -logs.gather(-1, labels.long().clamp(min=0)[..., None])[..., 0]


def _mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1)


class Trainer:
    def __init__(self, model: Listener, pool: Pool, recipe: Recipe) -> None:
        self._model, self._pool, self._recipe = model, pool, recipe
        self._state = model.encoder.new_state(recipe.batch)
        self._qta = torch.zeros(model.tones.front.in_features, dtype=torch.bool, device=DEVICE)
        self._qta[list(QTA_FEATURES)] = True

    def losses(self) -> Losses:
        model, batch = self._model, self._pool.draw(self._recipe.batch)
        inputs = _blurred(inputs_of(batch), self._recipe.blur)
        # Over half the places for windows are empty; a fixed count keeps every shape the same.
        filled = batch["features"][:, :, -1].flatten(0, 1).ne(0).any(-1)
        used = filled.float().argsort(descending=True)[: len(filled) // 2]
        # Some windows lose their qTA features, so that their worth can be measured afterwards.
        hidden = self._qta & (torch.rand(len(used), 1, device=DEVICE) < 0.15)
        with half_precision():
            units, summary, state = model.encoder(inputs, self._state.clone())
            tones = model.tones(windows_of(batch, summary).index_select(1, used) * ~hidden)
            slot_tones = model.slot_tones(summary)
        # Some examples go on from where others ended, so that long streams hold no surprise.
        self._state[:] = state.detach() * (torch.rand_like(self._state[..., :1]) < 0.25)
        return {
            "units": self._unit_loss(units.float(), batch),
            "tones": self._tone_loss(tones[-2:].transpose(0, 1).float(), batch, used),
            "slot_tones": 0.3 * self._slot_tone_loss(slot_tones.float(), batch),
        }

    def _unit_loss(self, logits: Tensor, batch: Batch) -> Tensor:
        logs, labels = (
            logits.unflatten(-1, (SLOTS_HEARD, -1)).log_softmax(-1),
            by_step(batch["units"]),
        )
        losses = _surprise(logs, labels)
        if "soft_units" in batch:
            likeliest = logs.gather(-1, batch["likeliest_units"].transpose(0, 1).long())
            losses = losses.lerp(-(likeliest * batch["soft_units"].transpose(0, 1)).sum(-1), 0.4)
        return _mean(losses, labels != UNKNOWN)

    def _tone_loss(self, logits: Tensor, batch: Batch, used: Tensor) -> Tensor:
        logs = logits.log_softmax(-1)
        labels, taught = (batch[name].view(-1, WINDOW)[used] for name in ("tones", "taught"))
        among_others = (~taught & (labels != UNKNOWN)).sum(-1, keepdim=True) >= 2
        labels, taught = labels[:, -2:], taught[:, -2:]
        losses = _surprise(logs, labels).lerp(-logs.mean(-1), 0.03)
        weights = (labels != UNKNOWN) * (
            1 + (self._recipe.taught_weight - 1) * (taught & among_others)
        )
        if "soft_tones" in batch:
            soft = -(logs * batch["soft_tones"].flatten(0, 1)[used]).sum(-1)
            # A taught shape is drawn afresh each time, so its label cannot be learned by heart.
            losses = losses.lerp(soft, torch.where(taught, 0.15, self._recipe.teacher_weight))
        return _mean(losses, weights)

    def _slot_tone_loss(self, logits: Tensor, batch: Batch) -> Tensor:
        labels = by_step(batch["slot_tones"])[..., 1]
        return _mean(_surprise(logits.log_softmax(-1), labels), labels != UNKNOWN)


def watch(model: Listener, batch: Batch) -> str:
    """Accuracy on held-out speakers, given their labelled boundaries."""
    units, tones = opinions(model, batch)
    sounds, labels = by_step(batch["units"]).transpose(0, 1), batch["tones"][..., -2:]
    right, retoned = tones.argmax(-1) == labels, batch["retoned"].view(-1, 1, 1)
    first = batch["features"][..., -2:, OPEN] > 0
    final = first.flip(-1) & (labels != UNKNOWN)
    shares = {
        "sounds": _mean(units.argmax(-1) == sounds, sounds > 0),
        "first": _mean(right, first & (labels != UNKNOWN) & ~retoned),
        "final": _mean(right, final & ~retoned),
        "retoned": _mean(right, final & retoned),
    }
    return "| held out: " + " ".join(f"{name} {share:.1%}" for name, share in shares.items())


def load_listener(path: Path, dropout: float = 0.0) -> Listener:
    """From a run's listener.pt, or from a folder of exported models."""
    if path.is_dir():
        return restored_listener(path, dropout).to(DEVICE).eval()
    state = torch.load(path, map_location="cpu")
    model = Listener(len(state["encoder.front.bias"]), dropout)
    model.load_state_dict(state)
    return model.to(DEVICE).eval()


def train_listener(
    model: Listener, pool: Pool, held_out: Array, checkpoint: Path, recipe: Recipe
) -> None:
    watched = as_batch(held_out[:2000])
    train(
        model.train(),
        Trainer(model, pool, recipe).losses,
        checkpoint,
        recipe.steps,
        recipe.rate,
        recipe.weight_decay,
        lambda averaged: watch(averaged, watched) if len(held_out) else "",
        pool.refresh,
        checkpoint_every_s=30 if DEVICE.type == "cuda" else 300,
    )
