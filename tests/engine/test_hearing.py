"""What the shipped models make of real syllables, and of sounds that are not the prompt."""

import numpy as np
import pytest

from sisheng.pipeline.verdicts import Evidence, judge
from sisheng.units import ANY_SYLLABLE, units_of
from tests.recordings import say
from tools.evaluation import alterations
from tools.evaluation.trial import Examiner
from tools.manifest import read_samples
from tools.training.rooms import music

SPOKEN = "qu4 nian2 mai3 che1 hen3 gui4"


def heard(engine, samples, prompt=None, rate=16000):
    return Examiner(engine).stream(samples, prompt, rate).final


def verdicts(engine, samples, prompt=SPOKEN, rate=16000):
    return [one.verdict for one in heard(engine, samples, prompt, rate)]


@pytest.mark.parametrize("rate", [8000, 16000, 44100, 192000])
@pytest.mark.parametrize("speaker", [3, 5])
def test_right_tones_are_correct(engine, speaker, rate):
    assert verdicts(engine, say(SPOKEN, rate, speaker), rate=rate) == ["correct"] * 6


@pytest.mark.parametrize("syllable", ["ma3", "zao3"])
def test_a_creaky_third_tone_is_not_taken_for_whisper(engine, syllable):
    assert verdicts(engine, say(syllable), syllable) == ["correct"]


def test_free_speech_gets_tones_and_no_verdicts(engine):
    found = heard(engine, say(SPOKEN))
    assert [(one.tone, one.verdict) for one in found] == [(t, None) for t in (4, 2, 3, 1, 3, 4)]
    assert found[0].target.slope < -10 < 10 < found[1].target.slope


def test_a_wrong_tone_is_named_and_gets_a_hint(engine):
    found = heard(engine, say("qu4 nian4 mai3 che1"), "去年买车")
    assert [one.verdict for one in found] == ["correct", "wrong", "correct", "correct"]
    assert found[1].tone == 4
    assert "tone 4" in found[1].hint.text


def test_the_same_syllable_over_and_over_is_kept_apart(engine):
    assert [one.tone for one in heard(engine, say("ma1 ma2 ma4 ma4"), "妈麻马骂")] == [1, 2, 4, 4]


def test_a_skipped_syllable_is_missed_and_the_rest_are_graded(engine):
    found = verdicts(engine, say(SPOKEN.replace("mai3 ", "")))
    assert found == ["correct", "correct", "missed", "correct", "correct", "correct"]


@pytest.mark.parametrize(
    "spoken", ["qu4 nian2 nian2 mai3 che1 hen3 gui4", "a1 qu4 nian2 mai3 che1 hen3 gui4"]
)
def test_a_repeat_or_a_false_start_is_passed_over(engine, spoken):
    assert verdicts(engine, say(spoken, gap=0.25)) == ["correct"] * 6


def test_another_syllable_is_not_correct_and_derails_nothing(engine):
    found = heard(engine, say(SPOKEN.replace("mai3", "shu3")), SPOKEN)
    assert found.pop(2).reason in ("other_syllable", "not_heard")
    assert [one.verdict for one in found] == ["correct"] * 5


def test_long_pauses_and_a_cough_change_no_verdict(engine):
    samples = say(SPOKEN, gap=2)
    cough = np.random.default_rng(0).normal(0, 0.2, 4000) * np.exp(-np.arange(4000) / 900)
    samples[26000:30000] += cough
    assert verdicts(engine, samples) == ["correct"] * 6


def test_a_two_minute_passage_stays_aligned(engine):
    passage = " ".join([SPOKEN, "ta1 men2 zai4 xue2 xiao4 li3 kan4 shu1"] * 20)
    samples = say(passage)
    assert len(samples) > 120 * 16000
    found = heard(engine, samples, passage)
    assert all(one.start is not None for one in found)
    assert np.mean([one.verdict == "correct" for one in found]) > 0.9
    assert found[-1].end == pytest.approx(len(samples) / 16000 - 0.92, abs=0.2)


@pytest.mark.parametrize("sound", ["silence", "hiss", "loud hiss", "rumble", "mains", "clicks"])
def test_silence_and_noise_give_no_syllables(engine, sound):
    hiss, times = np.random.default_rng(1).normal(0, 1, 160000), np.arange(160000) / 16000
    samples = {
        "silence": 0 * hiss,
        "hiss": 0.002 * hiss,
        "loud hiss": 0.2 * hiss,
        "rumble": np.convolve(hiss, np.ones(80) / 100, "same"),
        "mains": 0.05 * np.sin(2 * np.pi * 50 * times) + 0.02 * np.sin(2 * np.pi * 150 * times),
        "clicks": hiss * (0.001 + 0.3 * (times % 0.7 < 0.008)),
    }[sound]
    assert heard(engine, samples) == []
    assert verdicts(engine, samples, "你好") == ["missed"] * 2


def test_recorded_ambience_gives_no_syllables(engine, shared):
    for name in ("boat", "wind", "birds", "fireplace", "summer-night"):
        assert heard(engine, read_samples(shared / "corpus/noise" / f"{name}.opus")[:320000]) == []


def test_whisper_music_and_clipping_are_not_graded(engine):
    rng = np.random.default_rng(0)
    for samples, reason in (
        (alterations.whispered(say(SPOKEN), rng), "no_pitch"),
        (np.clip(say(SPOKEN) * 60, -1, 1), "clipping"),
        (music(64000, rng) * 0.1, "other_syllable"),
    ):
        found = heard(engine, samples, SPOKEN)
        assert {one.verdict for one in found} <= {"unsure", "missed"}
        assert {one.reason for one in found} <= {reason, "not_heard", "other_syllable", "noise"}
        assert all(one.hint for one in found)


def test_strictness_moves_a_near_tie_and_leaves_clear_cases():
    def judged(right):
        probabilities = [right, 0, 0, 1 - right, 0]
        return [
            judge(probabilities, [1], Evidence(True, 0, 40, 0, 0), s, 2)[0] for s in (0, 0.5, 1)
        ]

    assert judged(0.999) == ["correct"] * 3
    assert judged(0.6) == ["correct", "correct", "unsure"]
    assert judged(0.2) == ["unsure", "unsure", "wrong"]
    assert judged(0.001) == ["wrong"] * 3


def test_spellings_map_to_their_sounds():
    assert units_of("nar") == units_of("na")
    assert units_of("ju")[1:] == units_of("lv")[1:] == units_of("yu")[1:] != units_of("lu")[1:]
    assert units_of("you")[1:] == units_of("liu")[1:]
    assert len({units_of(name)[1] for name in ("ji", "zi", "zhi", "er", "e")}) == 5
    assert units_of("hm") == ANY_SYLLABLE


@pytest.mark.parametrize(
    ("said", "choice", "verdict"),
    [("liang2", "liang", "correct"), ("er4", "er", "correct"), ("liang4", "liang", "wrong")],
)
def test_the_sounds_choose_between_two_readings(engine, said, choice, verdict):
    first, _ = heard(engine, say(f"{said} bai3"), "200")
    assert (first.choice, first.verdict) == (choice, verdict)
