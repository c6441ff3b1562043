"""Syllable events: a report on what was heard, set against the prompt."""

from sisheng.audio.clock import SLOT_S
from sisheng.events import PromptSyllable, Syllable, Target, Voice
from sisheng.feedback.hints import hint_for
from sisheng.feedback.shapes import ends_phrase
from sisheng.feedback.verdicts import Evidence, judge
from sisheng.transcript import Heard, Report


def _evidence(heard: Heard, measures: list[list[float]]) -> Evidence:
    *_, voiced, surely_voiced, voiced_around, clipped_share, above_noise_db = measures[heard.place]
    # Unlike whisper, creak leaves a few sure frames and a devoiced syllable has voiced neighbours.
    has_pitch = voiced >= 10 or surely_voiced >= 3 or voiced_around >= 0.3
    return Evidence(has_pitch, clipped_share, above_noise_db, heard.span.match, heard.recent_match)


def describe(report: Report, attempt: int, seconds: float) -> tuple[Syllable, Evidence | None]:
    """The event without a verdict. Its times end with the `seconds` of audio there are."""
    event = Syllable(
        attempt=attempt,
        index=report.number,
        start=None,
        end=None,
        tone=None,
        probabilities=[0.0] * 5,
        target=None,
        final=report.final,
    )
    if (heard := report.heard) is None:
        return event, None
    measures = heard.window.measures.tolist()
    slope, offset, tau = measures[heard.place][:3]
    event.start, event.rime_start, event.end = (
        round(min(slot * SLOT_S, seconds), 3) for slot in heard.span[1:4]
    )
    event.probabilities = heard.window.probabilities[heard.place]
    event.tone = event.probabilities.index(max(event.probabilities)) + 1
    event.target = Target(round(slope, 2), round(offset, 2), round(tau, 4))
    return event, _evidence(heard, measures)


def grade(
    event: Syllable,
    evidence: Evidence | None,
    prompt: list[PromptSyllable],
    voice: Voice | None,
    strictness: float,
) -> None:
    """Fill in the event's verdict, reason and hint."""
    expected = prompt[event.index]
    if evidence is None:
        event.verdict, event.reason = "missed", "not_heard"
    else:
        event.verdict, event.reason = judge(
            event.probabilities, expected.accepted, evidence, strictness
        )
    event.hint = hint_for(event, expected, voice, ends_phrase(prompt, event.index))
