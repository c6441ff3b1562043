"""The voice's network in torch: convolutions over the sounds, and then over pairs of frames."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, pad

from sisheng.feedback.synthesis.cues import FRAME_CUES
from sisheng.feedback.synthesis.vocoder import POINTS
from sisheng.units import FIRST_CLOSING

_SOUND_WIDTH, _WIDTH = 128, 224


class Block(nn.Module):
    def __init__(self, width: int, gap: int) -> None:
        super().__init__()
        self.gap = gap
        self.norm = nn.LayerNorm(width)
        self.around, self.out = nn.Linear(3 * width, width), nn.Linear(width, width)

    def forward(self, rows: Tensor) -> Tensor:
        normed = self.norm(rows)
        padded = pad(normed, (0, 0, self.gap, self.gap))
        beside = torch.cat([padded[: -2 * self.gap], normed, padded[2 * self.gap :]], 1)
        return rows + self.out(gelu(self.around(beside)))


class Articulator(nn.Module):
    """It sees a syllable to either side, so that words teach it what sentences need."""

    def __init__(self, speakers: int) -> None:
        super().__init__()
        self.embeddings = nn.ModuleList(
            nn.Embedding(count, _SOUND_WIDTH) for count in (FIRST_CLOSING, 2, speakers)
        )
        self.context = nn.Sequential(Block(_SOUND_WIDTH, 1), Block(_SOUND_WIDTH, 1))
        self.place = nn.Linear(FRAME_CUES, _SOUND_WIDTH)
        self.pair = nn.Linear(2 * _SOUND_WIDTH, _WIDTH)
        self.blocks = nn.Sequential(*(Block(_WIDTH, gap) for gap in (1, 2, 3, 1, 1)))
        self.out = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 2 * (POINTS + 1)))

    def forward(self, sounds: Tensor, owners: Tensor, frames: Tensor) -> tuple[Tensor, Tensor]:
        """`Cues` to each frame's envelope, and the logit of its being voiced."""
        rows = sum(table(sounds[:, n]) for n, table in enumerate(self.embeddings))
        rows = self.context(rows / 2)[owners] + 3 * self.place(frames)
        out = self.out(self.blocks(self.pair(rows.view(-1, 2 * _SOUND_WIDTH)))).view(-1, POINTS + 1)
        return 2 * out[:, :POINTS] - 2.5, out[:, POINTS]
