"""The smoother and the Viterbi searches, against slow and plain computations."""

from functools import cache

import numpy as np
import pytest

from sisheng.intonation.contour import LogPitch
from sisheng.intonation.fitting import refine
from sisheng.intonation.path import HIGH, LOW, PHRASE, path_of
from sisheng.intonation.smoother import Spreads, smooth
from sisheng.intonation.viterbi import accent_gains, fixed_path, free_path

FRAMES = 150
ROWS = [(PHRASE, 5, 6, 0.4), (HIGH, 30, 50, 0.3), (LOW, 50, 70, -0.2), (HIGH, 100, 120, 0.5)]


def response(rows):
    frame = LogPitch(np.zeros(FRAMES), np.ones(FRAMES), 0.0, 1.0)
    return np.log(path_of(rows, FRAMES + 2).commands(frame).contour_hz(np.arange(FRAMES) * 0.01))


def test_smoother_equals_the_dense_gaussian_posterior():
    rng = np.random.default_rng(0)
    heard = response(ROWS) + rng.normal(0, 0.05, FRAMES)
    weight = rng.uniform(0.2, 1, FRAMES) * (rng.random(FRAMES) < 0.7)
    prior = path_of([(*row[:3], row[3] / 2) for row in ROWS], FRAMES)
    found = smooth(LogPitch(heard, weight, 0.0, 1.0), prior, np.full(4, 0.2), Spreads(0.05, 0, 0.1))

    sizes = [response([(*row[:3], 1.0)]) for row in ROWS]
    ripples = [response([(HIGH, k, k + 1, 1.0)]) for k in range(FRAMES)]
    design = np.column_stack([*sizes, np.ones(FRAMES), *ripples])
    mean = np.concatenate([prior.size, np.zeros(FRAMES + 1)])
    deviations = np.concatenate([np.full(4, 0.2), np.full(FRAMES + 1, 0.1)])
    weighted = design.T * weight / 0.05**2
    exact = mean + np.linalg.solve(
        weighted @ design + np.diag(deviations**-2), weighted @ (heard - design @ mean)
    )
    assert [*found.size, found.base] == pytest.approx(exact[:5], abs=1e-4)
    assert found.accent_signal[30:50] == pytest.approx(exact[1] + exact[35:55], abs=1e-4)
    assert found.accent_signal[70:100] == pytest.approx(exact[75:105], abs=1e-4)


def test_refinement_finds_the_times_and_sizes():
    contour = LogPitch(response(ROWS), np.full(FRAMES, 20.0), 0.0, 1.0)
    rough = [(PHRASE, 9, 10, 0.2), (HIGH, 26, 47, 0.2), (LOW, 53, 75, -0.3), (HIGH, 104, 117, 0.3)]
    found = refine(contour, path_of(rough, FRAMES), steps=10)
    truth = path_of(ROWS, FRAMES)
    assert found.onset == pytest.approx(truth.onset, abs=1)
    assert found.offset == pytest.approx(truth.offset, abs=1)
    assert found.size == pytest.approx(truth.size, abs=0.04)


@pytest.mark.parametrize("seed", range(8))
def test_both_searches_find_the_best_allowed_path(seed):
    rng = np.random.default_rng(seed)
    frames, longest = 30, 6
    signal, phrase_gains = rng.normal(0, 0.3, frames), rng.normal(0, 2, frames)
    levels, durations = np.array([[0.2, 0.5], [-0.2, -0.5]]), -rng.random(longest, np.float32)

    def gain(kind, onset, offset):
        if kind == PHRASE:
            return phrase_gains[onset]
        part = signal[onset:offset]
        fits = [(part**2 - (part - level) ** 2).sum() / 0.08 for level in levels[kind - HIGH]]
        return max(fits) + durations[offset - onset]

    @cache
    def best_from(frame, allowed):
        options = [0.0] if frame >= frames - 1 else [best_from(frame + 1, allowed)]
        for kind in allowed:
            after = (HIGH, LOW) if kind == PHRASE else (PHRASE, HIGH, LOW)
            for end in range(frame + 1, min(frame + (2 if kind == PHRASE else longest), frames)):
                options.append(gain(kind, frame, end) + best_from(end + 1, after))
        return max(options)

    gains = accent_gains(signal, levels, 0.2, durations)
    rows = free_path(phrase_gains, gains)
    assert sum(gain(*row) for row in rows) == pytest.approx(best_from(1, (PHRASE,)), abs=1e-3)
    kinds, _, ends = rows.T.copy()
    assert fixed_path(phrase_gains, gains, kinds, ends + 2, 8).tolist() == rows.tolist()
    too_many = np.full(20, HIGH), np.arange(20)
    assert len(fixed_path(phrase_gains, gains, *too_many, 8)) == 0
