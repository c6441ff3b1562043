"""From what was heard to a verdict. This is the only place that a prompt's tones reach."""

from typing import NamedTuple

from msgspec.structs import replace

from sisheng.events import PromptSyllable, Reason, Verdict

_CLIPPED_SHARE = 0.1
_NOISY_BELOW_DB = 10.0
_OTHER_SYLLABLE_MATCH = -5.2
_POOR_MATCH = -2.5
_OTHER_WORDS_MATCH = -3.5
_CLEAR_LEAN = 6.0
_WRONG_BELOW = 0.04
"""At the default strictness, the probability of a right tone below which the verdict is wrong."""


class Evidence(NamedTuple):
    """How far a syllable's recording can be trusted."""

    has_pitch: bool
    clipped_share: float
    above_noise_db: float
    match: float
    recent_match: float  # the mean over this syllable and the three before


def chosen(expected: PromptSyllable, lean: float) -> tuple[str | None, PromptSyllable]:
    """The choice that the sounds favour, and what is then expected: in doubt, either's tones."""
    if not expected.choices:
        return None, expected
    choice = expected.choices[lean > 0]
    if abs(lean) < _CLEAR_LEAN:
        return choice.pinyin, expected
    spoken = expected.spoken if expected.spoken in choice.accepted else choice.accepted[-1]
    return choice.pinyin, replace(expected, accepted=choice.accepted, spoken=spoken)


def doubt(evidence: Evidence) -> Reason | None:
    """Why no tone can be judged here, whatever the classifier thinks."""
    if evidence.clipped_share > _CLIPPED_SHARE:
        return "clipping"
    if not evidence.has_pitch:
        return "no_pitch"
    among_other_words = evidence.recent_match < _OTHER_WORDS_MATCH
    if evidence.match < (_POOR_MATCH if among_other_words else _OTHER_SYLLABLE_MATCH):
        return "noise" if evidence.above_noise_db < _NOISY_BELOW_DB else "other_syllable"
    return None


def judge(
    probabilities: list[float], accepted: list[int], evidence: Evidence, strictness: float
) -> tuple[Verdict, Reason | None]:
    """`strictness` from 0 to 1 trades fewer false alarms for more errors caught."""
    if reason := doubt(evidence):
        return "unsure", reason
    right = sum(probabilities[tone - 1] for tone in accepted)
    if probabilities.index(max(probabilities)) + 1 in accepted:
        # The likeliest of five tones has at least 0.2, so only a strict setting doubts it.
        if right >= 1.4 * strictness - 0.5:
            return "correct", None
    elif right < _WRONG_BELOW * 6 ** (2 * strictness - 1):
        return "wrong", None
    return "unsure", "noise" if evidence.above_noise_db < _NOISY_BELOW_DB else "near_tie"
