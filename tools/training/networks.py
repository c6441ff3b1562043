"""The encoder and the tone BLSTM, in torch."""

import torch
from torch import Tensor, nn

from sisheng.pipeline.encoder import SLOTS_HEARD, SUMMARY
from sisheng.pipeline.features import FEATURES, PARTS
from sisheng.pipeline.inputs import FIRST_MEL, INPUTS
from sisheng.units import UNITS

SHAPES = 6
"""The five tones, and a contour that is none of them."""
_DEAF_SHARE = 0.3


class Encoder(nn.Module):
    """Two LSTMs name the sounds, one follows the pitch, and a last one joins them into a summary.

    In training the last one often gets the pitch alone, so that it cannot lean on the words.
    """

    def __init__(self, width: int, pitch_width: int = 96, dropout: float = 0.0) -> None:
        super().__init__()
        self.front = nn.Linear(INPUTS, width)
        self.pitch_front = nn.Linear(FIRST_MEL, pitch_width)
        self.lower = nn.LSTM(width, width)
        self.upper = nn.LSTM(width, width)
        self.pitch = nn.LSTM(pitch_width, pitch_width)
        self.tone = nn.LSTM(width + 2 * pitch_width, width)
        self.units = nn.Linear(width, SLOTS_HEARD * UNITS)
        self.summary = nn.Linear(width, SUMMARY)
        self.dropout = nn.Dropout(dropout)
        self.state_sizes = [width] * 4 + [pitch_width] * 2 + [width] * 2
        with torch.no_grad():
            # The inputs span only -1 to 1, and forget gates should begin open.
            self.front.weight *= 3
            self.pitch_front.weight *= 4
            for name, parameter in self.named_parameters():
                if "bias_ih" in name:
                    parameter.view(4, -1)[1] = 1

    def new_state(self, batch: int) -> Tensor:
        """Each LSTM's output and cell, side by side."""
        return self.front.bias.new_zeros(1, batch, sum(self.state_sizes))

    def forward(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """(steps, batch, INPUTS) inputs to unit logits, summaries and the next state."""
        before = [part.contiguous() for part in state.split(self.state_sizes, -1)]
        after: list[Tensor] = []

        def run(layer: nn.LSTM, heard: Tensor) -> Tensor:
            heard, carried = layer(heard, before[len(after) : len(after) + 2])
            after.extend(carried)
            dropped: Tensor = self.dropout(heard)
            return dropped

        sounds = run(self.upper, run(self.lower, self.front(inputs).tanh()))
        units = self.units(sounds)
        if self.training:
            sounds = sounds * (torch.rand_like(sounds[:1, :, :1]) > _DEAF_SHARE)
        pitch = self.pitch_front(inputs[..., :FIRST_MEL]).tanh()
        tone = run(self.tone, torch.cat([sounds, pitch, run(self.pitch, pitch)], -1))
        return units, self.summary(tone).tanh(), torch.cat(after, -1)


class StrayHead(nn.Module):
    """The log odds that a syllable is no tone, from its own inputs and the BLSTM's output."""

    def __init__(self, inputs: int, dropout: float) -> None:
        super().__init__()
        self.front, self.odds = nn.Linear(inputs, 64), nn.Linear(64, 1)
        self.dropout = nn.Dropout(dropout)

    def forward(self, told: Tensor) -> Tensor:
        odds: Tensor = self.odds(self.dropout(self.front(told).relu())) - 3
        return odds


class ToneNetwork(nn.Module):
    """A BLSTM over a window of syllables: their features, then their pooled summaries."""

    def __init__(self, width: int = 96, dropout: float = 0.0) -> None:
        super().__init__()
        self.front = nn.Linear(FEATURES + PARTS * SUMMARY, 128)
        self.blstm = nn.LSTM(128, width, bidirectional=True)
        self.tones = nn.Linear(2 * width, SHAPES - 1)
        self.stray = StrayHead(self.front.in_features + 2 * width, dropout)
        self.dropout = nn.Dropout(dropout)

    def in_context(self, window: Tensor) -> Tensor:
        heard: Tensor = self.dropout(self.blstm(self.dropout(self.front(window).relu()))[0])
        return heard

    def forward(self, window: Tensor) -> Tensor:
        """(syllables, batch, FEATURES + PARTS * SUMMARY) to (syllables, batch, SHAPES) logits."""
        heard = self.in_context(window)
        stray = self.stray(torch.cat([window, heard], -1))
        return torch.cat([self.tones(heard).log_softmax(-1), stray], -1)


class Listener(nn.Module):
    """All that is trained together. `slot_tones` only helps the encoder learn."""

    def __init__(self, width: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.encoder = Encoder(width, dropout=dropout)
        self.tones = ToneNetwork(dropout=dropout)
        self.slot_tones = nn.Linear(SUMMARY, SHAPES)
