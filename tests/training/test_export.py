"""The engine's copies of the networks compute what torch does."""

import numpy as np
import pytest

from sisheng.pipeline.encoder import EncoderModel
from sisheng.pipeline.inputs import inputs_of_recording
from sisheng.pitch import network
from sisheng.pitch.periodicity import analyse_all, new_levels
from sisheng.pitch.tracker import rows_of, shipped_weights
from sisheng.pitch.voice import new_range
from sisheng.runtime import open_model
from tests.recordings import say

torch = pytest.importorskip("torch", reason="needs the train extra")

from tools.training.export import export_encoder, export_tones  # noqa: E402
from tools.training.networks import Listener  # noqa: E402
from tools.training.pitch import PitchNetwork  # noqa: E402
from tools.training.restore import restored_listener  # noqa: E402


@pytest.fixture(scope="module")
def model():
    torch.manual_seed(0)
    model = Listener(64).eval().requires_grad_(False)
    for parameter in model.parameters():
        parameter *= 2.5  # fresh weights are so small that any export would seem to match
    return model


@pytest.fixture(scope="module")
def samples():
    return say("ni2 hao3 ma1")[: 60 * 640]


@pytest.mark.parametrize(("quantise", "tolerance"), [(False, 1e-5), (True, 0.02)])
def test_the_encoder_matches_torch_across_calls(model, samples, tmp_path, quantise, tolerance):
    inputs, _ = inputs_of_recording(samples, rows_of(samples, shipped_weights()), new_range(None))
    units, summary, _ = model.encoder(torch.from_numpy(inputs)[:, None], model.encoder.new_state(1))
    export_encoder(model.encoder, tmp_path / "encoder.onnx", quantise)
    encoder = EncoderModel(tmp_path / "encoder.onnx")
    state, answers = encoder.new_state(), []
    for part in np.split(inputs, [1, 8]):
        ((*answer, state),) = encoder.hear([(part, state)])
        answers.append(answer)
    found_units, found_summary = (np.concatenate(each) for each in zip(*answers, strict=True))
    assert summary.std() > 10 * tolerance
    assert np.abs(found_summary - summary[:, 0].numpy()).mean() < tolerance
    assert np.abs(found_units - units.view(60, 4, -1).softmax(-1).numpy()).max() < tolerance


@pytest.mark.parametrize(("length", "batch"), [(5, 1), (2, 3), (9, 7)])
def test_the_blstm_matches_torch_at_any_length(model, tmp_path, length, batch):
    export_tones(model.tones, tmp_path / "tones.onnx", temperature=0.5)
    window = torch.randn(length, batch, model.tones.front.in_features)
    (found,) = open_model(tmp_path / "tones.onnx").run(None, {"window": window.numpy()})
    assert found == pytest.approx((model.tones(window) * 2).softmax(-1).numpy(), abs=1e-5)


def test_the_compiled_pitch_network_matches_torch(samples):
    torch.manual_seed(0)
    model = PitchNetwork().requires_grad_(False)
    cues = analyse_all(samples.reshape(-1, 160), new_levels())
    state, scores = np.zeros(network.WIDTH, np.float32), np.empty(network.BINS + 1, np.float32)
    scratch, weights = np.empty((3, 3 * network.WIDTH), np.float32), model.weights()
    for frame, expected in zip(cues, model(torch.from_numpy(cues)[None])[0], strict=True):
        network.step(frame, weights, state, scratch, scores)
        assert scores == pytest.approx(expected.numpy(), abs=1e-4)


def test_the_shipped_listener_is_read_back_into_torch_and_agrees_with_it(engine, samples):
    model = restored_listener(engine.models).eval().requires_grad_(False)
    inputs, _ = inputs_of_recording(samples, rows_of(samples, shipped_weights()), new_range(None))
    units, summary, _ = model.encoder(torch.from_numpy(inputs)[:, None], model.encoder.new_state(1))
    encoder = EncoderModel(engine.models / "encoder.onnx")
    (found,) = encoder.hear([(inputs, encoder.new_state())])
    assert np.abs(found.summaries - summary[:, 0].numpy()).mean() < 0.02
    assert np.abs(found.units - units.view(60, 4, -1).softmax(-1).numpy()).max(-1).mean() < 0.03
    window = torch.rand(5, 3, model.tones.front.in_features) - 0.5
    (tones,) = open_model(engine.models / "tones.onnx").run(None, {"window": window.numpy()})
    assert tones == pytest.approx(model.tones(window).softmax(-1).numpy(), abs=1e-4)
