"""Cleaning dictionary tones by what the live and the second hearing agree was said."""

from pathlib import Path

import numpy as np
from rich.progress import track

from sisheng import Engine
from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.events import Syllable
from sisheng.storage import replacing
from tools.training.prepare import LABELS_FILE, Prepared, Speech

_SURE, _RULED_OUT = 0.9, 0.1


def cleaned(tones: Array, opinions: Array) -> Array:
    """`opinions` are (teachers, syllables, 5) probabilities. A tone that all are sure of replaces
    the label, and a label that all rule out becomes 0, for unknown."""
    agreed = opinions.min(axis=0)
    doubted = opinions.max(axis=0)[np.arange(len(tones)), tones - 1] < _RULED_OUT
    return np.where(agreed.max(axis=1) > _SURE, agreed.argmax(axis=1) + 1, tones * ~doubted)


def _opinions(engine: Engine, speech: Speech) -> Array:
    opinions = np.full((2, len(speech.spans), 5), 0.2)
    spans = [(start, end) for start, _, end in speech.spans.tolist()]
    for event in engine.syllables_at(np.pad(speech.samples, (0, RATE_HZ // 4)), RATE_HZ, spans):
        if isinstance(event, Syllable) and event.tone:
            opinions[int(event.final), event.index] = event.probabilities
    return opinions


def clean_labels(prepared: Prepared, run: Path) -> None:
    """Only sentences change, and never those of held-out speakers. The result is model-labelled."""
    engine, labels = Engine(), {}
    for clip, speech in track(
        zip(prepared.clips, prepared.speech, strict=True), "Hearing labels", len(prepared.clips)
    ):
        if clip.kind == "sentence" and not clip.held_out:
            labels[clip.id] = cleaned(speech.tones, _opinions(engine, speech))
    with replacing(run / LABELS_FILE) as file:
        np.savez(file, allow_pickle=False, **labels)
