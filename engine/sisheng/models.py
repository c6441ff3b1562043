"""The trained models of one engine."""

from pathlib import Path

from sisheng.pitch.network import load_weights
from sisheng.syllables.encoder import Encoder
from sisheng.tones.classifier import Classifier

PITCH_FILE = "pitch.npz"
ENCODER_FILE = "encoder.onnx"
TONES_FILE = "tones.onnx"


class Models:
    def __init__(self, folder: Path) -> None:
        self.pitch = load_weights(folder / PITCH_FILE)
        self.encoder = Encoder(folder / ENCODER_FILE)
        self.classifier = Classifier(folder / TONES_FILE)
