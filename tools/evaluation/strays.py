"""Contours that learners make and that are no tone, and changes that should not matter."""

import io
from collections import defaultdict

import numpy as np
import soundfile
from msgspec.structs import replace

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from tools.evaluation import alterations
from tools.evaluation.natives import group, sure_tones
from tools.evaluation.tally import Tally
from tools.evaluation.trial import Examiner, true_prompt
from tools.manifest import Clip

# Evenly spaced semitones from the speaker's median, by the tone that was meant.
STRAYS_ST: dict[str, dict[int, tuple[float, ...]]] = {
    "Flat": dict.fromkeys((2, 3, 4), (0, 0, 0)),
    "Narrow": {2: (-0.7, -0.4, 0.8), 4: (1, 0.2, -1)},
    "Late": {2: (-0.5, -0.5, -0.5, -0.5, -0.5, 1.5), 4: (0, 0, 0, 0, 0, -4)},
    "Drifting down": dict.fromkeys((1, 2, 4), (0.8, -0.5, -2.2)),
    "Rise and fall": dict.fromkeys((1, 2, 3, 4), (-2, 3, -3)),
}
_SHORTEST_FINAL_MS = 180


def learner_shapes(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    """Each clip's longest final gets the shapes that go wrong for its tone."""
    tally, pitches = Tally(), defaultdict(list)
    for clip in clips:
        pitches[clip.speaker].append(clip.f0)
    for clip, samples in zip(clips, audio, strict=True):
        lengths = {n: clip.end_ms[n] - clip.final_ms[n] for n, _ in sure_tones(clip)}
        n = max(lengths, key=lengths.__getitem__, default=None)
        if n is None or lengths[n] < _SHORTEST_FINAL_MS:
            continue
        centred = replace(clip, f0=float(np.median(pitches[clip.speaker])))
        for name, shapes in STRAYS_ST.items():
            if heights_st := shapes.get(clip.tones[n]):
                changed = alterations.with_contour(samples, centred, n, heights_st)
                verdict = examiner.stream(changed, true_prompt(clip)).final[n].verdict
                for row in ("All", name):
                    for kind in ("wrong", "correct"):
                        tally.add(row, [f"{group(clip)}: `{kind}`"], verdict == kind)
    tally.show("Learner-shaped errors")


def _as_mp3(samples: Array) -> Array:
    file = io.BytesIO()
    soundfile.write(file, samples, RATE_HZ, format="MP3")
    file.seek(0)
    return soundfile.read(file, dtype="float32")[0]


def steadiness(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    """A shifted contour is set beside an unshifted one that was resynthesised likewise."""
    tally = Tally()
    for clip, samples in zip(clips, audio, strict=True):
        prompt, columns = true_prompt(clip), [group(clip)]
        plain, lossy = (examiner.stream(each, prompt).final for each in (samples, _as_mp3(samples)))
        for one, other in zip(plain, lossy, strict=True):
            tally.add("Verdicts that MP3 changes", columns, one.verdict != other.verdict)
        for shift_ms in (0, -20, 20):
            final = examiner.stream(alterations.shifted(samples, shift_ms / 1000), prompt).final
            for n, tone in sure_tones(clip):
                tally.add(f"Accuracy, contour {shift_ms:+} ms", columns, final[n].tone == tone)
    tally.show("Steadiness")
