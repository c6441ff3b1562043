"""What an attempt comes to as a whole. Doubt is never the learner's fault, so it costs nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from statistics import quantiles
from typing import NamedTuple

from msgspec.structs import replace

from sisheng.events import Aside, Problem, PromptSyllable, Result, SaidWord, Syllable, Verdict

_WORST_FIRST: tuple[Verdict, ...] = "wrong", "missed", "unsure", "correct"
_COMPLETE_ABOVE = 0.8
_OTHER_WORDS_MATCH = -2.5
_SHORTEST_TUNE, _ONE_NOTE_ST = 4, 0.5
ONE_NOTE = "That was all on one note. Let your voice rise and fall with the tones."
NO_SPEECH = "No speech was heard. Check the microphone, and speak up close to it."
OTHER_SPEECH = "That did not sound like the prompt. Check what is to be said, and try again."
POOR_AUDIO = {
    "no_pitch": "There was too little pitch to judge the tones. Say it aloud, not in a whisper.",
    "noise": "There was too much noise to judge the tones. Try closer, or somewhere quiet.",
    "clipping": "It was too loud to judge the tones. Move back, or turn the microphone down.",
}


class Likeness(NamedTuple):
    """How well the sounds fitted the prompt."""

    match: float  # the mean log probability of the sounds that were taken for the prompt's
    other_count: int  # syllables that were not


def score_of(verdicts: Iterable[str | None]) -> float | None:
    """`correct` in a hundred of those judged; None if that is under half of them."""
    counts = Counter(verdicts)
    judged = counts["correct"] + counts["wrong"] + counts["missed"]
    return round(100 * counts["correct"] / judged, 1) if 2 * judged >= counts.total() > 0 else None


def was_read(result: Result) -> bool:
    """False where the prompt was not said at all, so that its syllables' verdicts tell nothing."""
    return not (result.problem and result.problem.code in ("no_speech", "other_speech"))


def scored(result: Result, prompt: Sequence[PromptSyllable], likeness: Likeness) -> Result:
    """The result with its summary."""
    syllables = result.syllables
    if not prompt:
        return replace(result, problem=None if syllables else Problem("no_speech", NO_SPEECH))
    verdicts = [one.verdict for one in syllables]
    problem = _problem(syllables, likeness)
    score = None if problem and problem.code != "incomplete" else score_of(verdicts)
    return replace(
        result,
        score=score,
        passed=score is not None and not {"wrong", "missed"} & set(verdicts),
        completeness=round(1 - verdicts.count("missed") / len(verdicts), 4),
        problem=problem,
        asides=_without_foreign_words(result, prompt),
        words=[_word(list(its)) for _, its in groupby(syllables, lambda s: prompt[s.index].word)],
    )


def _problem(syllables: Sequence[Syllable], likeness: Likeness) -> Problem | None:
    reasons = Counter[str | None](one.reason for one in syllables)
    missed = reasons["not_heard"]
    found = len(syllables) - missed
    if not (found or likeness.other_count):
        return Problem("no_speech", NO_SPEECH)
    if found <= missed and found < likeness.other_count:
        return Problem("other_speech", OTHER_SPEECH)
    if 2 * sum(reasons[reason] for reason in POOR_AUDIO) > found:
        return Problem("poor_audio", POOR_AUDIO[max(POOR_AUDIO, key=reasons.__getitem__)])
    if likeness.match < _OTHER_WORDS_MATCH:
        return Problem("other_speech", OTHER_SPEECH)
    if _is_on_one_note(syllables):
        return Problem("poor_audio", ONE_NOTE)
    in_a_row = any(a.verdict == b.verdict == "missed" for a, b in pairwise(syllables))
    if in_a_row or found <= _COMPLETE_ABOVE * len(syllables):
        verb = "was" if missed == 1 else "were"
        return Problem(
            "incomplete", f"{missed} of the {len(syllables)} syllables {verb} not heard."
        )
    return None


def _is_on_one_note(syllables: Sequence[Syllable]) -> bool:
    """Whether tones that move were passed, on their length and loudness, though nothing moved."""
    passed = [one.tone for one in syllables if one.verdict == "correct"]
    ends_st = [
        one.target.offset + one.target.slope * (time - one.start)
        for one in syllables
        if one.target and one.start is not None
        for time in (one.rime_start or one.start, one.end or one.start)
    ]
    if len(ends_st) < 2 * _SHORTEST_TUNE or 3 * passed.count(1) >= 2 * len(passed):
        return False
    low_st, _, high_st = quantiles(ends_st, method="inclusive")
    return high_st - low_st < _ONE_NOTE_ST


def _without_foreign_words(result: Result, prompt: Sequence[PromptSyllable]) -> list[Aside]:
    """What is said in a foreign word's place is no aside."""
    ends = [0.0, *(one.end for one in result.syllables)]
    starts = [*(one.start for one in result.syllables), result.seconds]
    words = [prompt[0].foreign_before, *(one.foreign_after for one in prompt)]
    gaps = [
        (a, b)
        for word, a, b in zip(words, ends, starts, strict=True)
        if word and b and a is not None
    ]
    return [
        one
        for one in result.asides
        if one.kind != "other" or not any(a <= one.start and one.end <= b for a, b in gaps)
    ]


def _word(syllables: list[Syllable]) -> SaidWord:
    texts = [one.text or "" for one in syllables]
    times = [time for one in syllables for time in (one.start, one.end) if time is not None]
    verdict = next(each for each in _WORST_FIRST if any(one.verdict == each for one in syllables))
    return SaidWord("".join(texts), min(times, default=None), max(times, default=None), verdict)
