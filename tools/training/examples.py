"""Training examples for the encoder and the BLSTM, made by the engine's own feature code."""

import numpy as np
from numpy.random import Generator

from sisheng.arrays import Array
from sisheng.audio.clock import SLOT_S, STEP_SAMPLES
from sisheng.events import Voice
from sisheng.pipeline.alignment import PAUSE_SLOTS
from sisheng.pipeline.encoder import FLUSH_STEPS, SLOT_LAG
from sisheng.pipeline.features import FEATURES, PARTS, WINDOW, window_features
from sisheng.pipeline.inputs import INPUTS, inputs_of_recording
from sisheng.pitch.network import Weights
from sisheng.pitch.tracker import rows_of
from sisheng.pitch.voice import new_range
from sisheng.units import ANY_SYLLABLE, SILENCE, units_of
from tools.training.augment import Take
from tools.training.prepare import Speech

STEPS = 128
WINDOWS = 24
UNKNOWN = -1

EXAMPLE = np.dtype(
    [
        ("inputs", np.int8, (STEPS, INPUTS)),
        # By slot, starting SLOT_LAG slots before the audio: the sound, and the tone from 0 to 4.
        ("units", np.int8, 2 * STEPS + 2),
        ("slot_tones", np.int8, 2 * STEPS + 2),
        ("features", np.float16, (WINDOWS, WINDOW, FEATURES)),
        ("parts", np.uint8, (WINDOWS, WINDOW, PARTS, 2)),
        ("tones", np.int8, (WINDOWS, WINDOW)),
        ("taught", np.bool_, (WINDOWS, WINDOW)),
        ("retoned", np.bool_),
    ]
)


def _slots(spans: Array) -> Array:
    """Spans in slots, with room for an initial and both halves of the final."""
    slots = np.rint(spans / SLOT_S).astype(np.int64)
    for n, span in enumerate(slots):
        span[0] = max(span[0], slots[n - 1, 2] if n else 0)
        span[2] = max(span[2], span[0] + 3)
        span[1] = np.clip(span[1], span[0] + 1, span[2] - 2)
    return slots


def _label_slots(example: Array, speech: Speech, heard_slots: int, cut_short: bool) -> None:
    units, tones = example["units"][SLOT_LAG:], example["slot_tones"][SLOT_LAG:]
    example["units"], example["slot_tones"] = SILENCE, UNKNOWN
    for (start, rime, end), base, tone in zip(
        _slots(speech.spans), speech.bases, speech.tones, strict=True
    ):
        middle = (rime + end + 1) // 2
        sounds = units_of(base) if units_of(base) != ANY_SYLLABLE else (UNKNOWN,) * 3
        units[start:rime], units[rime:middle], units[middle:end] = sounds
        tones[middle:end] = tone - 1
    tones[heard_slots:] = UNKNOWN
    if cut_short:
        units[heard_slots:] = UNKNOWN


def jittered(spans: Array, rng: Generator) -> Array:
    """Boundaries as far off as the live aligner's are."""
    moved = spans + rng.normal(0, 0.014, spans.shape)
    joined = spans[1:, 0] - spans[:-1, 2] < 0.01
    moved[:, 2] -= np.append(~joined, True) * rng.exponential(0.015, len(spans))
    moved[1:, 0] = np.where(joined, moved[:-1, 2], moved[1:, 0])
    return _slots(moved)


def carried_voice(middle_st: float, rng: Generator) -> Voice | None:
    """The voice from earlier attempts: often none, mostly near the truth, now and then far off."""
    if rng.random() < 0.6:
        return None
    seconds = float(np.exp(rng.uniform(np.log(0.2), np.log(20))))
    error_st = rng.normal(0, 7 if rng.random() < 0.06 else 1.2 + 1.5 / (1 + seconds))
    return Voice(float(np.clip(middle_st + error_st, 70, 110)), 3.0, seconds)


def fill(example: Array, take: Take, voice: Voice | None, pitch: Weights, rng: Generator) -> None:
    """Write one EXAMPLE: the inputs, and each window that the live engine would ask about."""
    speech = take.speech
    samples = speech.samples[: (STEPS - FLUSH_STEPS) * STEP_SAMPLES]
    heard_slots = 2 * len(samples) // STEP_SAMPLES
    samples = np.pad(samples, (0, -len(samples) % STEP_SAMPLES))
    samples = np.pad(samples, (0, FLUSH_STEPS * STEP_SAMPLES))[: STEPS * STEP_SAMPLES]
    rows = rows_of(samples, pitch)
    inputs, ranges = inputs_of_recording(samples, rows, new_range(voice))
    example["inputs"] = np.rint(127 * inputs[np.minimum(np.arange(STEPS), len(inputs) - 1)])
    example["tones"], example["retoned"] = UNKNOWN, take.retoned
    whole = int(np.sum(speech.spans[:, 2] <= (heard_slots + 2) * SLOT_S))
    _label_slots(example, speech, heard_slots, whole < len(speech.spans))
    spans = jittered(speech.spans, rng) if whole else np.empty((0, 3), np.int64)
    asked = []
    for n, end in enumerate(spans[:whole, 2]):
        asked.append((n, False, (end + 3 + int(rng.exponential(2))) // 2))
        if n + 1 == len(spans) or spans[n + 1, 0] - end >= PAUSE_SLOTS:
            asked.append((n, True, (end + PAUSE_SLOTS + 2) // 2))
    for w, (n, paused, steps) in enumerate(asked[:WINDOWS]):
        first, steps = max(n + 1 - WINDOW, 0), min(steps, len(inputs))
        example["features"][w], example["parts"][w], _ = window_features(
            rows, spans[first : n + 1], steps, paused, ranges[steps - 1]
        )
        example["tones"][w, first - n - 1 :] = speech.tones[first : n + 1] - 1
        example["taught"][w, first - n - 1 :] = speech.taught[first : n + 1]
