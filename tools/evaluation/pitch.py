"""Pitch frame error against laryngograph references, beside Praat's."""

from pathlib import Path

import numpy as np
import parselmouth

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S, RATE_HZ
from sisheng.pitch.network import Weights
from sisheng.pitch.tracker import track
from tools.evaluation.alterations import with_noise
from tools.evaluation.tally import Tally
from tools.manifest import read_samples

REFERENCE_STEP_S = 0.015


def evaluate(weights: Weights, folder: Path, noise: Array | None) -> None:
    """`folder` holds NAME.flac and NAME.f0ref: f0 in Hz, a line for each 15 ms."""
    rng, tally = np.random.default_rng(0), Tally()
    for path in sorted(folder.glob("*.flac")):
        true_hz = np.loadtxt(path.with_suffix(".f0ref"))
        times = np.arange(len(true_hz)) * REFERENCE_STEP_S
        versions = {"Clean": read_samples(path)}
        if noise is not None:
            versions["Noise at 10 dB"] = with_noise(versions["Clean"], noise, 10, rng)
        for row, samples in versions.items():
            praat = parselmouth.Sound(samples, RATE_HZ).to_pitch_ac(FRAME_S, 60, pitch_ceiling=600)
            for name, first_s, f0_hz in (
                ("sisheng", 0.0, track(samples, RATE_HZ, weights)),
                ("Praat", praat.x1, praat.selected_array["frequency"]),
            ):
                nearest = np.rint((times - first_s) / FRAME_S).astype(int)
                found_hz = f0_hz[np.clip(nearest, 0, len(f0_hz) - 1)]
                tally.cells[row, name] += list(np.abs(found_hz - true_hz) > 0.2 * true_hz)
    tally.show("Frame error")
