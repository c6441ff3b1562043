import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy.signal import lfilter

from sisheng.errors import InputError
from sisheng.events import Result
from sisheng.feedback.correction import correct
from sisheng.feedback.resynthesis import overlap_add
from sisheng.pitch import track
from tests.feedback.builders import MAN, WOMAN, attempt, contour_st, errors_st, praat_hz


def assert_follows_plan(correction):
    errors = errors_st(correction)
    # Praat may find no pitch in two frames at either edge, however short the syllable.
    assert np.isnan(errors).sum() <= max(4, 0.15 * len(errors))
    assert np.sqrt(np.nanmean(errors**2)) < 1


@pytest.mark.parametrize("speaker", [MAN, WOMAN])
@pytest.mark.parametrize("said", [1, 2, 3, 4])
def test_any_tone_becomes_any_other(speaker, said):
    arguments = attempt(f"ma{said}", "ma1", speaker=speaker)
    contours = {}
    for tone in range(1, 6):
        correction = correct(*arguments, tones=[tone])
        assert_follows_plan(correction)
        contours[tone] = contour_st(correction, 0)
    assert np.ptp(contours[1]) < 1
    assert contours[2][-1] - contours[2].min() > 4
    assert contours[3].min() < contours[1].min() - 7
    assert contours[4].max() - contours[4][-1] > 7


@pytest.mark.parametrize("rate", [8000, 22050, 44100, 192000])
def test_keeps_the_rate_and_the_length(rate):
    arguments = attempt("ma1 ma2", "ma4 ma1", rate)
    correction = correct(*arguments)
    assert (correction.sample_rate, len(correction.samples)) == (rate, len(arguments[0]))
    assert correction.samples.dtype == np.float32
    assert_follows_plan(correction)


@pytest.mark.parametrize("gap", [0, 0.12])
def test_right_syllables_keep_their_very_samples(gap):
    samples, rate, result, prompt = attempt("ma1 ma2 ma4", "ma1 ma4 ma4", gap=gap)
    before = samples.copy()
    correction = correct(samples, rate, result, prompt)
    first, _, last = result.syllables
    assert correction.changed == [False, True, False]
    touched_s = np.flatnonzero(correction.samples != before) / rate
    assert first.end - 0.005 <= touched_s[0] < touched_s[-1] <= last.rime_start + 0.005
    np.testing.assert_array_equal(samples, before)


def test_int16_gives_what_float_gives():
    samples, *rest = attempt("ma1", "ma2")
    whole = (samples * 32768).astype(np.int16)
    expected = correct(whole / np.float32(32768), *rest).samples
    np.testing.assert_array_equal(correct(whole, *rest).samples, expected)


@pytest.mark.parametrize("source", ["creak", "whisper"])
def test_a_vowel_without_regular_pulses_gets_a_voice(source):
    samples, rate, result, prompt = attempt("ma3", "ma1")
    random = np.random.default_rng(1)
    heard = result.syllables[0]
    first, stop = round(heard.start * rate), round(heard.end * rate)
    vowel = random.normal(size=stop - first)
    if source == "creak":
        pulses = np.cumsum(random.integers(280, 560, 40))
        vowel = np.isin(np.arange(stop - first), pulses).astype(float)
    for formant_hz in (750, 1250, 2600):
        vowel = lfilter([1], [1, -1.9 * np.cos(2 * np.pi * formant_hz / rate), 0.95**2], vowel)
    samples[first:stop] = 0.3 * vowel / np.abs(vowel).max()

    correction = correct(samples, rate, replace(result, voice=None), prompt)
    assert_follows_plan(correction)
    assert len(contour_st(correction, 0)) > 0.6 * (heard.end - heard.start) * 100
    spectrum = np.abs(np.fft.rfft(correction.samples[first:stop], rate))
    assert 550 < spectrum.argmax() < 1400, "the vowel's formants should survive"


def test_a_voice_known_from_one_high_word_is_lowered_not_raised(engine):
    samples, rate, _, prompt = attempt("ma1", "ma2")
    arguments = samples, rate, engine.check(samples, prompt, sample_rate=rate), prompt
    said_st = np.median([12 * np.log2(hz) for hz in track(*arguments[:2]) if hz])
    assert contour_st(correct(*arguments), 0).max() < said_st + 2


def test_tone_3_dips_only_at_a_phrases_end():
    correction = correct(*attempt("ma1 ma1 ma2", "ma3 ma1 ma3"))
    half, full = contour_st(correction, 0), contour_st(correction, 2)
    assert half[-1] - half.min() < 0.5
    assert full[-1] - full.min() > 1.5


def test_a_neutral_tone_is_made_short_and_soft():
    samples, rate, result, prompt = attempt("ma1 ma2", "ma1 ma5")
    correction = correct(samples, rate, result, prompt)
    start = round(result.syllables[1].start * rate)
    assert len(contour_st(correction, 1)) <= 26
    assert np.sum(correction.samples[start:] ** 2) < 0.6 * np.sum(samples[start:] ** 2)


def test_a_clipped_tone_grows_into_the_pause_after_it():
    samples, rate, result, prompt = attempt("ma1 ma1", "ma2 ma1", gap=0.4)
    first, second = result.syllables
    cut = first.rime_start + 0.14
    samples[round(cut * rate) : round(first.end * rate)] = 0
    first.end = cut
    correction = correct(samples, rate, result, prompt)
    assert correction.spans[0][1] > cut + 0.08
    assert_follows_plan(correction)
    rest = round(second.start * rate)
    np.testing.assert_array_equal(correction.samples[rest:], samples[rest:])


@pytest.mark.parametrize("speed", [0.35, 0.6, 2])
def test_speed_changes_time_and_not_pitch(speed):
    samples, rate, result, prompt = attempt("ma1 ma2 ma4 " * 3, "ma4 ma2 ma1 " * 3)
    correction = correct(samples, rate, result, prompt, speed=speed)
    assert len(correction.samples) == round(len(samples) / speed)
    assert correction.spans[-1][1] == pytest.approx(result.syllables[-1].end / speed, abs=1e-3)
    assert_follows_plan(correction)


def test_no_tones_give_the_original_also_slowly():
    samples, rate, result, prompt = attempt("ma1", "ma4")
    same = correct(samples, rate, result, prompt, tones=[None])
    slow = correct(samples, rate, result, prompt, tones=[None], speed=0.5)
    np.testing.assert_array_equal(same.samples, samples)
    assert slow.changed == [False]
    ratios = praat_hz(slow.samples, rate, 0.02, 80) / praat_hz(samples, rate, 0.01, 80)
    assert np.nanmedian(ratios) == pytest.approx(1, abs=0.01)


def test_a_missed_syllable_is_left_out():
    samples, rate, result, prompt = attempt("ma1 ma1", "ma2 ma2")
    result.syllables[0] = replace(result.syllables[0], start=None, end=None, verdict="missed")
    correction = correct(samples, rate, result, prompt)
    assert correction.changed == [False, True]
    assert correction.spans[0] is None


@pytest.mark.parametrize("length", [0, 1, 100, 40000])
def test_silence_stays_silence(length):
    silence = np.zeros(length, np.float32)
    slow = correct(silence, 16000, Result(syllables=[], voice=None), [], speed=0.5)
    np.testing.assert_array_equal(slow.samples, np.zeros(2 * length))


def test_praat_only_ever_gets_short_pieces(monkeypatch):
    """It holds the GIL, so one long call would stall a server's live streams."""
    lengths_s, sound = [], overlap_add.Sound

    def recording_sound(values, rate, start):
        lengths_s.append(len(values) / rate)
        return sound(values, rate, start)

    monkeypatch.setattr(overlap_add, "Sound", recording_sound)
    assert_follows_plan(correct(*attempt("ma1 " * 30, "ma2 ma4 " * 15, gap=0), speed=0.7))
    assert max(lengths_s) < 2


@given(
    st.lists(st.floats(0, 2.2), min_size=6, max_size=6).map(sorted),
    st.lists(st.sampled_from([None, 1, 2, 3, 4, 5]), min_size=2, max_size=2),
    st.sampled_from([0, 1, 2]),
    st.integers(0, 30000),
)
def test_any_boundaries_give_playable_audio(times, tones, gain, length):
    samples, rate, result, prompt = attempt("ma1 shi4", "ma2 shi2", 22050)
    for heard, span in zip(result.syllables, (times[:3], times[3:]), strict=True):
        heard.start, heard.rime_start, heard.end = span
    samples = samples[length % 7 * 1000 :][:length] * gain
    correction = correct(samples, rate, result, prompt, tones=tones)
    assert len(correction.samples) == len(samples)
    assert (np.abs(correction.samples) <= 1.001).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"tones": [1, 2]}, "2 tones"), ({"tones": [6]}, "1 to 4"), ({"speed": 0.1}, "speed")],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        correct(*attempt("ma1", "ma2"), **settings)
