"""What the voice's network is told: a row of sounds, and where each frame lies among them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S
from sisheng.units import SILENCE

FRAME_CUES = 9
_JOINED_S = 0.03


class Cues(NamedTuple):
    sounds: Array  # (sounds, 3): the unit, 1 in a neutral tone, and the speaker
    owners: Array  # each frame's sound
    frames: Array  # (frames, FRAME_CUES)


def cues_of(
    units: Sequence[Sequence[int]],
    light: Sequence[bool],
    spans: Array,
    pitch_st: Array,
    speaker: int,
) -> Cues:
    """`units` are each syllable's initial and final, and `spans` its start, final and end in
    seconds. `pitch_st` counts from the speaker's middle, over an even number of frames."""
    sounds, edges = [(SILENCE, 0, speaker)], [-0.2]
    for n, ((initial, final), (start, rime, end)) in enumerate(zip(units, spans, strict=True)):
        sounds += [(initial, int(light[n]), speaker), (final, int(light[n]), speaker)]
        edges += [start, rime]
        if n + 1 == len(spans) or spans[n + 1][0] - end > _JOINED_S:
            sounds.append((SILENCE, 0, speaker))
            edges.append(end)
    times = np.arange(len(pitch_st)) * FRAME_S
    bounds = np.append(edges, times[-1] + 0.2)
    owners = np.searchsorted(bounds, times, "right") - 1
    since, until = times - bounds[owners], bounds[owners + 1] - times
    share = since / (since + until)
    frames = [2 * share - 1, np.cos(2 * np.pi * share), np.log(since + until + 0.02) + 2]
    frames += [np.exp(-gap / scale) for gap in (since, until) for scale in (0.025, 0.1)]
    frames += [np.clip(pitch_st / 5, -2, 2), np.tanh(2 * np.gradient(pitch_st))]
    return Cues(np.array(sounds), owners, np.array(frames, np.float32).T)
