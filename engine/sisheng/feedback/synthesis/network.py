"""The network that turns sounds into spectral envelopes."""

from functools import cache
from pathlib import Path

import msgspec

from sisheng.arrays import Array
from sisheng.feedback.synthesis.cues import Cues
from sisheng.paths import data_folder
from sisheng.runtime import open_model

VOICE_FILE = "voice.onnx"


class Habits(msgspec.Struct):
    """What the model's file says of the speakers that it learned from."""

    middles_st: list[float]
    initials_s: list[list[float]]  # each unit's usual length: after a pause, and within a word


class VoiceModel:
    def __init__(self, path: Path) -> None:
        self._model = open_model(path, large=True)
        stored = self._model.get_modelmeta().custom_metadata_map["habits"]
        self.habits = msgspec.json.decode(stored, type=Habits)

    def articulate(self, cues: Cues) -> tuple[Array, Array]:
        """Each frame's envelope, and the logit of its being voiced."""
        envelopes, voicing = self._model.run(None, cues._asdict())
        return envelopes, voicing


@cache
def shipped_voice() -> VoiceModel:
    return VoiceModel(data_folder("exported_models") / VOICE_FILE)
