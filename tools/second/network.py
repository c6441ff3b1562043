"""The second hearing in torch: most of Whisper's base encoder, a pitch branch, and a BLSTM."""

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool1d, gelu, scaled_dot_product_attention
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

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
    """One of Whisper's, under its own names. Frames come end to end, so products are 2-D."""

    def __init__(self) -> None:
        super().__init__()
        names = "q_proj", "k_proj", "v_proj", "out_proj"
        self.self_attn = nn.ModuleDict({n: nn.Linear(WIDTH, WIDTH) for n in names})
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, frames: Tensor, real: Tensor | None) -> Tensor:
        normed = self.self_attn_layer_norm(frames)
        shape = 1 if real is None else len(real), -1, HEADS, WIDTH // HEADS
        query, key, value = (
            self.self_attn[name](normed).view(shape).transpose(1, 2).float()
            for name in ("q_proj", "k_proj", "v_proj")
        )
        mask = None if real is None else real[:, None, None]
        with _full_precision:
            attended = scaled_dot_product_attention(query, key, value, mask)
        frames = frames + self.self_attn["out_proj"](attended.transpose(1, 2).reshape(-1, WIDTH))
        return frames + self.fc2(gelu(self.fc1(self.final_layer_norm(frames))))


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

    def forward(self, mel: Tensor, pitch: Tensor, real: Tensor | None) -> list[Tensor]:
        """What each fine-tuned layer makes of each step, with `pitch` added to its input."""
        takes = gelu(self.conv2(gelu(self.conv1(mel)))).transpose(1, 2)
        frames = (takes + self.embed_positions.weight[: takes.shape[1]]).flatten(0, 1)
        for layer in self.layers[:FROZEN_LAYERS]:
            frames = layer(frames, None if real is None else real.repeat_interleave(2, 1))
        outputs = [avg_pool1d(frames.T[None], 2)[0].T + pitch]
        for layer in self.layers[FROZEN_LAYERS:]:
            outputs.append(layer(outputs[-1], real))
        return outputs[1:]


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
    def forward(self, cues: Tensor, real: Tensor | None) -> Tensor:
        steps: Tensor = self.front(cues)
        for norm, convolution in zip(self.norms, self.convolutions, strict=True):
            heard = gelu(norm(steps)).transpose(1, 2)
            heard = heard if real is None else heard * real[:, None]
            steps = steps + convolution(heard).transpose(1, 2)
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

    def forward(
        self,
        mel: Tensor,
        cues: Tensor,
        parts: Tensor,
        features: Tensor,
        real: Tensor | None = None,
        counts: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The fields of a Stretch for several takes, padded with zeros. Unless there is only one,
        `real` marks each take's steps, and `counts` has its number of syllables.

        Gives (takes, syllables, 2, SHAPES) logits, from everything and from the pitch alone; and
        logits of the initial and of the final, side by side.
        """
        melody = self.melody(cues, real).flatten(0, 1)
        layers = self.whisper(mel, self.pitch_in(melody), real)
        normed = [self.dropout(norm(each)) for norm, each in zip(self.norms, layers, strict=True)]
        steps = torch.cat([melody, self.sound(torch.cat(normed, 1)), self.phones(normed[-1])], 1)
        takes = steps.view(cues.shape[0], -1, _PITCH_WIDTH + 2 * _SOUND_WIDTH)
        pooled = torch.einsum("tnps,tsw->tnpw", parts, takes)
        pitch, sound, phones = (
            each.flatten(2) for each in pooled.split([_PITCH_WIDTH, *[_SOUND_WIDTH] * 2], 3)
        )
        pitch = self.from_pitch(torch.cat([pitch, features], 2))
        both = gelu(torch.stack([pitch + self.from_sound(sound), pitch], 2))
        shapes = self.shapes(self.dropout(torch.cat([both, self._in_context(both, counts)], 3)))
        return shapes, self.sounds(gelu(phones))

    @_full_precision
    def _in_context(self, both: Tensor, counts: Tensor | None) -> Tensor:
        if counts is None:
            return self.blstm(both[0])[0][None]
        rows = both.float().transpose(0, 1).flatten(1, 2)
        packed = pack_padded_sequence(rows, counts.repeat_interleave(2), enforce_sorted=False)
        return pad_packed_sequence(self.blstm(packed)[0])[0].unflatten(1, (-1, 2)).transpose(0, 1)
