"""The rules that read the networks' outputs, and their training and export."""

import numpy as np
import pytest

from sisheng.intonation.contour import LogPitch, prepare
from sisheng.intonation.networks import (
    ce_commands,
    ctc_pattern,
    features,
    model_name,
    probabilities,
)
from sisheng.intonation.path import HIGH, LOW, PHRASE
from sisheng.intonation.tuning import Tuning
from tools.intonation.generate import TRAINING, generate

torch = pytest.importorskip("torch", reason="needs the train extra")

from tools.intonation.network import export  # noqa: E402
from tools.intonation.train import items_of, train  # noqa: E402


def test_ce_rule():
    weight = np.zeros(200)
    weight[40:100] = weight[140:190] = 1
    chances = np.zeros((4, 100))
    chances[PHRASE, [5, 10, 30, 60]] = 0.4, 0.6, 0.9, 0.2  # lesser, kept, voiced, weak
    chances[HIGH, 22:28] = chances[LOW, 75:85] = 1
    chances[HIGH, 55:65] = 1  # wholly unvoiced
    chances[HIGH, 40] = 1  # too short
    contour = LogPitch(np.zeros(200), weight, 0.0, 100.0)
    path = ce_commands(contour, chances, Tuning(voiced_phrase_threshold=1, peak_spacing_s=0))
    assert path.kind.tolist() == [PHRASE, HIGH, LOW]
    assert path.onset == pytest.approx([20, 44, 150], abs=1)
    assert path.size.tolist() == [0.4, 0.3, -0.3]

    for spacing_s, frames in (0.3, [20, 60]), (0.5, [60]):
        path = ce_commands(contour, chances, Tuning(peak_spacing_s=spacing_s))
        assert path.onset[path.kind == PHRASE].tolist() == frames


@pytest.mark.parametrize(("dip", "onsets"), [(0.05, [20]), (0.3, [20, 42])])
def test_a_clear_dip_parts_two_accents(dip, onsets):
    chances = np.zeros((3, 50))
    chances[HIGH, 10:30] = 0.9
    chances[HIGH, 20] -= dip
    contour = LogPitch(np.zeros(100), np.ones(100), 0.0, 100.0)
    assert ce_commands(contour, chances, Tuning()).onset == pytest.approx(onsets, abs=1)


def test_ctc_merges_repeats_unless_a_blank_parts_them():
    kinds, frames = ctc_pattern(np.eye(4)[[0, 1, 1, 2, 0, 2, 2, 3]].T)
    assert (kinds.tolist(), frames.tolist()) == ([1, 2, 2, 3], [2, 6, 10, 14])


@pytest.mark.parametrize("loss", ["ce", "ctc"])
def test_training_resumes_and_onnx_matches_torch(loss, tmp_path):
    examples = generate(TRAINING, 4, seed=5)
    network = train(loss, False, items_of(examples), 3, tmp_path)
    resumed = train(loss, False, [], 3, tmp_path)  # nothing is left to do, so it needs no data
    export(resumed, tmp_path / model_name(loss, signed=False))
    for example in examples:
        contour = prepare(example.f0_hz)
        with torch.no_grad():
            expected = network(torch.from_numpy(features(contour))[None])[0].softmax(dim=0)
        found = probabilities(contour, loss, False, tmp_path)
        assert found == pytest.approx(expected.numpy(), abs=1e-4)
