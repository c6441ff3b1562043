"""What a result says about a sentence as a whole: its phrase curve, and advice."""

import numpy as np

from sisheng.arrays import Array
from sisheng.events import Phrasing, PromptSyllable, Syllable
from sisheng.intonation.advice import advise
from sisheng.intonation.contour import LogPitch
from sisheng.intonation.delivery import analyse
from sisheng.intonation.fitting import refine
from sisheng.intonation.path import HIGH, path_of

CURVE_STEP_S = 0.05


def phrasing(
    f0_hz: Array,
    step: float,
    prompt: list[PromptSyllable],
    syllables: list[Syllable],
) -> Phrasing | None:
    """None if too little was heard. Frame i of `f0_hz` lies at i * `step`; 0 is unvoiced."""
    delivery = analyse(f0_hz, step, prompt, _in_one_flow(syllables))
    if delivery is None:
        return None
    said = list(delivery.heard.values())
    times = np.arange(said[0].start, said[-1].end + CURVE_STEP_S, CURVE_STEP_S)
    curve_hz = delivery.commands.phrase_curve_hz(times).round(1).tolist()
    # Words that are mostly not the prompt's have no phrasing to judge.
    followed = sum(s.tone is not None and s.reason != "other_syllable" for s in syllables)
    advice = advise(delivery) if 2 * followed > len(said) else []
    return Phrasing(said[0].start, CURVE_STEP_S, curve_hz, advice)


def _in_one_flow(syllables: list[Syllable]) -> list[Syllable]:
    """Without those that were said again out of their turn, which are no part of the sentence."""
    kept, earliest = [], np.inf
    for one in reversed(syllables):
        if one.start is not None and one.start < earliest:
            kept.append(one)
            earliest = one.start
    return kept[::-1]


def warm_up() -> None:
    """Load the compiled smoother, so that the first sentence is as quick as the rest."""
    refine(LogPitch(np.zeros(9), np.ones(9), 0.0, 100.0), path_of([(HIGH, 1, 5, 0.1)], 9), steps=0)
