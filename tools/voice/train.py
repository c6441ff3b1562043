"""Train the synthetic voice, and export it. Run it again to go on after a stop.

python -m tools.voice.train --run runs/mine
"""

import argparse
from collections import defaultdict
from pathlib import Path

import msgspec
import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch.nn.functional import binary_cross_entropy_with_logits

from sisheng.audio.clock import FRAME_S
from sisheng.feedback.synthesis.cues import Cues, cues_of
from sisheng.feedback.synthesis.network import VOICE_FILE, Habits
from sisheng.feedback.synthesis.vocoder import POINTS_HZ
from sisheng.storage import write_whole
from sisheng.units import FIRST_OPENING
from tools.training.export import onnx_of
from tools.training.loop import DEVICE, Losses, train
from tools.training.prepare import load_prepared
from tools.voice.analysis import Analysed, analysed
from tools.voice.network import Articulator

SPEAKERS = {"yue-tan": 0.52, "SSB0139": 0.2, "chen-wang": 0.1, "S0150": 0.18}
"""Each one's share of the training. The voice is the first; the others teach it running speech."""
_FORMANT_WEIGHTS = np.interp(POINTS_HZ, [0, 250, 4000, 8000], [0.5, 1.2, 1.0, 0.5])


def _example(clip: Analysed, speaker: int, middle_st: float, rng: Generator) -> list[np.ndarray]:
    """Cues, envelopes and voicing, at any pace from running speech to a teacher's."""
    syllable_s = np.mean(clip.spans[:, 2] - clip.spans[:, 0])
    wanted_s = np.exp(rng.uniform(np.log(0.22), np.log(0.6)))
    stretch = np.clip((wanted_s / syllable_s) ** rng.uniform(0, 1), 0.45, 1.8)
    count = max(round(len(clip.voiced) * stretch / 2), 1) * 2
    taken = np.minimum(np.arange(count) / stretch, len(clip.voiced) - 1)
    pitch_st = np.interp(taken, range(len(clip.voiced)), clip.pitch_st) - middle_st
    cues = cues_of(clip.units, clip.light, clip.spans * stretch, pitch_st, speaker)
    nearest = taken.round().astype(int)
    return [*cues, clip.envelopes[nearest].astype(np.float32), clip.voiced[nearest]]


def _losses(model: Articulator, examples: list[list[np.ndarray]]) -> Losses:
    """The examples are laid end to end; each begins and ends in silence."""
    first = 0
    for example in examples:
        example[1], first = example[1] + first, first + len(example[0])
    *cues, envelopes, voiced = (
        torch.from_numpy(np.concatenate(each)).to(DEVICE) for each in zip(*examples, strict=True)
    )
    made, voicing = model(*cues)
    # Silence is faded out when speaking, and how loud a frame is matters less than its shape.
    errors = (made - envelopes) * (0.15 + (envelopes.mean(1, keepdim=True) + 6).clamp(0, 2) / 2)
    level = errors.mean(1, keepdim=True)
    return {
        "level": 0.4 * level.abs().mean(),
        "shape": ((errors - level).abs() * errors.new_tensor(_FORMANT_WEIGHTS)).mean(),
        "peaks": 0.5 * (errors[:, 3:] - errors[:, :-3]).abs().mean(),
        "changes": 0.3 * (errors[2:] - errors[:-2]).abs().mean(),
        "voicing": 0.1 * binary_cross_entropy_with_logits(voicing, voiced.float()),
    }


def _habits(clips: list[list[Analysed]], middles_st: list[float]) -> Habits:
    lengths = defaultdict(list)
    for clip in clips[0]:
        for n, (start, rime, _) in enumerate(clip.spans):
            joined = bool(n and start - clip.spans[n - 1, 2] < 0.03)
            lengths[clip.units[n][0], joined].append(rime - start)
    initials_s = [
        [round(float(np.median(lengths[unit, joined] or 0.05)), 3) for joined in (False, True)]
        for unit in range(FIRST_OPENING)
    ]
    return Habits(middles_st, initials_s)


def export_voice(model: Articulator, habits: Habits, path: Path) -> None:
    example = cues_of([(1, FIRST_OPENING)], [False], np.array([[0.1, 0.2, 0.3]]), np.zeros(40), 0)
    axes = {name: {0: "frames"} for name in (*Cues._fields, "envelopes", "voicing")}
    inputs = {name: torch.from_numpy(each) for name, each in example._asdict().items()}
    graph = onnx_of(model, inputs, ["envelopes", "voicing"], axes | {"sounds": {0: "sounds"}})
    onnx.helper.set_model_props(graph, {"habits": msgspec.json.encode(habits).decode()})
    write_whole(path, graph.SerializeToString())


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--run", type=Path, required=True, help="a folder with tools.train's prepared.pickle")
    add("--speakers", nargs="+", default=list(SPEAKERS), help="the voice, and then any more")
    add("--start", type=Path, help="a voice.onnx to go on from")
    add("--steps", type=int, default=12000)
    add("--seconds", type=float, default=24.0, help="audio in one step")
    add("--rate", type=float, default=3e-3)
    args = parser.parse_args(argv)

    prepared, rng = load_prepared(args.run), np.random.default_rng()
    clips: list[list[Analysed]] = [[] for _ in args.speakers]
    for clip, speech in zip(prepared.clips, prepared.speech, strict=True):
        if clip.speaker in args.speakers and (one := analysed(speech)):
            clips[args.speakers.index(clip.speaker)].append(one)
    del prepared
    middles_st = [float(np.mean([c.pitch_st[c.voiced].mean() for c in its])) for its in clips]
    odds = np.array([SPEAKERS.get(name, 0.2) for name in args.speakers])
    odds /= [np.mean([len(clip.voiced) for clip in its]) for its in clips]
    model = Articulator(len(clips))
    if args.start:
        stored = {each.name: each for each in onnx.load(args.start).graph.initializer}
        model.load_state_dict(
            {n: torch.tensor(onnx.numpy_helper.to_array(stored[n])) for n in model.state_dict()}
        )

    def losses() -> Losses:
        examples: list[list[np.ndarray]] = []
        while sum(len(each[1]) for each in examples) * FRAME_S < args.seconds:
            speaker = rng.choice(len(clips), p=odds / odds.sum())
            clip = clips[speaker][rng.integers(len(clips[speaker]))]
            examples.append(_example(clip, speaker, middles_st[speaker], rng))
        return _losses(model, examples)

    checkpoint = args.run / "voice-checkpoint.pt"
    train(model.to(DEVICE), losses, checkpoint, args.steps, args.rate, 0.02, fixed_shapes=False)
    (args.run / "models").mkdir(exist_ok=True)
    export_voice(model.cpu(), _habits(clips, middles_st), args.run / "models" / VOICE_FILE)


if __name__ == "__main__":
    main()
