"""The trained models of one engine."""

from pathlib import Path

from sisheng.pipeline.encoder import EncoderModel
from sisheng.pipeline.second import SecondModel
from sisheng.pipeline.tones import ToneModel
from sisheng.pitch.network import load_weights

PITCH_FILE = "pitch.npz"
ENCODER_FILE = "encoder.onnx"
TONES_FILE = "tones.onnx"
SECOND_FILE = "second.onnx"


class Models:
    def __init__(self, folder: Path, second_hearing: bool) -> None:
        self.pitch = load_weights(folder / PITCH_FILE)
        self.encoder = EncoderModel(folder / ENCODER_FILE)
        self.tones = ToneModel(folder / TONES_FILE)
        is_heard_again = second_hearing and (folder / SECOND_FILE).exists()
        self.second = SecondModel(folder / SECOND_FILE) if is_heard_again else None
