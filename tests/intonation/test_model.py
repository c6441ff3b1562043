"""The Fujisaki model and the paper's measures."""

import numpy as np
import pytest
from scipy import signal

from sisheng.intonation import Accent, Commands, Phrase
from sisheng.intonation.measures import detection_rate, log_f0_rmse, pattern, pattern_distance
from sisheng.intonation.tonal import Spoken, tonal_commands

TRUTH = Commands([Phrase(0.1, 0.4)], [Accent(0.4, 0.7, 0.3), Accent(1.5, 1.8, -0.2)], 100.0)


def test_contour_is_the_output_of_two_critically_damped_filters():
    times = np.arange(0, 8, 0.001)
    steps = sum(a.amplitude * ((times >= a.onset) & (times < a.offset)) for a in TRUTH.accents)
    accent = signal.lsim(([400], [1, 40, 400]), steps, times, interp=False)[1]
    phrase = 0.4 * np.append(np.zeros(100), signal.impulse(([9], [1, 6, 9]), T=times[:-100])[1])
    assert np.log(TRUTH.phrase_curve_hz(times) / 100) == pytest.approx(phrase, abs=1e-4)
    assert np.log(TRUTH.contour_hz(times) / 100) == pytest.approx(phrase + accent, abs=3e-3)


def test_detection_counts_insertions_and_deletions():
    extra = Commands(TRUTH.phrases, [*TRUTH.accents, Accent(2.5, 2.7, 0.1)], 100.0)
    fewer = Commands([], TRUTH.accents, 100.0)
    assert detection_rate([TRUTH], [TRUTH]) == 1
    assert detection_rate([extra], [TRUTH]) == pytest.approx(2 / 3)
    assert detection_rate([extra, fewer], [TRUTH, TRUTH]) == pytest.approx(4 / 6)


def test_a_match_needs_the_time_and_the_sign_but_not_the_size():
    def rate(accent):
        return detection_rate([Commands([], [accent], 1)], [Commands([], [Accent(1, 2, 0.3)], 1)])

    assert rate(Accent(1, 2.58, 0.9)) == 1  # the two edges' errors are averaged
    assert rate(Accent(1.31, 2.31, 0.3)) == -1
    assert rate(Accent(1, 2, -0.3)) == -1


def test_pattern_distance_is_levenshtein():
    other = Commands([], [Accent(5, 6, 0.3), Accent(7, 8, 0.2)], 100.0)
    assert (pattern(TRUTH), pattern(other)) == ("p+-", "++")
    assert pattern_distance(other, TRUTH) == 2


def test_rmse_is_of_natural_logs_over_voiced_frames():
    f0_hz = TRUTH.contour_hz(np.arange(200) * 0.01) * np.exp(0.05)
    f0_hz[::3] = 0
    assert log_f0_rmse(TRUTH, f0_hz) == pytest.approx(0.05)


def test_tones_and_pauses_give_their_commands():
    starts = [0.5, 0.7, 0.9, 1.5, 1.7]
    said = [Spoken(tone, at, at + 0.05, at + 0.2) for tone, at in enumerate(starts, 1)]
    assert pattern(tonal_commands(said)) == "p+-+-p+-"
