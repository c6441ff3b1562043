"""The speaker's range, in semitones: running within an attempt, and carried between attempts."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S
from sisheng.compiling import kernel
from sisheng.errors import InputError
from sisheng.events import Voice

MEAN_ST, VARIANCE, FRAMES, _RECENT_ST, _RECENT_FRAMES, _QUIET_FRAMES = range(6)
_AT_PAUSE, _FORMER = 6, 9  # where copies of the first three lie
MEMORY_FRAMES = 2000
"""Older frames fade, so that the range follows a speaker who warms up."""

# Pitch since the last pause that lies this far from the range is another speaker's. The less of
# it there is, the further it must lie, since one tone alone can be high or low.
_OTHER_ST, _OTHER_AT_FIRST_ST = 4.0, 30.0
_FORMER_AT_FIRST_ST = 10.0  # how much nearer it must lie to the speaker before, for them to be back
_PAUSE_FRAMES, _RECENT_MEMORY_FRAMES = 30, 200

_LEAN_ST = {1: 3.4, 2: -0.7, 3: -3.4, 4: 0.5, 5: -1.9}
"""How far above a voice's mean a syllable in each tone tends to lie."""
# One speaker's attempts seldom differ by more than the first, and the second for one syllable.
_USUAL_CHANGE_ST, _SYLLABLE_CHANGE_ST = 1.5, 3.5
_ONE_TONE_WEIGHT = 0.05


class Sample(NamedTuple):
    """The pitch of one syllable, and the tone that it was heard in."""

    tone: int
    frames: float
    mean_st: float
    spread_st: float


def checked_voice(voice: Voice | Mapping[str, Any] | None) -> Voice | None:
    try:
        fields = msgspec.structs.asdict(voice) if isinstance(voice, Voice) else voice
        return None if fields is None else msgspec.convert(fields, Voice)
    except msgspec.ValidationError as error:
        raise InputError(f"The voice must come from an earlier result ({error}).") from error


def new_range(voice: Voice | None) -> Array:
    """The state that `learn` updates, starting from an earlier attempt's voice if there is one."""
    state = np.array([88.0, *[0.0] * 11])
    if voice:
        state[:3] = voice.mean_st, voice.spread_st**2, min(voice.seconds / FRAME_S, MEMORY_FRAMES)
    return state


@kernel(error_model="numpy")
def learn(state: Array, pitch_st: float) -> None:
    """Take one frame, with 0 for an unvoiced one."""
    state[_QUIET_FRAMES] = 0 if pitch_st else state[_QUIET_FRAMES] + 1
    if state[_QUIET_FRAMES] == _PAUSE_FRAMES:
        state[_RECENT_FRAMES] = 0
        for n in range(3):
            state[_AT_PAUSE + n] = state[n]
    if not pitch_st:
        return
    recent = state[_RECENT_FRAMES] = min(state[_RECENT_FRAMES] + 1, _RECENT_MEMORY_FRAMES)
    state[_RECENT_ST] += (pitch_st - state[_RECENT_ST]) / recent
    off_st, doubt = abs(state[_RECENT_ST] - state[MEAN_ST]), 1 / np.sqrt(recent)
    nearer_st = off_st - abs(state[_RECENT_ST] - state[_FORMER + MEAN_ST])
    if state[_FORMER + FRAMES] and nearer_st > _FORMER_AT_FIRST_ST * doubt:
        for n in range(3):
            state[n], state[_FORMER + n] = state[_FORMER + n], state[n]
    elif off_st > _OTHER_ST + _OTHER_AT_FIRST_ST * doubt:
        for n in range(3):
            state[_FORMER + n] = state[_AT_PAUSE + n]
        state[MEAN_ST], state[FRAMES] = state[_RECENT_ST], recent - 1
    state[FRAMES] = min(state[FRAMES] + 1, MEMORY_FRAMES)
    step = pitch_st - state[MEAN_ST]
    state[MEAN_ST] += step / state[FRAMES]
    state[VARIANCE] += (step * (pitch_st - state[MEAN_ST]) - state[VARIANCE]) / state[FRAMES]


@kernel(error_model="numpy")
def certainty(state: Array) -> float:
    """How well the range is known, from 0 (not at all) towards 1."""
    return state[FRAMES] / (state[FRAMES] + 100)


def as_voice(state: Array) -> Voice | None:
    mean_st, variance, frames = state[:3].tolist()
    return _voice(mean_st, variance, frames) if frames else None


def _voice(mean_st: float, variance: float, frames: float) -> Voice:
    mean_st, seconds = min(max(mean_st, 60), 115), min(frames, MEMORY_FRAMES) * FRAME_S
    return Voice(round(mean_st, 2), round(min(max(variance, 0) ** 0.5, 60), 2), round(seconds, 2))


def updated(voice: Voice | None, samples: Sequence[Sample]) -> Voice | None:
    """The voice to carry on after an attempt with these syllables.

    Each allows for its tone, so a drill on one tone does not drag the mean. The further the
    attempt lies from `voice`, the likelier it is somebody else's, and the less `voice` counts.
    """
    if not (frames := sum(one.frames for one in samples)):
        return voice
    own_st = sum(one.frames * (one.mean_st - _LEAN_ST[one.tone]) for one in samples) / frames
    mean_st, known, weight = own_st, 0.0, frames
    if voice:
        usual_st = _USUAL_CHANGE_ST + _SYLLABLE_CHANGE_ST / len(samples) ** 0.5
        surprise = (abs(own_st - voice.mean_st) / usual_st) ** 4 + 1e-9
        known = min(voice.seconds / FRAME_S, MEMORY_FRAMES, 2 * frames / surprise)
        if known > 10 * frames and len({one.tone for one in samples}) == 1:
            weight *= _ONE_TONE_WEIGHT
        mean_st += (voice.mean_st - own_st) * known / (known + weight)
    squares = sum(one.frames * ((one.mean_st - own_st) ** 2 + one.spread_st**2) for one in samples)
    before = voice.spread_st**2 * known if voice else 0.0
    return _voice(mean_st, (before + squares * weight / frames) / (known + weight), known + weight)
