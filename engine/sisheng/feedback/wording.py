"""The words and signs for a verdict, the same on the terminal, in plots and in reports."""

from collections.abc import Sequence

from sisheng.events import PromptSyllable, Result, Syllable
from sisheng.mandarin.spelling import marked

SIGNS = {"correct": "✓", "wrong": "✗", "unsure": "?", "missed": "–", None: "·"}
TONE_NAMES = {1: "tone 1", 2: "tone 2", 3: "tone 3", 4: "tone 4", 5: "neutral tone"}


def pinyin(expected: PromptSyllable) -> str:
    """With the mark of the tone to say, after sandhi."""
    return marked(expected.pinyin, expected.spoken)


def characters(expected: PromptSyllable) -> str:
    """The syllable's hanzi; empty if the prompt spelled it out."""
    return expected.text if expected.text[:1] >= "\N{IDEOGRAPHIC NUMBER ZERO}" else ""


def label(expected: PromptSyllable) -> str:
    return f"{characters(expected)} {pinyin(expected)}".strip()


def outcome(heard: Syllable, expected: PromptSyllable | None) -> str:
    """Such as "wrong: tone 2, not tone 3"."""
    if heard.tone is None:
        return "missed"
    tone = TONE_NAMES[heard.tone]
    if expected is None or heard.verdict == "correct":
        return tone
    if heard.verdict == "wrong":
        return f"wrong: {tone}, not {TONE_NAMES[expected.spoken]}"
    return f"unsure: perhaps {tone}"


def summary(result: Result, prompt: Sequence[PromptSyllable]) -> str:
    """Such as "2 of 4 correct, 1 wrong, 1 unsure"."""
    verdicts = [heard.verdict for heard in result.syllables]
    if not prompt:
        return f"{len(verdicts) or 'no'} syllable{'' if len(verdicts) == 1 else 's'} heard"
    others = [f"{verdicts.count(v)} {v}" for v in ("wrong", "unsure", "missed") if v in verdicts]
    return ", ".join([f"{verdicts.count('correct')} of {len(verdicts)} correct", *others])
