"""When the second hearing speaks, and what it leaves alone."""

import numpy as np
import pytest

from sisheng.events import Syllable
from tests.engine.test_session import assert_same_syllables, run
from tests.recordings import say

SPOKEN = "qu4 nian2 mai3 che1"


def timeline(engine, samples, prompt):
    """Each syllable event, with the audio that had been fed when it came."""
    session = engine.session(prompt=prompt)
    for at in range(0, len(samples), 320):
        yield from (
            (session.seconds, e)
            for e in session.feed(samples[at : at + 320])
            if isinstance(e, Syllable)
        )
    yield from ((np.inf, event) for event in session.finish() if isinstance(event, Syllable))


@pytest.mark.parametrize("prompt", [SPOKEN, None])
def test_first_verdicts_are_the_live_ones_and_finals_follow_the_pause(engine, live_engine, prompt):
    samples = say(SPOKEN, gap=0.02)
    both, live = (list(timeline(one, samples, prompt)) for one in (engine, live_engine))

    def firsts(events):
        return {e.index: (at_s, e.probabilities, e.verdict) for at_s, e in reversed(events)}

    assert firsts(both) == firsts(live)
    (times_s, finals), (_, live_finals) = (
        zip(*((at_s, e) for at_s, e in events if e.final), strict=True) for events in (both, live)
    )
    assert [(e.index, e.start, e.end) for e in finals] == [
        (e.index, e.start, e.end) for e in live_finals
    ]
    assert [e.tone for e in finals] == [4, 2, 3, 1]
    assert all(a.probabilities != b.probabilities for a, b in zip(finals, live_finals, strict=True))
    assert max(times_s) - finals[-1].end < 0.35


def test_speech_with_no_pause_is_settled_within_six_seconds(engine):
    words = " ".join([SPOKEN] * 12)
    finals = [(at_s, e) for at_s, e in timeline(engine, say(words, gap=0), words) if e.final]
    assert [event.index for _, event in finals] == list(range(48))
    assert max(at_s - event.end for at_s, event in finals) < 6


@pytest.mark.parametrize("pause_s", [2, 11, 17])
def test_a_long_pause_after_a_skip_changes_nothing_with_the_chunks(engine, pause_s):
    samples = np.concatenate([say("qu4 mai3", tail=pause_s), say("che1")])
    session = engine.session(prompt=SPOKEN)
    whole = (session.feed(samples) + session.finish())[-1].syllables
    cut = [event for _, event in timeline(engine, samples, SPOKEN) if event.final]
    assert [event.tone for event in whole] == [event.tone for event in cut]
    assert np.allclose(*([e.probabilities for e in events] for events in (whole, cut)), atol=1e-4)


@pytest.mark.parametrize("auto_end", [False, True])
@pytest.mark.parametrize("prompt", [SPOKEN, None])
def test_chunk_size_changes_nothing(engine, prompt, auto_end):
    samples = np.concatenate([say("qu4 nian2", 44100), say("mai3 che1", 44100, tail=3)])
    options = {"sample_rate": 44100, "prompt": prompt, "auto_end": auto_end}
    whole = run(engine, samples, **options)
    assert len(whole[-1].syllables) == 4
    assert_same_syllables(run(engine, samples, [777, 5000], **options), whole)


@pytest.mark.parametrize("prompt", ["ma1 ma4", "fei1 ji1", "gao1 xing4"])
def test_a_native_first_tone_in_a_word_is_not_doubted_as_flat(engine, prompt):
    for lead_s in np.arange(1, 1.04, 0.005):
        result = engine.check(say(prompt, lead=lead_s), sample_rate=16000, prompt=prompt)
        assert [each.verdict for each in result.syllables] == ["correct", "correct"]
