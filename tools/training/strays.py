"""Fitting only the head that spots contours which are no tone. The five tones stay as they are."""

from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from sisheng.pipeline.encoder import EncoderModel
from tools.training.examples import UNKNOWN
from tools.training.learners import NO_TONE
from tools.training.loop import DEVICE, Losses, train
from tools.training.networks import StrayHead, ToneNetwork
from tools.training.pool import as_batch, inputs_of, windows_of

_TAKES_AT_ONCE = 64
_BATCH = 1024


@torch.no_grad()
def _labelled(tones: ToneNetwork, encoder: EncoderModel, examples: np.ndarray) -> list[Tensor]:
    """What the head is told of each judged syllable, and whether that is no tone."""
    batch = as_batch(examples)
    takes = inputs_of(batch).transpose(0, 1).cpu().numpy()
    heard = encoder.hear([(take, encoder.new_state()) for take in takes])
    summary = torch.from_numpy(np.stack([one.summaries for one in heard], 1)).to(DEVICE)
    labels = batch["tones"].flatten(0, 1).T[-2:]
    used = (labels != UNKNOWN).any(0)
    window, labels = windows_of(batch, summary)[:, used], labels[:, used]
    told = torch.cat([window, tones.in_context(window)], -1)[-2:]
    return [told[labels != UNKNOWN].half(), labels[labels != UNKNOWN] == NO_TONE - 1]


def train_strays(tones: ToneNetwork, encoder: EncoderModel, run: Path, steps: int) -> None:
    parts = [
        _labelled(tones, encoder, examples)
        for path in track(sorted((run / "examples").glob("*.npy")), "Hearing the examples")
        for shard in [np.load(path)]
        for examples in np.split(shard, len(shard) // _TAKES_AT_ONCE)
    ]
    told, is_stray = (torch.cat(each) for each in zip(*parts, strict=True))
    head = tones.stray = StrayHead(told.shape[1], dropout=0.1).to(DEVICE)

    def losses() -> Losses:
        chosen = torch.randint(len(told), (_BATCH,), device=DEVICE)
        logits = head(told[chosen].float())[:, 0]
        return {"strays": binary_cross_entropy_with_logits(logits, is_stray[chosen].float())}

    train(head, losses, run / "strays.pt", steps, 3e-3, 0.1)
