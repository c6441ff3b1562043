"""Decode a manifest once and mark its pitch, so that augmentation can run at speed."""

import pickle
from dataclasses import dataclass
from itertools import pairwise
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import parselmouth
from parselmouth.praat import call
from rich.progress import track
from scipy.ndimage import median_filter

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S, FRAME_SAMPLES, RATE_HZ
from sisheng.storage import replacing
from tools.manifest import Clip, read_manifest, read_samples

LABELS_FILE = "labels.npz"


@dataclass
class Speech:
    """A recording and its labels, as augmentation changes both."""

    samples: Array
    f0_hz: Array  # each frame; 0 is unvoiced and NaN unknown
    pulses: Array  # sample numbers of the glottal pulses
    spans: Array  # (syllables, 3): start, start of the final and end, in seconds
    bases: list[str]
    tones: Array  # 1 to 5; 0 is unknown
    taught: Array  # which syllables were given a taught shape

    @property
    def median_st(self) -> float:
        voiced = self.f0_hz[self.f0_hz > 0]
        return float(12 * np.log2(np.median(voiced))) if len(voiced) else 87.0


def _reference_pitch(sound: parselmouth.Sound, clip: Clip) -> parselmouth.Pitch:
    """Praat's pitch within the clip's own range, which spares it most octave errors."""
    median_hz = clip.f0
    if not median_hz:
        rough = sound.to_pitch_ac(FRAME_S, 60, pitch_ceiling=600).selected_array["frequency"]
        median_hz = np.median(rough[rough > 0]) if rough.any() else 150
    return sound.to_pitch_ac(
        FRAME_S,
        max(55, 0.45 * median_hz),
        silence_threshold=0.02,
        pitch_ceiling=min(700, 2.3 * median_hz),
    )


def _stray(frames: Array, log_hz: Array) -> Array:
    """Which voiced frames lie far from the voice and beyond a jump: creak, or an octave error."""
    stray: Array = np.abs(log_hz - median_filter(log_hz, 21, mode="mirror")) > 0.55
    jumps = np.abs(np.diff(log_hz)) > 0.35 + 0.03 * np.diff(frames)
    edges = [0, *(np.flatnonzero(jumps | (np.diff(frames) > 5)) + 1), len(frames)]
    for first, last in pairwise(edges):
        jumped = jumps[max(first - 1, 0) : last].any()
        if jumped and abs(np.median(log_hz[first:last]) - np.median(log_hz)) > 0.65:
            stray[first:last] = True
    return stray


def _frame_labels(pitch: parselmouth.Pitch, spans: Array, count: int) -> Array:
    """Praat's values on our frames, with those that the syllable times cast doubt on unknown."""
    times = np.arange(count) * FRAME_S
    values = pitch.selected_array["frequency"]
    voiced = np.interp(times, pitch.xs(), values > 0, left=0, right=0) > 0.5
    f0_hz = np.zeros(count, np.float32)
    if voiced.any():
        log_hz = np.log2(values[values > 0])
        log_hz[_stray(np.flatnonzero(values > 0), log_hz)] = np.nan
        f0_hz[voiced] = 2 ** np.interp(times[voiced], pitch.xs()[values > 0], log_hz)
    spoken = np.zeros(count, bool)
    for start, rime, end in spans:
        spoken |= (times > start - 0.05) & (times < end + 0.08)
        creak = ~voiced & (times > rime + 0.04) & (times < rime + 0.6 * (end - rime))
        f0_hz[creak] = np.nan
    f0_hz[voiced & ~spoken] = np.nan
    return f0_hz


def mark(clip: Clip) -> Speech:
    """Read a clip and find its pitch and pulses. The pitch is model-labelled, by Praat."""
    samples = np.pad(read_samples(clip.audio), (0, RATE_HZ // 20))
    samples *= 0.9 / max(np.abs(samples).max(), 1e-6)
    sound = parselmouth.Sound(samples.astype(np.float64), RATE_HZ)
    pitch = _reference_pitch(sound, clip)
    points = call([sound, pitch], "To PointProcess (cc)")
    found = call(points, "Get number of points")
    pulses = call(points, "To Matrix").values[0] * RATE_HZ if found else np.empty(0)
    spans = np.array([clip.start_ms, clip.final_ms, clip.end_ms]).T / 1000
    return Speech(
        samples=(samples * 32767).astype(np.int16),
        f0_hz=_frame_labels(pitch, spans, len(samples) // FRAME_SAMPLES + 1),
        pulses=pulses.astype(np.float64),
        spans=spans,
        bases=clip.bases,
        tones=np.array(clip.tones) * np.array(clip.sure),
        taught=np.zeros(len(spans), bool),
    )


@dataclass
class Prepared:
    clips: list[Clip]
    speech: list[Speech]
    noises: list[Array]


def prepare(manifests: list[Path], noises: list[Path], run: Path) -> None:
    clips = [clip for manifest in manifests for clip in read_manifest(manifest)]
    with Pool() as pool:
        speech = list(track(pool.imap(mark, clips, 16), "Marking pitch", len(clips)))
    run.mkdir(parents=True, exist_ok=True)
    with replacing(run / "prepared.pickle") as file:
        pickle.dump(Prepared(clips, speech, [read_samples(path) for path in noises]), file)


def load_prepared(run: Path) -> Prepared:
    """With the cleaned labels, if the run has any."""
    with (run / "prepared.pickle").open("rb") as file:
        prepared: Prepared = pickle.load(file)
    if (run / LABELS_FILE).exists():
        with np.load(run / LABELS_FILE) as labels:
            for clip, speech in zip(prepared.clips, prepared.speech, strict=True):
                speech.tones = labels.get(clip.id, speech.tones)
    return prepared
