import numpy as np
import pytest

from sisheng.errors import InputError
from sisheng.events import Voice
from sisheng.feedback.melody import melody
from tests.feedback.builders import contour_st, errors_st, prompt_of

VOICE = Voice(mean_st=92, spread_st=3.8, seconds=10)
PROMPT = prompt_of("ma1 ma2 ma3 ma4 ma5 ma3")


@pytest.mark.parametrize("voice", [None, VOICE, Voice(60, 24, 5), Voice(115, 0, 0.1)])
def test_the_hum_has_the_pitch_that_it_states(voice):
    hum = melody(PROMPT, voice)
    errors = errors_st(hum)
    assert np.isnan(errors).mean() < 0.1
    assert np.sqrt(np.nanmean(errors**2)) < 0.3
    assert 0.1 < np.abs(hum.samples).max() < 1


def test_each_tone_has_its_shape_in_the_voices_range():
    hum = melody(PROMPT, VOICE)
    level, rising, low, falling, neutral, dipping = (contour_st(hum, n) - 92 for n in range(6))
    assert level.min() > 3 and np.ptp(level) < 0.1
    assert rising[-1] - rising[0] > 4
    assert low[-1] < -4 and low[-1] - low.min() < 0.5
    assert falling[0] > 4 and falling[-1] < -2
    assert len(neutral) < 0.6 * len(level) and neutral.max() < 0
    assert dipping.min() < -4 and dipping[-1] - dipping.min() > 2


def test_a_neutral_tone_is_higher_after_tone_3_than_after_tone_4():
    after_3, after_4 = (contour_st(melody(prompt_of(f"ma{n} ma5"), VOICE), 1) for n in (3, 4))
    assert after_3.min() > after_4.max()


def test_punctuation_makes_a_pause():
    prompt = prompt_of("ma1 ma1 ma1")
    prompt[1].punctuation = "，"
    first, second, third = melody(prompt, VOICE).spans
    assert third[0] - second[1] > 4 * (second[0] - first[1])


def test_slow_keeps_the_pitch():
    usual, slow = (contour_st(melody(PROMPT, VOICE, speed), 0) for speed in (1, 0.5))
    assert len(slow) == 2 * len(usual)
    assert slow.mean() == pytest.approx(usual.mean())


@pytest.mark.parametrize("speed", [0, -1, 9, float("nan")])
def test_a_bad_speed_is_refused(speed):
    with pytest.raises(InputError, match="speed"):
        melody(PROMPT, VOICE, speed)
