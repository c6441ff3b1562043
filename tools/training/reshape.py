"""Giving a recording another pitch, pace or voice, with its labels following."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import soxr
from numba import njit
from numpy.random import Generator

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S, FRAME_SAMPLES, RATE_HZ
from tools.training.prepare import Speech

_LONGEST_PERIOD = RATE_HZ / 50


def frame_times(samples: int) -> Array:
    return np.arange(samples // FRAME_SAMPLES + 1) * FRAME_S


def _frames_at(values: Array, times: Array) -> Array:
    return values[np.clip(np.rint(times / FRAME_S).astype(int), 0, len(values) - 1)]


def contour_st(speech: Speech) -> Array:
    """The pitch of every frame, with gaps bridged."""
    voiced = np.flatnonzero(speech.f0_hz > 0)
    if not len(voiced):
        return np.full(len(speech.f0_hz), speech.median_st)
    return np.interp(np.arange(len(speech.f0_hz)), voiced, 12 * np.log2(speech.f0_hz[voiced]))


@njit(cache=True, fastmath=True)
def _overlap_add(
    samples: Array, pulses: Array, source: Array, period: Array, rough: Array, dice: Array
) -> tuple[Array, Array]:
    """Pitch-synchronous overlap-add. Output frame f draws on sample `source[f]`, at `period[f]`.

    `rough` (0 to 1 a frame) makes pulses uneven, as in creak. Returns samples and voiced frames.
    """
    out = np.zeros((len(source) - 1) * FRAME_SAMPLES, np.float32)
    voiced = np.zeros(len(source), np.bool_)
    at, grain, left = 0.0, 0, 80.0
    while at < len(out):
        frame, part = int(at // FRAME_SAMPLES), at % FRAME_SAMPLES / FRAME_SAMPLES
        centre = source[frame] + part * (source[frame + 1] - source[frame])
        roll, gain, right = dice[grain % len(dice)], 1.0, 80.0
        after = np.searchsorted(pulses, centre)
        own = pulses[after] - pulses[after - 1] if 0 < after < len(pulses) else np.inf
        if own < _LONGEST_PERIOD:
            centre = pulses[after] if pulses[after] - centre < own / 2 else pulses[after - 1]
            hop = period[frame] + part * (period[frame + 1] - period[frame])
            hop *= 1 + roll * (0.006 + 0.3 * rough[frame])
            gain = 1 - rough[frame] * (0.25 + 0.5 * (grain % 2))
            left, right = min(left, own), min(hop, own)
            voiced[int(at / FRAME_SAMPLES + 0.5) : int((at + hop) / FRAME_SAMPLES + 0.5) + 1] = True
        else:
            # Noise repeated at a steady lag would buzz, so stretched parts are drawn at random.
            if abs(source[frame + 1] - source[frame] - FRAME_SAMPLES) > 8:
                centre += 40 * roll
            hop = right
        shift = centre - at
        whole, fraction = int(np.floor(shift)), shift - np.floor(shift)
        for n in range(max(int(at - left) + 1, 0, -whole), min(int(at + right) + 1, len(out))):
            if n + whole + 1 < len(samples):
                x = 1 - ((at - n) / left if n < at else (n - at) / right)
                value = samples[n + whole] * (1 - fraction) + samples[n + whole + 1] * fraction
                out[n] += gain * x * x * (3 - 2 * x) * value
        at, grain, left = at + hop, grain + 1, hop
    return out, voiced


def resynthesise(
    speech: Speech, pitch_st: Array, rough: Array, spans: Array, rng: Generator
) -> Speech:
    """The same words at `pitch_st` (a value for each old frame), moved to new `spans`."""
    seconds = len(speech.samples) / RATE_HZ
    old = np.concatenate([[0], speech.spans.ravel(), [max(seconds, speech.spans[-1, 2])]])
    new = np.concatenate([[0], spans.ravel(), [spans[-1, 2] + old[-1] - old[-2]]])
    times = np.interp(frame_times(round(new[-1] * RATE_HZ)), new, old)
    old_times = np.arange(len(pitch_st)) * FRAME_S
    hz = np.clip(2 ** (np.interp(times, old_times, pitch_st) / 12), 52, 640)
    samples, voiced = _overlap_add(
        speech.samples,
        speech.pulses,
        times * RATE_HZ,
        RATE_HZ / hz,
        _frames_at(rough, times),
        rng.uniform(-1, 1, 997),
    )
    before = _frames_at(speech.f0_hz, times)
    f0_hz = np.where(before == 0, 0, np.where(voiced & (before > 0), hz, np.nan))
    return replace(speech, samples=samples, f0_hz=f0_hz, pulses=np.empty(0), spans=spans)


def restretched(spans: Array, lengths: Array) -> Array:
    """Spans whose initials and finals have the (syllables, 2) `lengths`, with the old gaps."""
    gaps = np.maximum(spans[:, 0] - np.concatenate([[0], spans[:-1, 2]]), 0)
    return np.cumsum(np.column_stack([gaps, lengths])).reshape(-1, 3)


def faster(speech: Speech, factor: float) -> Speech:
    """Played faster, which raises pitch and formants alike, as a shorter vocal tract does."""
    samples = soxr.resample(speech.samples, RATE_HZ * factor, RATE_HZ, "MQ")
    return replace(
        speech,
        samples=samples,
        f0_hz=_frames_at(speech.f0_hz, frame_times(len(samples)) * factor) * factor,
        pulses=speech.pulses / factor,
        spans=speech.spans / factor,
    )


def cut(speech: Speech, start_s: float, end_s: float) -> Speech:
    """The part between two times, with the syllables whose middle lies there."""
    first = max(round(start_s / FRAME_S), 0)
    last = max(min(round(end_s / FRAME_S), len(speech.samples) // FRAME_SAMPLES), first + 1)
    samples = np.zeros((last - first) * FRAME_SAMPLES, np.float32)
    kept = speech.samples[first * FRAME_SAMPLES : last * FRAME_SAMPLES]
    samples[: len(kept)] = kept
    fade = np.linspace(0, 1, 80)
    samples[:80] *= fade
    samples[-80:] *= fade[::-1]
    middles = speech.spans[:, ::2].mean(axis=1)
    inside = np.flatnonzero((middles >= start_s) & (middles < end_s))
    pulses = speech.pulses - first * FRAME_SAMPLES
    return Speech(
        samples,
        _frames_at(speech.f0_hz, np.arange(first, last + 1) * FRAME_S),
        pulses[(pulses >= 0) & (pulses < len(samples))],
        np.clip(speech.spans[inside] - first * FRAME_S, 0, (last - first) * FRAME_S),
        [speech.bases[n] for n in inside],
        speech.tones[inside],
        speech.taught[inside],
    )


def silence(seconds: float) -> Speech:
    frames = round(seconds / FRAME_S)
    samples = np.zeros(frames * FRAME_SAMPLES, np.float32)
    none = np.empty(0, int)
    return Speech(samples, np.zeros(frames + 1), np.empty(0), np.empty((0, 3)), [], none, none > 0)


def joined(parts: list[Speech]) -> Speech:
    """Parts from `cut` or `silence`, one after another."""
    starts = np.cumsum([0] + [len(part.samples) for part in parts[:-1]])
    placed = list(zip(parts, starts, strict=True))
    return Speech(
        np.concatenate([part.samples for part in parts]),
        np.concatenate([part.f0_hz[:-1] for part in parts] + [[0]]),
        np.concatenate([part.pulses + start for part, start in placed]),
        np.concatenate([part.spans + start / RATE_HZ for part, start in placed]),
        [base for part in parts for base in part.bases],
        np.concatenate([part.tones for part in parts]),
        np.concatenate([part.taught for part in parts]),
    )


def with_pauses(speech: Speech, share: float, rng: Generator) -> Speech:
    """A pause after about `share` of the syllables."""
    ends = speech.spans[:-1, 2]
    edges = [0, *ends[rng.random(len(ends)) < share], len(speech.samples) / RATE_HZ]
    parts = []
    for start_s, end_s in pairwise(edges):
        parts += [cut(speech, start_s, end_s), silence(rng.uniform(0.2, 0.8) ** 2)]
    return joined(parts[:-1])
