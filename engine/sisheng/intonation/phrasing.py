"""A sentence's phrase curve and the advice on its phrasing.

The session has already heard each syllable's tone and times, which is the coarse structure that
the networks would have to guess. So the commands start from those, and only a fit remains.
"""

from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.events import Phrasing, PromptSyllable, Syllable, Voice
from sisheng.intonation.contour import Contour, prepare
from sisheng.intonation.fitting import base_prior, refine
from sisheng.intonation.model import Commands
from sisheng.intonation.path import path_on
from sisheng.intonation.tonal import Spoken, tonal_commands

CURVE_STEP_S = 0.05
_MIN_SYLLABLES = 3
# Tone commands go both ways, so the base lies a little above the lowest pitch.
_BASE_DROP = -0.05


class Delivery(NamedTuple):
    """How a prompt was said. `heard` maps the index of each syllable that was not missed."""

    prompt: list[PromptSyllable]
    heard: dict[int, Spoken]
    contour: Contour
    commands: Commands


def analyse(
    f0_hz: Array, step: float, prompt: list[PromptSyllable], syllables: list[Syllable]
) -> Delivery | None:
    heard = {
        s.index: Spoken(s.tone, s.start, s.rime_start or s.start, s.end)
        for s in syllables
        if s.tone is not None and s.start is not None and s.end is not None
    }
    if len(heard) < _MIN_SYLLABLES:
        return None
    # Pitch outside the syllables is a cough, a false start or somebody else.
    track_hz = np.zeros(len(f0_hz))
    for said in heard.values():
        span = slice(round(said.start / step), round(said.end / step))
        track_hz[span] = f0_hz[span]
    contour = prepare(track_hz, step)
    if contour is None:
        return None
    path = path_on(contour, tonal_commands(list(heard.values())))
    path = refine(contour, path._replace(base=base_prior(contour, _BASE_DROP)), steps=0)
    return Delivery(prompt, heard, contour, path.commands(contour))


def phrasing(
    f0_hz: Array,
    step: float,
    prompt: list[PromptSyllable],
    syllables: list[Syllable],
    voice: Voice | None = None,
) -> Phrasing | None:
    """None if too little was heard. Frame i of `f0_hz` lies at i * `step`; 0 is unvoiced.

    `voice` is not consulted: a range carried over from single words says little about a sentence.
    """
    delivery = analyse(f0_hz, step, prompt, syllables)
    if delivery is None:
        return None
    said = list(delivery.heard.values())
    times = np.arange(said[0].start, said[-1].end + CURVE_STEP_S, CURVE_STEP_S)
    curve_hz = delivery.commands.phrase_curve_hz(times).round(1).tolist()
    return Phrasing(said[0].start, CURVE_STEP_S, curve_hz, [])


def warm_up() -> None:
    """Load the compiled smoother, so that the first sentence is as quick as the rest."""
    contour = prepare(np.full(50, 100.0))
    assert contour is not None
    refine(contour, path_on(contour, tonal_commands([Spoken(1, 0.0, 0.1, 0.5)])), steps=0)
