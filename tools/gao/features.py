"""The paper's descriptions of a syllable's pitch (its section 3.2), from labelled boundaries."""

from dataclasses import dataclass

import numpy as np
from scipy.fft import dct

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S
from sisheng.qta import fit
from tools.manifest import Clip

POINTS = 30
# The paper cuts utterances at silences. A gap between two syllables counts from this length.
SILENCE_S = 0.05
# Its weights are for tau in seconds, and `fit` weighs milliseconds.
SLOPE_WEIGHT, OFFSET_WEIGHT, TAU_WEIGHT = 0.01, 0.01, 5e-6


@dataclass
class Utterance:
    """A clip's syllables. Each of `features` has a row a syllable; pitch is relative to `mean_st`.

    `statistics` (9 columns), `dct` (3), `qta` (slope, offset, tau), `duration`, `onset`, `points`.
    """

    tones: Array
    sure: Array
    mean_st: float
    features: dict[str, Array]

    def columns(self, names: tuple[str, ...]) -> Array:
        return np.hstack([self.features[name] for name in names]).astype(np.float32)


def mean_pitch_st(f0_hz: Array) -> float:
    voiced = f0_hz[f0_hz > 0]
    return float(np.mean(12 * np.log2(voiced))) if len(voiced) else 0.0


def describe(clip: Clip, f0_hz: Array, mean_st: float) -> Utterance:
    """Every syllable gets features. One without pitch takes the line between its neighbours."""
    starts, ends = np.array(clip.start_ms) / 1000, np.array(clip.end_ms) / 1000
    frames = np.flatnonzero(f0_hz > 0)
    times, pitch_st = frames * FRAME_S, 12 * np.log2(f0_hz[frames]) - mean_st

    contours = []
    for start, end in zip(starts, ends, strict=True):
        inside = times[(times >= start) & (times < end)]
        at = inside if len(inside) else np.array([start, end])
        at_st = np.interp(at, times, pitch_st) if len(times) else np.zeros(2)
        contours.append((at_st, np.interp(np.linspace(at[0], at[-1], POINTS), at, at_st)))
    own = np.array(
        [
            (st[0], st[-1], st.max(), st.min(), st.mean(), np.median(st), st.std())
            for st, _ in contours
        ]
    )
    points = np.array([evenly_st for _, evenly_st in contours])
    before, after = np.append(0, own[:-1, 1]), np.append(own[1:, 0], 0)
    features = {
        "statistics": np.column_stack([own, before, after]),
        "dct": dct(points, norm="ortho")[:, :3],
        "qta": _targets(times, pitch_st + mean_st, starts, ends, mean_st),
        "duration": (ends - starts)[:, None],
        "onset": own[:, :1],
        "points": points,
    }
    return Utterance(np.array(clip.tones), np.array(clip.sure, bool), mean_st, features)


def _targets(times: Array, pitch_st: Array, starts: Array, ends: Array, mean_st: float) -> Array:
    targets = np.tile((0.0, 0.0, 0.02), (len(starts), 1))
    cuts = np.flatnonzero(starts[1:] - ends[:-1] >= SILENCE_S) + 1
    for run in np.split(np.arange(len(starts)), cuts):
        boundaries = np.append(starts[run], ends[run[-1]])
        if ((times >= boundaries[0]) & (times <= boundaries[-1])).any():
            found = fit(
                times,
                2 ** (pitch_st / 12),
                boundaries,
                regularisation=1,
                slope_weight=SLOPE_WEIGHT,
                offset_weight=OFFSET_WEIGHT,
                tau_weight=TAU_WEIGHT,
            )
            targets[run] = [(t.slope, t.offset - mean_st, t.tau) for t in found.targets]
    return targets
