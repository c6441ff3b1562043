"""The speaker's range: a running mean and variance of voiced pitch, in semitones."""

from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S
from sisheng.compiling import kernel
from sisheng.errors import InputError
from sisheng.events import Voice

MEAN_ST, VARIANCE, FRAMES = range(3)
MEMORY_FRAMES = 2000
"""Older frames fade, so that the range follows a speaker who warms up or hands over."""


def new_range(voice: Voice | Mapping[str, Any] | None) -> Array:
    """The state that `learn` updates, starting from an earlier attempt's voice if there is one."""
    if voice is None:
        return np.array([88.0, 0.0, 0.0])
    try:
        fields = msgspec.structs.asdict(voice) if isinstance(voice, Voice) else voice
        known = msgspec.convert(fields, Voice)
    except msgspec.ValidationError as error:
        raise InputError(f"The voice must come from an earlier result ({error}).") from error
    frames = min(known.seconds / FRAME_S, MEMORY_FRAMES)
    return np.array([known.mean_st, known.spread_st**2, frames])


@kernel(error_model="numpy")
def learn(state: Array, pitch_st: float) -> None:
    state[FRAMES] = min(state[FRAMES] + 1, MEMORY_FRAMES)
    step = pitch_st - state[MEAN_ST]
    state[MEAN_ST] += step / state[FRAMES]
    state[VARIANCE] += (step * (pitch_st - state[MEAN_ST]) - state[VARIANCE]) / state[FRAMES]


@kernel(error_model="numpy")
def certainty(state: Array) -> float:
    """How well the range is known, from 0 (not at all) towards 1."""
    return state[FRAMES] / (state[FRAMES] + 100)


def as_voice(state: Array) -> Voice | None:
    mean_st, variance, frames = state.tolist()
    if not frames:
        return None
    return Voice(round(mean_st, 2), round(max(variance, 0) ** 0.5, 2), round(frames * FRAME_S, 2))
