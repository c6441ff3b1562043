"""The shapes that a teacher would model, on a five-level scale fitted to a voice."""

from typing import NamedTuple

from sisheng.events import PromptSyllable, Voice

NEUTRAL = 5

# About 165 Hz, between men's and women's voices.
DEFAULT_VOICE = Voice(mean_st=88.4, spread_st=0.0, seconds=0.0)
# Natives who read words aloud put about 0.62 standard deviations between two levels. A flat voice
# gets a wider scale than it has shown, or its corrected tones would be as flat as its own.
STEP_PER_SPREAD = 0.62
NARROWEST_STEP_ST, USUAL_STEP_ST, WIDEST_STEP_ST = 2.0, 2.4, 2.8
# A mean and spread from less voiced audio than this tell of the word's tones, not of the voice.
KNOWN_VOICE_S = 1.5
# 77 and 550 Hz. Lower sounds like a rattle, and higher leaves the pitch tracker's range.
LOWEST_ST, HIGHEST_ST = 75.2, 109.2

# Corners of a shape: (share of the final's length, level).
Shape = tuple[tuple[float, float], ...]

LEVEL: Shape = ((0.0, 4.8), (1.0, 4.8))
RISING: Shape = ((0.0, 2.2), (0.2, 2.1), (1.0, 5.0))
LOW: Shape = ((0.0, 2.0), (0.45, 1.0), (1.0, 1.0))
DIPPING: Shape = ((0.0, 2.4), (0.45, 1.0), (0.65, 1.0), (1.0, 2.5))
FALLING: Shape = ((0.0, 5.0), (0.15, 5.0), (1.0, 1.0))
HALF_FALLING: Shape = ((0.0, 5.0), (0.15, 5.0), (1.0, 1.8))
NEUTRAL_AFTER: dict[int | None, Shape] = {
    1: ((0.0, 3.2), (1.0, 1.6)),
    2: ((0.0, 3.8), (1.0, 1.8)),
    3: ((0.0, 2.8), (1.0, 3.6)),
    4: ((0.0, 1.6), (1.0, 1.0)),
}
NEUTRAL_ALONE: Shape = ((0.0, 2.6), (1.0, 1.8))


class Scale(NamedTuple):
    """Five evenly spaced pitch levels; `middle_st` is level 3."""

    middle_st: float
    step_st: float

    def pitch_st(self, level: float) -> float:
        return self.middle_st + (level - 3) * self.step_st

    def level(self, pitch_st: float) -> float:
        return 3 + (pitch_st - self.middle_st) / self.step_st

    def playable(self) -> Scale:
        """This scale, moved just far enough for every level to sound well."""
        reach_st = 2 * self.step_st
        middle_st = min(max(self.middle_st, LOWEST_ST + reach_st), HIGHEST_ST - reach_st)
        return Scale(middle_st, self.step_st)


def scale_of(voice: Voice | None) -> Scale:
    voice = voice or DEFAULT_VOICE
    if voice.seconds < KNOWN_VOICE_S:
        return Scale(voice.mean_st, USUAL_STEP_ST)
    step_st = min(max(STEP_PER_SPREAD * voice.spread_st, NARROWEST_STEP_ST), WIDEST_STEP_ST)
    return Scale(voice.mean_st, step_st)


def shape_of(tone: int, previous: int | None, phrase_final: bool) -> Shape:
    """The shape of `tone`, after a syllable in the tone `previous`."""
    if tone == NEUTRAL:
        return NEUTRAL_AFTER.get(previous, NEUTRAL_ALONE)
    shapes = (
        (LEVEL, RISING, DIPPING, FALLING) if phrase_final else (LEVEL, RISING, LOW, HALF_FALLING)
    )
    return shapes[tone - 1]


def ends_phrase(prompt: list[PromptSyllable], index: int) -> bool:
    return index == len(prompt) - 1 or bool(prompt[index].punctuation)
