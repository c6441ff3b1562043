"""What to change in a syllable, from its measured target. docs/feedback.md lists the codes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sisheng.events import Hint, PromptSyllable, Syllable, Voice
from sisheng.feedback.shapes import KNOWN_VOICE_S, NEUTRAL, scale_of


class Bound(NamedTuple):
    """A measure's right range for one tone, and what to say outside it."""

    measure: str
    low: float
    high: float
    code: str
    advice: str

    def miss(self, measures: dict[str, float]) -> float:
        return max(self.low - measures[self.measure], measures[self.measure] - self.high)


def _at_least(measure: str, low: float, code: str, advice: str) -> Bound:
    return Bound(measure, low, math.inf, code, advice)


def _at_most(measure: str, high: float, code: str, advice: str) -> Bound:
    return Bound(measure, -math.inf, high, code, advice)


# `start`, `middle` and `end` are the target's levels (1 to 5) over the final, and `rise` is end
# less start. `length` is the final's, in tenths of a second: a tenth weighs as much as a level.
# Of a tone's rules about movement, and of those about height, only the first broken one is used.
MOVEMENT = {
    1: (
        _at_most("rise", 0.7, "dont_rise", "don't rise"),
        _at_least("rise", -0.7, "dont_fall", "don't let it fall"),
    ),
    2: (
        _at_least("rise", 0.7, "rise", "make it rise"),
        _at_least("rise", 1.8, "rise_more", "rise further"),
    ),
    3: (
        _at_most("rise", 0.6, "dont_rise", "don't rise yet"),
        _at_least("rise", -2.0, "fall_less", "fall only a little"),
    ),
    4: (
        _at_most("rise", -0.3, "fall", "make it fall"),
        _at_most("rise", -2.0, "fall_more", "fall further"),
    ),
    NEUTRAL: (
        _at_most("rise", 1.0, "dont_rise", "don't rise"),
        _at_least("rise", -1.8, "fall_less", "don't push it down"),
    ),
}
FINAL_THIRD_MOVEMENT = (
    _at_most("rise", 1.8, "rise_less", "stay down longer, rising only at the very end"),
    MOVEMENT[3][1],
)
HEIGHT = {
    1: (_at_least("middle", 3.9, "too_low", "pitch it higher"),),
    2: (
        _at_most("start", 3.1, "start_lower", "start lower"),
        _at_least("start", 0.8, "start_higher", "don't dip so low first"),
        _at_least("end", 3.2, "end_higher", "end higher"),
    ),
    3: (
        _at_most("start", 2.0, "start_lower", "start lower"),
        _at_most("middle", 2.0, "too_high", "keep it lower"),
    ),
    4: (
        _at_least("start", 3.8, "start_higher", "start higher"),
        _at_most("end", 2.6, "end_lower", "end lower"),
    ),
    NEUTRAL: (_at_most("middle", 4.0, "too_high", "keep it lower"),),
}
FULL_LENGTH = (_at_least("length", 1.1, "too_short", "give it more time"),)
NEUTRAL_LENGTH = (_at_most("length", 1.8, "too_long", "make it shorter"),)

HEARD = {
    1: "tone 1 (level)",
    2: "tone 2 (rising)",
    3: "tone 3 (low)",
    4: "tone 4 (falling)",
    NEUTRAL: "a neutral tone (light)",
}
AIMS = {
    1: "Tone 1 stays high and level",
    2: "Tone 2 rises from the middle of your voice",
    3: "Tone 3 stays low",
    4: "Tone 4 falls from the top of your voice",
    NEUTRAL: "The neutral tone is short and light",
}
# For a target that breaks no rule: the difference lay in something that it does not capture.
WHOLE_SHAPE = {
    1: ("hold_level", "hold one high note to the end"),
    2: ("rise_steadily", "rise steadily, as in a surprised “What?”"),
    3: ("stay_low", "sink to the bottom of your voice and stay there"),
    4: ("fall_sharply", "drop sharply, as in a firm “No!”"),
    NEUTRAL: ("lighter", "say it softly, without stress"),
}
CLEARER = "clearer", "you moved the right way, so make it wider and give it more time"
# The levels by which the pitch may rise, for a tone's name to describe it.
LOOKS = {1: (-1.2, 1.2), 2: (0.2, math.inf), 4: (-math.inf, -0.2)}
SANDHI = {
    "third_tone": "Before another tone 3, this one becomes tone 2.",
    "yi": "一 changes its tone to suit the syllable after it.",
    "bu": "不 becomes tone 2 before a tone 4.",
    "neutral": "This syllable loses its own tone here.",
}
DOUBTS = {
    "no_pitch": "No pitch could be heard. Say it aloud, not in a whisper.",
    "noise": "There was too much noise to tell. Move closer to the microphone, or somewhere quiet.",
    "clipping": "That was too loud to tell. Move back from the microphone, or turn its level down.",
    "other_syllable": "That sounded like another syllable. Check the pinyin and say it again.",
    "not_heard": "This syllable was not heard. Say every syllable, and take your time.",
}


def hint_for(
    heard: Syllable,
    expected: PromptSyllable,
    voice: Voice | None,
    phrase_final: bool,
    drawn_st: Sequence[float] | None = None,
) -> Hint | None:
    """The hint for a syllable whose verdict and reason are set; None if it was right.

    `drawn_st` is where the pitch of its final began and ended. Nothing is said that this belies.
    """
    if heard.verdict in (None, "correct"):
        return None
    if heard.reason in DOUBTS:
        return Hint(heard.reason, DOUBTS[heard.reason])
    if heard.tone is None or heard.verdict == "missed":
        return Hint("not_heard", DOUBTS["not_heard"])

    tone = expected.spoken
    scale = scale_of(voice)
    drawn = [scale.level(pitch_st) for pitch_st in drawn_st] if drawn_st and all(drawn_st) else None
    faults = _faults(heard, tone, voice, phrase_final, drawn)
    if faults:
        code = max(faults, key=lambda fault: fault[0])[1].code
        if len(faults) > 2:
            faults.remove(min(faults, key=lambda fault: fault[0]))
        advice = " and ".join([rule.advice for _, rule in faults])
    elif drawn and tone in (2, 4) and _moves_as(tone, drawn):
        code, advice = CLEARER
    else:
        code, advice = WHOLE_SHAPE[tone]

    def named(its_tone: int) -> str:
        """With its shape, if the picture shows that."""
        fits = not drawn or its_tone in expected.accepted or _moves_as(its_tone, drawn)
        return HEARD[its_tone] if fits else f"tone {its_tone}"

    if heard.reason == "no_tone":
        return Hint(code, f"That was none of the tones. {AIMS[tone]}: {advice}.")
    if heard.verdict == "unsure":
        between = " and ".join(map(named, _nearest(heard, expected)))
        return Hint("near_tie", f"Close: that was between {between}. {AIMS[tone]}: {advice}.")
    is_plain = named(heard.tone) == HEARD[heard.tone]
    said = f"{'You said' if is_plain else 'In its place, that sounded like'} {named(heard.tone)}."
    if expected.sandhi and heard.tone == expected.citation != tone:
        return Hint("sandhi", f"{said} {SANDHI[expected.sandhi]} {AIMS[tone]}: {advice}.")
    return Hint(code, f"{said} {AIMS[tone]}: {advice}.")


def _moves_as(tone: int, drawn: list[float]) -> bool:
    least, most = LOOKS.get(tone, (-math.inf, math.inf))
    return least <= drawn[1] - drawn[0] <= most


def _measures(start: float, end: float, length_s: float) -> dict[str, float]:
    middle, length = (start + end) / 2, 10 * length_s
    return {"start": start, "middle": middle, "end": end, "rise": end - start, "length": length}


def _faults(
    heard: Syllable, tone: int, voice: Voice | None, phrase_final: bool, drawn: list[float] | None
) -> list[tuple[float, Bound]]:
    """The rules on height, movement and length that both the target and the pitch itself break,
    each with how far the target misses it."""
    target = heard.target
    if target is None or heard.start is None or heard.end is None:
        return []
    scale = scale_of(voice)
    rime_start = heard.start if heard.rime_start is None else heard.rime_start
    start = scale.level(target.offset + target.slope * (rime_start - heard.start))
    end = scale.level(target.offset + target.slope * (heard.end - heard.start))
    measures = _measures(start, end, heard.end - rime_start)
    shown = _measures(drawn[0], drawn[1], heard.end - rime_start) if drawn else measures
    faults = []
    for rules in (
        HEIGHT[tone] if voice and voice.seconds >= KNOWN_VOICE_S else (),
        FINAL_THIRD_MOVEMENT if tone == 3 and phrase_final else MOVEMENT[tone],
        NEUTRAL_LENGTH if tone == NEUTRAL else FULL_LENGTH,
    ):
        for rule in rules:
            if (miss := rule.miss(measures)) > 0 and rule.miss(shown) > 0:
                faults.append((miss, rule))
                break
    # A wrong end follows from a wrong movement, and naming both would say one thing twice.
    if [rule.measure for _, rule in faults[:2]] == ["end", "rise"]:
        return faults[1:]
    return faults


def _nearest(heard: Syllable, expected: PromptSyllable) -> list[int]:
    """The likeliest right tone and the likeliest wrong one."""
    likeliest = sorted(HEARD, key=lambda tone: -heard.probabilities[tone - 1])
    return sorted({tone in expected.accepted: tone for tone in reversed(likeliest)}.values())
