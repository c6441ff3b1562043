"""The CE and CTC networks, and the rules that turn their outputs into coarse commands."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from sisheng.arrays import Array
from sisheng.intonation.contour import STEP_S, LogPitch, runs
from sisheng.intonation.fitting import base_prior
from sisheng.intonation.path import HIGH, PHRASE, StatePath, path_of
from sisheng.intonation.tuning import Tuning, style_name
from sisheng.paths import data_folder

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

Loss = Literal["ce", "ctc"]
# The networks answer for every second frame.
STRIDE = 2


def model_name(loss: Loss, signed: bool) -> str:
    return f"intonation_{loss}_{style_name(signed)}.onnx"


def features(contour: LogPitch) -> Array:
    """[2, frames] float32: log f0 relative to the median (0 where unvoiced), and voicing."""
    voiced = contour.weight > 0
    return np.array([4 * contour.log_f0.clip(-1, 1) * voiced, voiced], np.float32)


def probabilities(contour: LogPitch, loss: Loss, signed: bool, models: Path | None) -> Array:
    """[classes, frames / STRIDE]: rest (or blank), phrase, high and, if signed, low."""
    network = _network((models or data_folder("exported_models")) / model_name(loss, signed))
    output: Array = network.run(None, {"contour": features(contour)[None]})[0]
    return output[0]


def ctc_pattern(chances: Array) -> tuple[Array, Array]:
    """The kinds on the likeliest CTC path, and the frame at which each was emitted."""
    labels = chances.argmax(axis=0)
    emitted = np.flatnonzero((np.diff(labels, prepend=0) != 0) & (labels != 0))
    return labels[emitted], emitted * STRIDE


def ce_commands(contour: LogPitch, chances: Array, settings: Tuning) -> StatePath:
    """The paper's rule (section 3.3), applied to each sign of accent."""
    frames = len(contour.log_f0)
    voiced = contour.weight > 0
    chances = chances.repeat(STRIDE, axis=1)[:, :frames]
    rows = [
        (PHRASE, at, at + 1, settings.start_magnitude)
        for at in _phrase_frames(chances[PHRASE], voiced, settings)
    ]
    width = max(1, round(settings.average_s / STEP_S))
    for kind, sign in zip(range(HIGH, len(chances)), (1, -1), strict=False):
        averaged = np.convolve(chances[kind], np.ones(width) / width, "same")
        rows += [
            (kind, start, end, sign * settings.start_amplitude)
            for start, end in _accent_spans(averaged, settings)
            if (end - start) * STEP_S >= settings.least_accent_s and voiced[start:end].any()
        ]
    return path_of(rows, frames)._replace(base=base_prior(contour, settings.base_drop))


def _accent_spans(chance: Array, settings: Tuning) -> Iterator[tuple[int, int]]:
    """The stretches above the threshold. Unlike the paper, cut them at each clear dip: Mandarin
    often has two commands of one sign in a row, with too short a rest to reach the threshold."""
    values = chance.tolist()
    for start, end in runs(chance > settings.accent_threshold).tolist():
        peak = valley = start
        for at in range(start, end):
            if min(values[peak], values[at]) - values[valley] > settings.least_dip:
                yield start, valley
                start, peak, valley = valley + 1, at, at
            elif values[at] > values[peak]:
                peak = valley = at
            elif values[at] < values[valley]:
                valley = at
        yield start, end


def _phrase_frames(chance: Array, voiced: Array, settings: Tuning) -> list[int]:
    """The peak of each unvoiced region, if it is high enough.

    Two additions to the paper, because a fixed topology can neither add a phrase nor drop one:
    voiced regions count too, with their own threshold, and of two near peaks the higher stays.
    """
    peaks = []
    for region, threshold in (
        (~voiced, settings.phrase_threshold),
        (voiced, settings.voiced_phrase_threshold),
    ):
        highest = (start + int(chance[start:end].argmax()) for start, end in runs(region).tolist())
        peaks += [at for at in highest if chance[at] > threshold]
    kept: list[int] = []
    for at in sorted(peaks):
        if not kept or (at - kept[-1]) * STEP_S >= settings.peak_spacing_s:
            kept.append(at)
        elif chance[at] > chance[kept[-1]]:
            kept[-1] = at
    return kept


@cache
def _network(path: Path) -> InferenceSession:
    from sisheng.runtime import open_model  # the methods without a network skip onnxruntime

    return open_model(path)
