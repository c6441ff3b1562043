"""The words and signs for a verdict, the same on the terminal, in plots and in reports."""

from collections.abc import Sequence

from sisheng.events import PromptSyllable, Result, Syllable
from sisheng.feedback.score import was_read
from sisheng.mandarin.spelling import marked

VERDICTS = "correct", "wrong", "close", "unsure", "missed"
SIGNS = {"correct": "✓", "wrong": "✗", "close": "≈", "unsure": "?", "missed": "–", None: "·"}
TONE_NAMES = {1: "tone 1", 2: "tone 2", 3: "tone 3", 4: "tone 4", 5: "neutral tone"}
_MOST_ASIDES = 5


def shown(heard: Syllable) -> str | None:
    """The verdict as people read it: a near tie is "close", and only a poor recording "unsure"."""
    return "close" if heard.reason == "near_tie" else heard.verdict


def pinyin(expected: PromptSyllable) -> str:
    """With the mark of the tone to say, after sandhi."""
    return marked(expected.pinyin, expected.spoken)


def characters(expected: PromptSyllable) -> str:
    """The syllable's hanzi; empty if the prompt spelled it out."""
    return expected.text if expected.text[:1] >= "\N{IDEOGRAPHIC NUMBER ZERO}" else ""


def label(expected: PromptSyllable) -> str:
    return f"{characters(expected)} {pinyin(expected)}".strip()


def tone_said(heard: Syllable) -> str:
    return "no clear tone" if heard.reason == "no_tone" else TONE_NAMES.get(heard.tone or 0, "")


def outcome(heard: Syllable, expected: PromptSyllable | None) -> str:
    """Such as "wrong: tone 2, not tone 3"."""
    if heard.tone is None:
        return "missed"
    tone = tone_said(heard)
    if expected is None or heard.verdict == "correct":
        return tone
    if heard.verdict == "wrong":
        return f"wrong: {tone}, not {TONE_NAMES[expected.spoken]}"
    return f"{shown(heard)}: perhaps {tone}"


def percent(score: float | None) -> str:
    """Rounded down, so that only a faultless attempt shows 100%."""
    return "no score" if score is None else f"{int(score)}%"


def summary(result: Result, prompt: Sequence[PromptSyllable]) -> str:
    """Such as "66%: 2 of 4 correct, 1 wrong, 1 close"."""
    verdicts = list(map(shown, result.syllables))
    if not prompt:
        return f"{len(verdicts) or 'no'} syllable{'' if len(verdicts) == 1 else 's'} heard"
    if not was_read(result):
        return percent(None)
    others = [f"{verdicts.count(v)} {v}" for v in VERDICTS[1:] if v in verdicts]
    counts = [f"{verdicts.count('correct')} of {len(verdicts)} correct", *others]
    return f"{percent(result.score)}: {', '.join(counts)}"


def left_out(result: Result) -> str:
    """Such as "other speech at 0.4 to 2.1 s, an earlier take at 3.0 to 3.5 s"."""
    kinds = {"other": "other speech", "retaken": "an earlier take"}
    named = [f"{kinds[one.kind]} at {one.start:.1f} to {one.end:.1f} s" for one in result.asides]
    more = len(named) - _MOST_ASIDES
    return ", ".join(named[:_MOST_ASIDES]) + (f" and {more} more" if more > 0 else "")
