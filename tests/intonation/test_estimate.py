"""`estimate` on generated contours, real speech and awkward input."""

import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sisheng import pitch
from sisheng.errors import InputError, ModelError
from sisheng.intonation import METHODS, Accent, Commands, Phrase, estimate
from sisheng.intonation.measures import detection_rate, pattern
from tests.recordings import say
from tools.intonation.corpus import mandarin_examples, sentences, unlabelled_tracks
from tools.intonation.generate import UNSEEN, generate

TRUTH = Commands(
    [Phrase(0.1, 0.45), Phrase(2.1, 0.35)],
    [Accent(0.45, 0.8, 0.4), Accent(1.15, 1.5, 0.3), Accent(2.5, 2.9, 0.35)],
    base_hz=110.0,
)


def track(step=0.01, unvoiced=0.0):
    times = np.arange(0, 3.4, step)
    voiced = ((times > 0.3) & (times < 1.8)) | ((times > 2.3) & (times < 3.3))
    return np.where(voiced, TRUTH.contour_hz(times), unvoiced)


def rate(examples, **options):
    found = [estimate(example.f0_hz, **options) for example in examples]
    return detection_rate(found, [example.commands for example in examples]), found


@pytest.mark.parametrize("step", [0.001, 0.005, 0.008, 0.01, 0.02])
def test_known_commands_come_back_at_any_step(step):
    found = estimate(track(step), step)
    assert detection_rate([found], [TRUTH], tolerance_s=0.08) == 1
    assert [a.amplitude for a in found.accents] == pytest.approx([0.4, 0.3, 0.35], abs=0.06)
    assert found.rmse < 0.02


def test_nan_and_lists_are_the_same_as_zeros_and_arrays():
    assert estimate(track(unvoiced=np.nan).tolist()) == estimate(track())


def test_a_higher_voice_moves_only_the_base():
    low, high = estimate(track()), estimate(2 * track())
    assert detection_rate([high], [low], tolerance_s=0.001) == 1
    assert high.base_hz == pytest.approx(2 * low.base_hz)


def test_init_fix_beats_plain_space_on_unseen_settings():
    examples = generate(UNSEEN, 150, seed=3)
    ours, plain = rate(examples)[0], rate(examples, method="space")[0]
    assert ours >= 0.85
    assert ours >= 1.18 * plain


def test_real_mandarin(shared):
    examples = mandarin_examples(sentences(shared / "corpus/dev.jsonl")[::4])
    ours, found = rate(examples, signed=True)
    assert ours >= 1.18 * rate(examples, signed=True, method="space")[0]
    assert np.mean([commands.rmse for commands in found]) <= 0.07


def test_real_japanese(shared):
    tracks = unlabelled_tracks(shared / "corpus/japanese.jsonl")
    assert np.mean([estimate(f0_hz).rmse for f0_hz in tracks]) <= 0.07


def test_recorded_tones_get_their_signs():
    f0_hz = pitch.track(say("ma1 ma3 ma1 ma3 ma1", gap=0.02), 16000)
    assert "+-+-+" in pattern(estimate(f0_hz, signed=True)).replace("p", "")


@pytest.mark.parametrize("method", METHODS)
def test_a_long_contour_is_fitted_as_well_as_its_parts(method):
    found = estimate(np.tile(track(), 60), method=method)
    assert found.accents[-1].offset > 59 * 3.4
    assert found.rmse < estimate(track(), method=method).rmse + 0.04


@pytest.mark.parametrize("f0_hz", [[], [0] * 500, [np.nan] * 500, [120], [0, 120, 130, 125, 0]])
def test_too_little_voice_gives_no_commands(f0_hz):
    assert estimate(f0_hz) == estimate(f0_hz, signed=True) == Commands([], [], 0.0, 0.0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"f0_hz": np.ones((2, 50))}, "one value a frame"),
        ({"f0_hz": ["high", "low"]}, "numbers"),
        ({"f0_hz": np.log([120.0] * 50)}, "in Hz"),
        ({"f0_hz": [120, np.inf]}, "in Hz"),
        ({"f0_hz": [120, -1]}, "in Hz"),
        ({"f0_hz": [120] * 50, "step": 10}, "seconds"),
        ({"f0_hz": [120] * 50, "step": np.nan}, "seconds"),
        ({"f0_hz": np.zeros(800_000)}, "hours"),
        ({"f0_hz": [120] * 50, "method": "best"}, "init_fix"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        estimate(**arguments)


def test_a_missing_network_is_named(tmp_path):
    with pytest.raises(ModelError, match="intonation_ce_positive"):
        estimate(track(), models=tmp_path)


stretches = st.tuples(st.just(0.0) | st.floats(10, 5000), st.integers(1, 60))


@pytest.mark.parametrize("method", METHODS)
@given(st.lists(stretches, min_size=1, max_size=12), st.booleans())
def test_any_track_gives_ordered_finite_commands(method, parts, signed):
    found = estimate(np.concatenate([[hz] * n for hz, n in parts]), signed=signed, method=method)
    assert np.isfinite([found.rmse, found.base_hz]).all()
    assert all(a.onset < a.offset and (signed or a.amplitude > 0) for a in found.accents)
    assert all(a.offset <= b.onset for a, b in pairwise(found.accents))
    for phrase in found.phrases:
        assert phrase.magnitude > 0
        assert not any(a.onset <= phrase.time < a.offset for a in found.accents)


def test_the_default_path_imports_nothing_slow():
    code = (
        "import sys, sisheng; sisheng.intonation.estimate([120.0] * 99);"
        "print({'torch', 'scipy.optimize', 'scipy.signal'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
