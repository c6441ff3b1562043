"""From what was heard to a verdict. This is the only place that a prompt's tones reach."""

from itertools import chain, islice, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from sisheng.events import PromptSyllable, Reason, Verdict
from sisheng.feedback.shapes import NEUTRAL, ends_phrase

_CLIPPED_SHARE = 0.1
_NOISY_BELOW_DB = 10.0
_OTHER_SYLLABLE_MATCH = -5.2
_POOR_MATCH = -2.5
_OTHER_WORDS_MATCH = -3.5
_CLEAR_LEAN = 6.0
_LONGEST_WORD = 4
_NEUTRAL_DOUBT = 0.25
_LIGHT_FINAL_S = 0.3


class _Tolerance(NamedTuple):
    """Probabilities at which a verdict turns, at the default strictness."""

    second: float  # `wrong` below this, where a right tone is the second likeliest
    further: float  # the same, where two others are likelier
    stray: float  # `wrong` if it is likelier than this to be no tone
    doubtful: float  # not `correct` if it is likelier than this


_ALONE = _Tolerance(0.08, 0.2, 0.7, 0.35)
_IN_A_WORD = _Tolerance(0.035, 0.06, 0.7, 0.35)
_RUNNING = _Tolerance(0.012, 0.025, 0.25, 0.08)


class Evidence(NamedTuple):
    """How far a syllable's recording can be trusted."""

    has_pitch: bool
    clipped_share: float
    above_noise_db: float
    match: float
    recent_match: float  # the mean over this syllable and the three before
    stray: float = 0.0  # how likely its contour is to be no tone at all
    final_s: float = _LIGHT_FINAL_S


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


def phrase_length(prompt: list[PromptSyllable], index: int) -> int:
    """The syllables between the pauses around this one, counted no further than matters."""
    before = takewhile(lambda n: not ends_phrase(prompt, n), range(index - 1, -1, -1))
    after = takewhile(lambda n: not ends_phrase(prompt, n), range(index, len(prompt)))
    return 1 + len(list(islice(chain(before, after), _LONGEST_WORD)))


def judge(
    probabilities: list[float],
    accepted: list[int],
    evidence: Evidence,
    strictness: float,
    among: int,
) -> tuple[Verdict, Reason | None]:
    """`strictness` from 0 to 1 trades fewer false alarms for more errors caught.

    Like a teacher, it asks less of a syllable `among` many in its phrase, and of a neutral tone.
    """
    if reason := doubt(evidence):
        return "unsure", reason
    tolerance = _ALONE if among == 1 else _IN_A_WORD if among <= _LONGEST_WORD else _RUNNING
    # A flat, narrow, late or drifting contour must not pass as the tone that is nearest.
    stray = evidence.stray * 2 ** (2 * strictness - 1)
    if stray > tolerance.stray:
        return "wrong", "no_tone"
    right = sum(probabilities[tone - 1] for tone in accepted)
    first, second, *_ = sorted(range(1, NEUTRAL + 1), key=lambda tone: -probabilities[tone - 1])
    wrong_below = tolerance.second if second in accepted else tolerance.further
    if among > 1 and NEUTRAL in (first, *accepted):
        wrong_below *= _NEUTRAL_DOUBT
    if among > _LONGEST_WORD and NEUTRAL in accepted and evidence.final_s < _LIGHT_FINAL_S:
        wrong_below = 0  # experts pass any pitch on a neutral tone that is not drawn out
    if first in accepted:
        # The likeliest of five tones has at least 0.2, so only a strict setting doubts it.
        if right >= 1.4 * strictness - 0.5 and stray <= tolerance.doubtful:
            return "correct", None
    elif right < wrong_below * (6 if strictness > 0.5 else 2.5) ** (2 * strictness - 1):
        return "wrong", None
    return "unsure", "noise" if evidence.above_noise_db < _NOISY_BELOW_DB else "near_tie"
