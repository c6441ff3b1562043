"""How a prompt was said: its syllables' times, its contour and its Fujisaki commands.

A session has already heard each syllable's tone and times, which is the coarse structure that the
networks would have to guess. So the commands start from those, and only their sizes are fitted.
"""

from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.events import PromptSyllable, Syllable
from sisheng.intonation.contour import STEP_S, LogPitch, prepare
from sisheng.intonation.fitting import base_prior, refine
from sisheng.intonation.model import Commands
from sisheng.intonation.path import path_on
from sisheng.intonation.tonal import Spoken, tonal_commands

_MIN_SYLLABLES = 3
# Tone commands go both ways, so the base lies a little above the lowest pitch.
_BASE_DROP = -0.05
_TRUSTED_WEIGHT = 0.3


class Delivery(NamedTuple):
    """`heard` maps the index of each prompt syllable that was not missed. `contour` holds only
    the pitch inside those, and `stray_s` the seconds of voice in the gap before each."""

    prompt: list[PromptSyllable]
    heard: dict[int, Spoken]
    stray_s: dict[int, float]
    contour: LogPitch
    commands: Commands

    def pitch_st(self, start: float, end: float) -> Array:
        """The trusted frames between two times, in semitones from the attempt's median."""
        first, last = (max(0, round((t - self.contour.start_s) / STEP_S)) for t in (start, end))
        trusted = self.contour.weight[first:last] > _TRUSTED_WEIGHT
        return self.contour.log_f0[first:last][trusted] * (12 / np.log(2))


def analyse(
    f0_hz: Array, step: float, prompt: list[PromptSyllable], syllables: list[Syllable]
) -> Delivery | None:
    """None if too little was heard. Frame i of `f0_hz` lies at i * `step`; 0 is unvoiced."""
    heard = {
        s.index: Spoken(s.tone, s.start, s.rime_start or s.start, s.end)
        for s in syllables
        if s.tone is not None and s.start is not None and s.end is not None
    }
    if len(heard) < _MIN_SYLLABLES:
        return None
    # Pitch outside the syllables is a cough, a false start or somebody else.
    track_hz = np.zeros(len(f0_hz))
    stray_s, end = {}, 0
    for index, said in heard.items():
        start = round(said.start / step)
        stray_s[index] = np.count_nonzero(f0_hz[end:start] > 0) * step if start > end else 0.0
        end = round(said.end / step)
        track_hz[start:end] = f0_hz[start:end]
    contour = prepare(track_hz, step)
    if contour is None:
        return None
    path = path_on(contour, tonal_commands(list(heard.values())))
    path = refine(contour, path._replace(base=base_prior(contour, _BASE_DROP)), steps=0)
    return Delivery(prompt, heard, stray_s, contour, path.commands(contour))
