import numpy as np
import parselmouth
import pytest
from scipy import signal

from sisheng.pitch import track
from sisheng.pitch.voice import MEAN_ST, learn, new_range
from tests.recordings import say


def vowel(f0_hz, amplitudes=(1.0,)):
    """Glottal pulses at a known pitch through the resonances of an "a", with silence around."""
    phase = np.cumsum(f0_hz) / 16000
    source = sum(np.cos(2 * np.pi * k * phase) / k * (k * f0_hz < 7000) for k in range(1, 60))
    source *= np.take(amplitudes, np.rint(phase).astype(int), mode="wrap")
    for hz in (750, 1200, 2600):
        source = signal.lfilter(
            [1], [1, -2 * 0.96 * np.cos(2 * np.pi * hz / 16000), 0.96**2], source
        )
    padded = np.pad(0.3 * source / np.abs(source).max(), 3200)
    return padded + np.random.default_rng(0).normal(0, 1e-4, len(padded))


def errors_st(f0_hz, **options):
    found = track(vowel(f0_hz, **options), 16000)
    assert not found[:15].any()
    assert not found[-15:].any()
    return np.abs(12 * np.log2((found[20:-20] + 1e-9) / f0_hz[::160]))[4:-4]


@pytest.mark.parametrize(("start", "end"), [(52, 110), (200, 80), (150, 400), (590, 300)])
def test_glides_are_followed_across_the_range(start, end):
    errors = errors_st(np.geomspace(start, end, 12800))
    assert np.median(errors) < 0.1
    assert np.mean(errors < 0.5) > 0.9


def test_alternating_pulses_do_not_halve_the_pitch():
    f0_hz = np.geomspace(150, 110, 12800)
    creak = [1.0] * 40 + [1.0, 0.45] * 12 + [1.0] * 60
    assert errors_st(f0_hz, amplitudes=creak).max() < 1


def test_a_missing_fundamental_does_not_double_it():
    band = signal.butter(6, 300, "highpass", fs=16000, output="sos")
    found = track(signal.sosfilt(band, vowel(np.geomspace(120, 100, 8000))), 16000)[25:65]
    assert found == pytest.approx(np.geomspace(120, 100, 50)[5:45], rel=0.02)


@pytest.mark.parametrize("gain", [1, 0.02])
@pytest.mark.parametrize("speaker", [3, 5])
def test_real_speech_agrees_with_praat(speaker, gain):
    samples = say("ma1 lai2 niu3 yao4", speaker=speaker)
    praat = parselmouth.Sound(samples, 16000).to_pitch_ac(0.01, 60, pitch_ceiling=600)
    expected = praat.selected_array["frequency"]
    found = track(samples * gain, 16000)[np.rint(praat.xs() * 100).astype(int)]
    assert np.mean(np.abs(found - expected) <= 0.06 * expected) > 0.9


def test_no_audio_gives_no_frames():
    assert len(track(np.empty(0, np.float32), 44100)) == 0


@pytest.mark.parametrize("hz", [51, 100, 220, 440, 595])
def test_a_held_tone_is_tracked(hz):
    found = track(0.2 * np.sin(2 * np.pi * hz * np.arange(32000) / 16000), 16000)
    assert found[20:-20] == pytest.approx(hz, rel=0.01)


@pytest.mark.parametrize("hz", [50, 60])
def test_mains_hum_is_not_a_voice(hz):
    assert not track(0.04 * np.sin(2 * np.pi * hz * np.arange(32000) / 16000), 16000)[20:-20].any()


def test_the_range_goes_back_to_the_reader_after_another_voice():
    state = new_range(None)
    for pitch_st, frames in (84, 200), (0, 40), (96, 200), (0, 40), (86, 10):
        for _ in range(frames):
            learn(state, float(pitch_st))
    assert state[MEAN_ST] == pytest.approx(84, abs=0.5)
