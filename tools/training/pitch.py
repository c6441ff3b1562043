"""Training the pitch network: noisy, reshaped speech in, the clean recording's pitch out."""

from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_SAMPLES
from sisheng.pitch.network import BINS, BINS_PER_OCTAVE, LOWEST_HZ, WIDTH, Weights
from sisheng.pitch.periodicity import CUES, analyse_all, new_levels
from sisheng.pitch.tracker import ROW_LAG
from tools.training.augment import Augmenter
from tools.training.loop import DEVICE, train
from tools.training.workers import WORKERS

_RUN_FRAMES = 100
_augmenter: Augmenter


class PitchNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.dense = nn.Linear(CUES, WIDTH)
        self.gru = nn.GRU(WIDTH, WIDTH, batch_first=True)
        self.scores = nn.Linear(WIDTH, BINS + 1)

    def forward(self, cues: Tensor) -> Tensor:
        scores: Tensor = self.scores(self.gru(self.dense(cues).relu())[0])
        return scores

    def weights(self) -> Weights:
        """The layers as the engine steps them."""
        state = {name: value.cpu().numpy() for name, value in self.state_dict().items()}
        names = "dense.{}", "gru.{}_ih_l0", "gru.{}_hh_l0", "scores.{}"
        layers = [np.vstack([state[n.format("weight")].T, state[n.format("bias")]]) for n in names]
        return Weights(*map(np.ascontiguousarray, layers))


def _adopt(augmenter: Augmenter) -> None:
    global _augmenter
    _augmenter = augmenter


def _example(seed: int) -> tuple[Array, Array]:
    speech = _augmenter.take(np.random.default_rng([1, seed])).speech
    cues = analyse_all(speech.samples.reshape(-1, FRAME_SAMPLES), new_levels())
    f0_hz = np.concatenate([np.zeros(ROW_LAG), speech.f0_hz])[: len(cues)]
    return cues.astype(np.float16), f0_hz.astype(np.float32)


def _losses(model: PitchNetwork, cues: Tensor, f0_hz: Tensor, batch: int) -> dict[str, Tensor]:
    starts = torch.randint(len(cues) - _RUN_FRAMES, (batch, 1), device=DEVICE)
    frames = starts + torch.arange(_RUN_FRAMES, device=DEVICE)
    scores, hz = model(cues[frames].float()), f0_hz[frames]
    voiced, known = hz > 0, ~hz.isnan()
    place = torch.log2(hz.nan_to_num().clamp(min=1) / LOWEST_HZ).clamp(0, 3.6) * BINS_PER_OCTAVE
    wanted = (-((torch.arange(BINS, device=DEVICE) - place[..., None]) ** 2)).softmax(-1)
    pitch = -(wanted * scores[..., :BINS].log_softmax(-1)).sum(-1)
    voicing = binary_cross_entropy_with_logits(scores[..., BINS], voiced.float(), reduction="none")
    return {"pitch": (pitch * voiced).mean(), "voicing": 2 * (voicing * known).mean()}


def train_pitch(augmenter: Augmenter, run: Path, takes: int, steps: int, batch: int) -> Weights:
    with WORKERS.Pool(initializer=_adopt, initargs=(augmenter,)) as pool:
        examples = list(track(pool.imap(_example, range(takes), 32), "Making examples", takes))
    cues, f0_hz = (
        torch.from_numpy(np.concatenate(part)).to(DEVICE) for part in zip(*examples, strict=True)
    )
    del examples
    model = PitchNetwork().to(DEVICE)
    train(model, lambda: _losses(model, cues, f0_hz, batch), run / "pitch.pt", steps, 6e-3, 0.01)
    return model.weights()
