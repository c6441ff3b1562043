import re
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sisheng.events import Reason, Syllable, Target, Voice
from sisheng.feedback.hints import hint_for
from sisheng.feedback.shapes import scale_of
from sisheng.transcript import Transcript
from tests.feedback.builders import prompt_of
from tools.manifest import read_manifest, read_samples

VOICE = Voice(mean_st=88, spread_st=3.8, seconds=20)
MANUAL = (Path(__file__).parents[2] / "docs/feedback.md").read_text(encoding="utf-8")


def heard(tone, first, last, seconds=0.25, verdict="wrong", reason=None):
    """A syllable whose target runs from one level to another over its final."""
    scale = scale_of(VOICE)
    slope = (last - first) * scale.step_st / seconds
    return Syllable(
        index=0,
        start=1.0,
        rime_start=1.1,
        end=1.1 + seconds,
        tone=tone,
        probabilities=[0.9 if other == tone else 0.1 / (other + 1) for other in range(1, 6)],
        target=Target(slope, scale.pitch_st(first) - 0.1 * slope, 0.02),
        final=True,
        verdict=verdict,
        reason=reason,
    )


def hint(syllable, meant, voice=VOICE, final=False):
    return hint_for(syllable, prompt_of(f"ma{meant}")[0], voice, final)


def test_says_what_was_heard_and_what_to_change():
    assert hint(heard(2, 2.6, 5), 3).text == (
        "You said tone 2 (rising). Tone 3 stays low: start lower and don't rise yet."
    )


@pytest.mark.parametrize(
    ("syllable", "meant", "code"),
    [
        (heard(4, 5, 3), 1, "dont_fall"),
        (heard(4, 2.5, 2), 1, "too_low"),
        (heard(2, 3.5, 5.5), 1, "dont_rise"),
        (heard(1, 3, 3), 2, "rise"),
        (heard(1, 3, 3.8), 2, "rise_more"),
        (heard(1, 4.6, 5.5), 2, "start_lower"),
        (heard(3, -0.5, 1.5), 2, "start_higher"),
        (heard(4, 1.9, -2), 3, "fall_less"),
        (heard(1, 4.5, 3.5), 4, "fall_more"),
        (heard(3, 2, 0.5), 4, "start_higher"),
        (heard(5, 4.5, 4.5, seconds=0.06), 1, "too_short"),
        (heard(3, 2, 1.5, seconds=0.4), 5, "too_long"),
        (heard(2, 4.5, 4.6), 1, "hold_level"),
    ],
)
def test_the_measured_target_picks_the_code(syllable, meant, code):
    assert hint(syllable, meant).code == code


def test_one_fault_is_named_once():
    assert hint(heard(1, 2, 2), 2).text.endswith(": make it rise.")
    assert hint(heard(3, 1, 2.9), 2).code == "end_higher"


def test_a_third_tone_may_rise_at_a_phrases_end():
    assert hint(heard(2, 1, 2.5), 3).code == "dont_rise"
    assert hint(heard(2, 1, 2.5), 3, final=True).code == "stay_low"
    assert hint(heard(2, 1, 4.5), 3, final=True).code == "rise_less"


@pytest.mark.parametrize("voice", [None, Voice(88, 0.4, 0.3)])
def test_height_is_not_judged_before_the_voice_is_known(voice):
    assert hint(heard(3, 2, 2), 1, voice).code == "hold_level"


def test_a_forgotten_sandhi_rule_is_named():
    expected = replace(prompt_of("ni2")[0], citation=3, sandhi="third_tone")
    found = hint_for(heard(3, 2, 1), expected, VOICE, False)
    assert found.code == "sandhi"
    assert "Before another tone 3" in found.text
    assert hint_for(heard(4, 5, 1), expected, VOICE, False).code != "sandhi"


@pytest.mark.parametrize("reason", [one for one in get_args(Reason) if one != "no_tone"])
def test_each_doubt_has_its_hint_and_blames_no_tone(reason):
    found = hint(heard(2, 2.6, 5, verdict="unsure", reason=reason), 3)
    assert found.code == reason
    assert "You said" not in found.text
    assert f"`{reason}`" in MANUAL


def test_a_contour_that_is_no_tone_is_not_named_as_the_nearest_one():
    found = hint(heard(1, 3, 3, reason="no_tone"), 2)
    assert found.text.startswith("That was none of the tones. Tone 2 rises")
    assert found.code == "rise"
    assert "`no_tone`" in MANUAL


def test_a_missed_syllable_has_a_hint_and_a_right_one_none():
    missed = replace(heard(1, 5, 5, verdict="missed"), start=None, end=None, tone=None, target=None)
    assert hint(missed, 1).code == "not_heard"
    assert hint(heard(1, 5, 5, verdict="correct"), 1) is None


@given(
    st.integers(1, 5),
    st.integers(1, 5),
    st.tuples(st.floats(-3, 9), st.floats(-3, 9), st.floats(0.02, 2)),
    st.booleans(),
)
def test_every_hint_is_short_and_documented(tone, meant, shape, final):
    found = hint(heard(tone, *shape), meant, final=final)
    assert f"`{found.code}`" in MANUAL
    assert re.fullmatch(r"You said [^.]+\. [^:]+: .{5,80}\.", found.text)


def test_no_hint_names_a_movement_that_the_pitch_belies(engine, shared):
    corpus, checked = shared / "corpus", 0
    for clip in read_manifest(corpus / "learner.jsonl") + read_manifest(corpus / "dev.jsonl")[::8]:
        session = engine.session(prompt=" ".join(f"{base}4" for base in clip.bases))
        events = session.feed(read_samples(clip.audio)) + session.finish()
        f0_hz = Transcript.from_events(events, session.prompt).f0_hz
        for one in (one for one in events[-1].syllables if one.hint and one.target):
            drawn = 12 * np.log2(f0_hz[round(100 * one.rime_start) : round(100 * one.end)])
            drawn = drawn[~np.isnan(drawn)]
            third = len(drawn) // 3
            # A leap from one frame to the next is the tracker's octave error, not a movement.
            is_one_line = third > 2 and np.abs(np.diff(drawn)).max() < 5
            if is_one_line and np.median(drawn[:third]) > np.median(drawn[-third:]) + 2:
                checked += 1
                for words in "(rising)", "make it fall", "drop sharply":
                    assert words not in one.hint.text, clip.id
    assert checked > 10
