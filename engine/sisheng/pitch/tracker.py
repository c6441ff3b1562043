"""Incremental f0 from 50 to 600 Hz, 30 ms behind the audio.

The network decides voicing and the pitch to within a bin, which settles octaves and creak from
context. The correlation peak beside that bin then gives the exact period.
"""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_SAMPLES
from sisheng.audio.resample import resample
from sisheng.audio.samples import as_float32, checked_rate
from sisheng.compiling import kernel
from sisheng.paths import data_folder
from sisheng.pitch import network
from sisheng.pitch.network import BINS, DELAY_FRAMES, Weights
from sisheng.pitch.periodicity import (
    ANALYSIS_SINGLES,
    CUES,
    FLOOR,
    LAG_RATE_HZ,
    LAGS,
    LEVEL,
    MIN_LAG,
    PEAK,
    analyse,
    analysis_in,
    new_levels,
)

F0_HZ, GUESS_HZ, VOICING, CLARITY, LEVEL_DB, PEAK_DB, FLOOR_DB, CLIPPED = range(8)
COLUMNS = 8
"""A tracker's row. F0_HZ is 0 where unvoiced, and GUESS_HZ is the best guess even there.
Those, VOICING (a probability) and CLARITY (the correlation) lag by DELAY_FRAMES; the levels and
the share of CLIPPED samples are of the newest frame."""

STATE_SINGLES = ANALYSIS_SINGLES + network.WIDTH + 2 * LAGS
_LONGEST_LAG = MIN_LAG + LAGS - 1
_PLAIN_WITHIN_DB = 20.0
_PLAIN_ABOVE_DB = -42.0
_MAINS_BELOW_DB = -24.0


@kernel(error_model="numpy")
def _coarse_hz(scores: Array) -> float:
    best = int(np.argmax(scores[:BINS]))
    total = moment = 0.0
    for near in range(max(best - 2, 0), min(best + 3, BINS)):
        weight = np.exp(scores[near] - scores[best])
        total += weight
        moment += weight * near
    return network.LOWEST_HZ * 2 ** (moment / total / network.BINS_PER_OCTAVE)


@kernel(error_model="numpy")
def _refine(coarse_hz: float, older: Array, newer: Array) -> tuple[float, float]:
    """The pitch and height of the correlation peak within a semitone of `coarse_hz`, if any."""
    lag = LAG_RATE_HZ / coarse_hz
    # A correlation is centred half a period before its window, so long periods take the newer.
    share = lag / FRAME_SAMPLES
    first = max(int(_LONGEST_LAG - lag * 1.06), 1)
    last = min(int(_LONGEST_LAG - lag / 1.06) + 1, LAGS - 2)
    best, height = first, -2.0
    for k in range(first, last + 1):
        value = older[k] + share * (newer[k] - older[k])
        if value > height:
            best, height = k, value
    before = older[best - 1] + share * (newer[best - 1] - older[best - 1])
    after = older[best + 1] + share * (newer[best + 1] - older[best + 1])
    if height < 0.5 or height <= before or height <= after:
        return coarse_hz, height
    peak = best + 0.5 * (before - after) / (before - 2 * height + after)
    return LAG_RATE_HZ / (_LONGEST_LAG - peak), height


@kernel(error_model="numpy")
def _plain_period(correlation: Array, least: float) -> float:
    """The pitch of the shortest period whose correlation reaches `least`, or 0."""
    for k in range(LAGS - 2, 0, -1):
        before, height, after = correlation[k - 1], correlation[k], correlation[k + 1]
        if height > 0.8 and before < height >= after:
            shift = 0.5 * (before - after) / (before - 2 * height + after)
            if height - 0.25 * (before - after) * shift >= least:
                return LAG_RATE_HZ / (_LONGEST_LAG - k - shift)
    return 0.0


@kernel(error_model="numpy")
def _clipped_share(samples: Array) -> float:
    count = 0
    for n in range(len(samples)):
        count += abs(samples[n]) >= np.float32(0.98)
    return count / len(samples)


@kernel(nogil=True, error_model="numpy")
def track_frames(frames: Array, weights: tuple, singles: Array, levels: Array) -> Array:
    """A row for each of (n, FRAME_SAMPLES) frames.

    The state is STATE_SINGLES float32 values, at first zero, and `new_levels()`: two arrays and a
    plain tuple cross into numba several times faster than named ones.
    """
    layers, analysis = Weights(*weights), analysis_in(singles, levels)
    state = singles[ANALYSIS_SINGLES : ANALYSIS_SINGLES + network.WIDTH]
    recent = singles[ANALYSIS_SINGLES + network.WIDTH : STATE_SINGLES].reshape(2, LAGS)
    rows = np.empty((len(frames), COLUMNS), np.float32)
    cues = np.empty(CUES, np.float32)
    scores = np.empty(BINS + 1, np.float32)
    scratch = np.empty((3, 3 * network.WIDTH), np.float32)
    for n in range(len(frames)):
        analyse(frames[n], analysis, scratch, cues)
        network.step(cues, layers, state, scratch, scores)
        hz, clarity = _refine(_coarse_hz(scores), recent[0], recent[1])
        voiced, level_db = scores[BINS] > 0, analysis.levels[LEVEL]
        # The network knows speech, and takes a held note or a test tone for background music.
        if level_db > max(analysis.levels[PEAK] - _PLAIN_WITHIN_DB, _PLAIN_ABOVE_DB):
            fits = voiced and clarity > 0.5
            plain_hz = _plain_period(recent[1], 0.998 if fits else 0.96)
            mains = min(abs(plain_hz - 50), abs(plain_hz - 60)) < 1 and level_db < _MAINS_BELOW_DB
            if plain_hz > (1.25 * hz if fits else 0) and not mains:
                hz, voiced = plain_hz, True
        for k in range(LAGS):
            recent[0, k] = recent[1, k]
            recent[1, k] = cues[k]
        row = rows[n]
        row[GUESS_HZ] = min(max(hz, network.LOWEST_HZ), network.HIGHEST_HZ)
        row[F0_HZ] = row[GUESS_HZ] if voiced else 0
        row[VOICING] = 1 / (1 + np.exp(-scores[BINS]))
        row[CLARITY] = clarity
        row[LEVEL_DB] = level_db
        row[PEAK_DB] = analysis.levels[PEAK]
        row[FLOOR_DB] = analysis.levels[FLOOR]
        row[CLIPPED] = _clipped_share(frames[n])
    return rows


def rows_of(samples: Array, weights: Weights) -> Array:
    """The rows of a stream of whole frames at 16 kHz. Row r speaks of frame `r - ROW_LAG`."""
    return track_frames(
        samples.reshape(-1, FRAME_SAMPLES),
        tuple(weights),
        np.zeros(STATE_SINGLES, np.float32),
        new_levels(),
    )


ROW_LAG = DELAY_FRAMES - 1


@cache
def shipped_weights() -> Weights:
    return network.load_weights(data_folder("exported_models") / "pitch.npz")


def track(samples: ArrayLike, sample_rate: int, weights: Weights | None = None) -> Array:
    """A whole recording's f0 in Hz: 0 where unvoiced, with frame i centred at i * 0.01 s."""
    audio = resample(as_float32(samples), checked_rate(sample_rate))
    count = -(-len(audio) // FRAME_SAMPLES)
    audio = np.pad(audio, (0, (count + ROW_LAG) * FRAME_SAMPLES - len(audio)))
    rows = rows_of(audio, weights or shipped_weights())
    return rows[ROW_LAG:, F0_HZ].astype(np.float64)
