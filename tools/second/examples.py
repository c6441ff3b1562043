"""From an augmented take to what the second hearing is told, and what it should answer."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ, STEP_FRAMES, STEP_S, STEP_SAMPLES
from sisheng.events import Voice
from sisheng.pipeline.alignment import PAUSE_SLOTS
from sisheng.pipeline.inputs import inputs_of_recording
from sisheng.pipeline.stretch import Stretch, stretch_of
from sisheng.pitch.network import Weights
from sisheng.pitch.tracker import ROW_LAG, rows_of
from sisheng.pitch.voice import new_range
from sisheng.units import ANY_SYLLABLE, FIRST_INITIAL, FIRST_OPENING, units_of
from tools.training.augment import Take
from tools.training.examples import UNKNOWN, jittered


class Example(NamedTuple):
    stretch: Stretch  # in float16
    shapes: Array  # from 0, or UNKNOWN
    taught: Array  # where the shape was made, and so is certain
    sounds: Array  # (syllables, 2): initial and final, or UNKNOWN


def _sounds(base: str) -> tuple[int, int]:
    units = units_of(base)
    if units == ANY_SYLLABLE:
        return UNKNOWN, UNKNOWN
    return units[0] - FIRST_INITIAL, units[1] - FIRST_OPENING


def example_of(take: Take, voice: Voice | None, pitch: Weights, rng: Generator) -> Example | None:
    """The take's whole syllables, with a little silence on either side. None if it has none."""
    speech = take.speech
    whole = int(np.sum(speech.spans[:, 2] <= len(speech.samples) / RATE_HZ + STEP_S))
    if not whole:
        return None
    slots = jittered(speech.spans[:whole], rng)
    pauses = np.flatnonzero(slots[1:, 0] - slots[:-1, 2] >= PAUSE_SLOTS) + 1
    if len(pauses) and rng.random() < 0.4:  # the engine does not wait for what follows a pause
        whole = int(rng.choice(pauses))
        slots = slots[:whole]
    first = max(slots[0, 0] // 2 - int(rng.integers(1, 4)), 0)
    last = (slots[-1, 2] + 1) // 2 + int(rng.integers(1, 4))
    samples = np.zeros((last + 1) * STEP_SAMPLES, np.float32)
    samples[: len(speech.samples)] = speech.samples[: len(samples)]
    rows = rows_of(samples, pitch)
    _, ranges = inputs_of_recording(samples, rows, new_range(voice))
    stretch = stretch_of(
        samples[first * STEP_SAMPLES : last * STEP_SAMPLES],
        rows[first * STEP_FRAMES : last * STEP_FRAMES + ROW_LAG],
        slots - 2 * first,
        ranges[-1],
    )
    sounds = np.array([_sounds(base) for base in speech.bases[:whole]])
    halved = Stretch(*(each.astype(np.float16) for each in stretch))
    return Example(halved, speech.tones[:whole] - 1, speech.taught[:whole], sounds)
