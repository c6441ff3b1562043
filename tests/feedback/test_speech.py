"""The synthetic voice. The listener tests the voice here, and never the other way round."""

import numpy as np
import parselmouth
import pytest

from sisheng import Voice
from sisheng.errors import InputError, PromptError
from sisheng.feedback.synthesis.network import VOICE_FILE
from sisheng.feedback.synthesis.vocoder import POINTS, vocode
from sisheng.mandarin import parse_prompt
from sisheng.mandarin.spelling import SYLLABLES

MAN = Voice(83.0, 3.9, 10)


def praat_st(speech):
    pitch = parselmouth.Sound(speech.samples.astype(float), speech.sample_rate).to_pitch(0.01, 60)
    hz = pitch.selected_array["frequency"]
    return 12 * np.log2(hz[hz > 0])


def test_praat_sees_the_textbook_shapes(engine):
    level, rising, dipping, falling = (praat_st(engine.say(f"da{tone}")) for tone in "1234")
    assert np.ptp(level) < 1
    assert rising[-1] > rising[0] + 4
    assert dipping.min() < min(dipping[0], dipping[-1]) - 1.5 < level.mean() - 7
    assert level.mean() - 1 < falling[0] > falling[-1] + 6


@pytest.mark.parametrize("voice", [None, MAN])
@pytest.mark.parametrize("speed", [0.6, 1])
def test_the_engine_hears_its_words_and_tones_with_sandhi(engine, voice, speed):
    prompt = "你好，我不去中国。一起玩儿！"
    speech = engine.say(prompt, speed, voice)
    result = engine.check(speech.samples, prompt, sample_rate=speech.sample_rate)
    assert [one.tone for one in result.syllables] == [one.spoken for one in parse_prompt(prompt)]
    for (start, end), heard in zip(speech.spans, result.syllables, strict=True):
        assert heard.start < (start + end) / 2 < heard.end


def test_it_takes_a_speakers_range_and_a_slower_pace(engine):
    own, low, slow = (engine.say("中国大学", *how) for how in [(), (1, MAN), (0.5,)])
    assert np.mean(praat_st(low)) == pytest.approx(MAN.mean_st, abs=2.5)
    assert np.mean(praat_st(slow)) == pytest.approx(np.mean(praat_st(own)), abs=0.7)
    assert 1.6 < len(slow.samples) / len(own.samples) < 2
    assert len(own.hz) * own.step == pytest.approx(len(own.samples) / own.sample_rate)


def test_any_prompt_is_said_without_a_click_at_either_end(engine):
    every = " ".join(f"{base}{n % 5 + 1}" for n, base in enumerate(sorted(SYLLABLES)))
    for prompt in every, "嗯", "的", "我叫Anna，T恤50块", "ㄋㄧˇ ㄏㄠˇ", "啊啊啊":
        for speed in 0.35, 2:
            speech = engine.say(prompt, speed)
            assert len(speech.spans) == len(parse_prompt(prompt))
            assert 0.5 < np.abs(speech.samples).max() < 1
            assert np.abs(speech.samples[np.r_[:80, -80:0]]).max() < 0.005


def test_what_cannot_be_said_is_refused(engine):
    with pytest.raises(InputError, match="speed"):
        engine.say("好", float("nan"))
    for prompt in "", [], "ni7":
        with pytest.raises(PromptError):
            engine.say(prompt)


@pytest.mark.parametrize("voicing", [0, 1])
def test_the_vocoder_keeps_an_envelopes_power(voicing):
    samples = vocode(np.full((100, POINTS), -2.0), np.full(100, voicing), np.full(100, 150.0))
    assert samples[800:-800].std() == pytest.approx(np.exp(-2), rel=0.06)


def test_the_model_is_small(engine):
    assert (engine.models / VOICE_FILE).stat().st_size <= 6e6
