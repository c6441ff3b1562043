"""The shipped second hearing against the torch network that is read back from it."""

import numpy as np
import pytest

from sisheng.pipeline.models import SECOND_FILE
from sisheng.pipeline.stretch import log_mel, stretch_of
from sisheng.pitch.voice import new_range
from sisheng.runtime import open_model
from tests.recordings import say


@pytest.mark.parametrize("words", ["ma3", "qu4 nian2 mai3 che1 hen3 gui4 ta1"])
def test_the_shipped_file_agrees_with_torch(engine, words):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from tools.second.export import load_second

    session, passages = engine.session(prompt=words), []
    session.defer = lambda _, passage: passages.append(passage)
    session.feed(say(words, gap=0.02))
    session.flush()
    passage = max(passages, key=lambda one: len(one.slots))
    stretch = stretch_of(passage.samples, passage.rows, passage.slots, new_range(passage.voice))
    shapes, _ = open_model(engine.models / SECOND_FILE).run(None, stretch._asdict())
    with torch.no_grad():
        model = load_second(engine.models / SECOND_FILE)
        exact = model(*(torch.from_numpy(each)[None] for each in stretch))[0][0]
    assert len(shapes) == len(words.split())
    assert torch.tensor(shapes).softmax(-1) == pytest.approx(exact.softmax(-1), abs=0.05)


@pytest.mark.parametrize(("hz", "band"), [(200, 4), (1000, 26), (4000, 62)])
def test_the_spectrogram_has_slaneys_bands(hz, band):
    mel = log_mel(np.sin(2 * np.pi * hz / 16000 * np.arange(6400), dtype=np.float32))
    assert (mel.shape, mel[:, 20].argmax()) == ((80, 40), band)
    assert np.ptp(mel) == pytest.approx(2)  # 80 dB
