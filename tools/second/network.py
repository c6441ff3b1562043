"""The second hearing in torch: most of Whisper's base encoder, a pitch branch, and a BLSTM."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool1d, gelu, scaled_dot_product_attention

from sisheng.audio.clock import STEP_FRAMES
from sisheng.pipeline.features import FEATURES
from sisheng.pipeline.stretch import MEL_BANDS, PITCH_CUES, SYLLABLE_PARTS
from sisheng.units import FINALS, INITIALS
from tools.training.networks import SHAPES

PRETRAINED = "openai/whisper-base"
WIDTH, HEADS, LAYERS, POSITIONS = 512, 8, 5, 600
FROZEN_LAYERS = 2
"""These run at Whisper's 50 frames a second. The rest are fine-tuned, at half that rate."""
_PITCH_WIDTH, _SOUND_WIDTH, _SYLLABLE_WIDTH = 96, 96, 160
# On a CPU, only large products are quicker in bfloat16.
_full_precision = torch.autocast("cpu", enabled=False)


class Layer(nn.Module):
    """One of Whisper's, under its own names. It takes the frames of several takes end to end."""

    def __init__(self) -> None:
        super().__init__()
        names = "q_proj", "k_proj", "v_proj", "out_proj"
        self.self_attn = nn.ModuleDict({n: nn.Linear(WIDTH, WIDTH) for n in names})
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, frames: Tensor, lengths: list[int]) -> Tensor:
        normed = self.self_attn_layer_norm(frames)
        projections = (
            _split(self.self_attn[name](normed).view(-1, HEADS, WIDTH // HEADS), lengths)
            for name in ("q_proj", "k_proj", "v_proj")
        )
        attended = [_attend(*take) for take in zip(*projections, strict=True)]
        frames = frames + self.self_attn["out_proj"](torch.cat(attended).flatten(1))
        return frames + self.fc2(gelu(self.fc1(self.final_layer_norm(frames))))


@_full_precision
def _attend(*projections: Tensor) -> Tensor:
    heads = (each.float().transpose(0, 1)[None] for each in projections)
    return scaled_dot_product_attention(*heads)[0].transpose(0, 1)


def _split(rows: Tensor, lengths: list[int]) -> Sequence[Tensor]:
    """One take is left whole, so that an export does not fix its length."""
    return rows.split(lengths) if len(lengths) > 1 else [rows]


class Whisper(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv1d(MEL_BANDS, WIDTH, 3, padding=1)
        self.conv2 = nn.Conv1d(WIDTH, WIDTH, 3, stride=2, padding=1)
        self.embed_positions = nn.Embedding(POSITIONS, WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.requires_grad_(False)
        self.layers[FROZEN_LAYERS:].requires_grad_(True)

    def load_pretrained(self) -> None:
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        stored = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        # Whisper's keys have no bias, which softmax ignores. Ours do, or they are not quantised.
        no_bias = torch.zeros(WIDTH)
        state = {name: stored.get(f"model.encoder.{name}", no_bias) for name in self.state_dict()}
        state["embed_positions.weight"] = state["embed_positions.weight"][:POSITIONS]
        self.load_state_dict(state)

    def forward(self, mels: list[Tensor], pitch: Tensor) -> list[Tensor]:
        """What each fine-tuned layer makes of each step, with `pitch` added to its input."""
        takes = [gelu(self.conv2(gelu(self.conv1(mel[None]))))[0].T for mel in mels]
        frames = torch.cat([take + self.embed_positions.weight[: take.shape[0]] for take in takes])
        lengths, outputs = [take.shape[0] for take in takes], []
        for n, layer in enumerate(self.layers):
            if n == FROZEN_LAYERS:
                frames = avg_pool1d(frames.T[None], 2)[0].T + pitch
                lengths = [length // 2 for length in lengths]
            frames = layer(frames, lengths)
            outputs.append(frames)
        return outputs[FROZEN_LAYERS:]


class Melody(nn.Module):
    """The pitch around each step, to a third of a second either way."""

    def __init__(self) -> None:
        super().__init__()
        self.front = nn.Linear(STEP_FRAMES * PITCH_CUES, _PITCH_WIDTH)
        self.norms = nn.ModuleList(nn.LayerNorm(_PITCH_WIDTH) for _ in range(4))
        self.convolutions = nn.ModuleList(
            nn.Conv1d(_PITCH_WIDTH, _PITCH_WIDTH, 3, padding=gap, dilation=gap)
            for gap in (1, 2, 4, 1)
        )

    @_full_precision
    def forward(self, cues: Tensor) -> Tensor:
        steps: Tensor = self.front(cues)
        for norm, convolution in zip(self.norms, self.convolutions, strict=True):
            steps = steps + convolution(gelu(norm(steps)).T[None])[0].T
        return steps


class SecondHearing(nn.Module):
    """Tones are named twice, once from the pitch alone, so that the pitch always counts."""

    def __init__(self, dropout: float = 0.0) -> None:
        super().__init__()
        tuned = LAYERS - FROZEN_LAYERS
        self.whisper, self.melody = Whisper(), Melody()
        self.pitch_in = nn.Linear(_PITCH_WIDTH, WIDTH)
        nn.init.zeros_(self.pitch_in.weight)
        nn.init.zeros_(self.pitch_in.bias)
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(tuned))
        self.sound = nn.Linear(tuned * WIDTH, _SOUND_WIDTH)
        self.phones = nn.Linear(WIDTH, _SOUND_WIDTH)
        self.from_pitch = nn.Linear(SYLLABLE_PARTS * _PITCH_WIDTH + FEATURES, _SYLLABLE_WIDTH)
        self.from_sound = nn.Linear(SYLLABLE_PARTS * _SOUND_WIDTH, _SYLLABLE_WIDTH)
        self.blstm = nn.LSTM(_SYLLABLE_WIDTH, _SYLLABLE_WIDTH // 2, bidirectional=True)
        self.shapes = nn.Linear(2 * _SYLLABLE_WIDTH, SHAPES)
        self.sounds = nn.Linear(SYLLABLE_PARTS * _SOUND_WIDTH, len(INITIALS) + len(FINALS))
        self.dropout = nn.Dropout(dropout)

    def forward(self, stretches: Sequence[Sequence[Tensor]]) -> tuple[Tensor, Tensor]:
        """For all syllables end to end: (syllables, 2, SHAPES) logits, from everything and from
        the pitch alone; and logits of the initial and of the final, side by side."""
        mels, cues, parts, features = (list(each) for each in zip(*stretches, strict=True))
        melody = torch.cat([self.melody(each) for each in cues])
        layers = self.whisper(mels, self.pitch_in(melody))
        normed = [self.dropout(norm(each)) for norm, each in zip(self.norms, layers, strict=True)]
        steps = torch.cat([melody, self.sound(torch.cat(normed, 1)), self.phones(normed[-1])], 1)
        takes = _split(steps, [each.shape[0] for each in cues])
        pooled = torch.cat([shares @ take for shares, take in zip(parts, takes, strict=True)])
        pitch, sound, phones = (
            each.flatten(1) for each in pooled.split([_PITCH_WIDTH, *[_SOUND_WIDTH] * 2], 2)
        )
        pitch = self.from_pitch(torch.cat([pitch, torch.cat(features)], 1))
        both = gelu(torch.stack([pitch + self.from_sound(sound), pitch], 1))
        takes = _split(both, [each.shape[0] for each in features])
        context = torch.cat([self.blstm(take)[0] for take in takes])
        return self.shapes(self.dropout(torch.cat([both, context], 2))), self.sounds(gelu(phones))
