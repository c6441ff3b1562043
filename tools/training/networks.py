"""The encoder and the tone BLSTM, in torch."""

import torch
from torch import Tensor, nn

from sisheng.syllables.encoder import SLOTS_HEARD, SUMMARY
from sisheng.syllables.inputs import FIRST_MEL, INPUTS
from sisheng.syllables.units import UNITS
from sisheng.tones.features import FEATURES, PARTS

TONES = 5
LAYERS = 3


class Encoder(nn.Module):
    """Two LSTM layers name the sounds. A third hears them with the pitch, and sums up the tone."""

    def __init__(self, width: int, pitch_width: int = 96, dropout: float = 0.0) -> None:
        super().__init__()
        self.front = nn.Linear(INPUTS, width)
        self.pitch = nn.Linear(FIRST_MEL, pitch_width)
        sizes = width, width, width + pitch_width
        self.layers = nn.ModuleList(nn.LSTM(size, width) for size in sizes)
        self.units = nn.Linear(width, SLOTS_HEARD * UNITS)
        self.summary = nn.Linear(width, SUMMARY)
        self.dropout = nn.Dropout(dropout)
        with torch.no_grad():
            # The inputs span only -1 to 1, and forget gates should begin open.
            self.front.weight *= 3
            self.pitch.weight *= 4
            for name, parameter in self.layers.named_parameters():
                if "bias_ih" in name:
                    parameter[width : 2 * width] = 1

    def forward(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """(steps, batch, INPUTS) and (2 * LAYERS, batch, width) to unit logits, summary, state."""
        before, after = state.split(1), []
        heard = self.front(inputs).tanh()
        for n, layer in enumerate(self.layers):
            if n == LAYERS - 1:
                units = self.units(heard)
                heard = torch.cat([heard, self.pitch(inputs[..., :FIRST_MEL]).tanh()], dim=-1)
            heard, carried = layer(heard, before[2 * n : 2 * n + 2])
            heard = self.dropout(heard)
            after += carried
        return units, self.summary(heard).tanh(), torch.cat(after)


class ToneNetwork(nn.Module):
    """A BLSTM over a window of syllables: their features, then their pooled summaries."""

    def __init__(self, width: int = 96, dropout: float = 0.0) -> None:
        super().__init__()
        self.front = nn.Linear(FEATURES + PARTS * SUMMARY, 128)
        self.blstm = nn.LSTM(128, width, bidirectional=True)
        self.tones = nn.Linear(2 * width, TONES)
        self.dropout = nn.Dropout(dropout)

    def forward(self, window: Tensor) -> Tensor:
        """(syllables, batch, FEATURES + PARTS * SUMMARY) to (syllables, batch, TONES) logits."""
        heard = self.blstm(self.dropout(self.front(window).relu()))[0]
        logits: Tensor = self.tones(self.dropout(heard))
        return logits


class Listener(nn.Module):
    """All that is trained together. `slot_tones` only helps the encoder learn."""

    def __init__(self, width: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.encoder = Encoder(width, dropout=dropout)
        self.tones = ToneNetwork(dropout=dropout)
        self.slot_tones = nn.Linear(SUMMARY, TONES)
