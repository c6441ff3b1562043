"""What the BLSTM is told about a window of syllables.

The 13 features of Gao et al. (2020) come first: duration, nine f0 statistics and the three qTA
parameters. A live listener has no sentence mean, so pitch is relative to the running voice mean,
and the newest syllable's "next onset" is zero.
"""

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S
from sisheng.compiling import kernel
from sisheng.pipeline.alignment import PAUSE_SLOTS
from sisheng.pitch import voice
from sisheng.pitch.tracker import CLIPPED, F0_HZ, FLOOR_DB, LEVEL_DB, PEAK_DB, ROW_LAG, VOICING
from sisheng.qta.kernel import fit_window

WINDOW = 5

DURATION, ONSET, OFFSET, HIGHEST, LOWEST, MEAN, MEDIAN, SPREAD, BEFORE, AFTER = range(10)
SLOPE, HEIGHT, TAU, END_HEIGHT = QTA_FEATURES = range(10, 14)
PRESENT, RIME, VOICED, LOUDNESS, GAP_BEFORE, GAP_AFTER, OPEN, CERTAINTY, REGISTER = range(14, 23)
CONTOUR, CONTOUR_POINTS = 23, 7
FEATURES = CONTOUR + CONTOUR_POINTS
PARTS = 3
"""The encoder's summary is averaged over each half of the final, and over what follows it."""

VOICED_FRAMES, SURELY_VOICED_FRAMES, WINDOW_VOICED_SHARE = range(3, 6)
CLIPPED_SHARE, ABOVE_FLOOR_DB, FIRST_ST, LAST_ST, PITCH_FRAMES, MEAN_ST, SPREAD_ST = range(6, 13)
"""A syllable's measures: its qTA slope, offset and tau, and then these."""

_UNIT_ST = 4.0
_JOINED_SLOTS = 5


@kernel(error_model="numpy")
def _describe(times: Array, pitch_st: Array, span: Array, out: Array) -> None:
    """The statistics and contour of one syllable's voiced frames."""
    count = len(pitch_st)
    ordered = np.empty(count)
    total = squares = 0.0
    for n in range(count):
        value, place = pitch_st[n] / _UNIT_ST, n
        while place and ordered[place - 1] > value:
            ordered[place] = ordered[place - 1]
            place -= 1
        ordered[place] = value
        total += value
        squares += value * value
    out[ONSET], out[OFFSET] = pitch_st[0] / _UNIT_ST, pitch_st[-1] / _UNIT_ST
    out[LOWEST], out[MEDIAN], out[HIGHEST] = ordered[0], ordered[count // 2], ordered[-1]
    out[MEAN] = total / count
    out[SPREAD] = 2 * np.sqrt(max(squares / count - (total / count) ** 2, 0.0))
    nearest = 0
    for point in range(CONTOUR_POINTS):
        wanted = 2 * FRAME_S * (span[1] + (span[2] - span[1]) * (point + 0.5) / CONTOUR_POINTS)
        while nearest + 1 < count and times[nearest] + times[nearest + 1] < 2 * wanted:
            nearest += 1
        out[CONTOUR + point] = pitch_st[nearest] / _UNIT_ST


@kernel(error_model="numpy")
def _ends(pitch_st: Array) -> tuple[float, float]:
    """Where a contour begins and ends, by its outer quarters, so that no stray frame decides."""
    quarter = len(pitch_st) // 4
    first, last = np.median(pitch_st[:quarter]), np.median(pitch_st[-quarter:])
    return first - (last - first) / 6, last + (last - first) / 6


@kernel(error_model="numpy")
def _fit_targets(times: Array, pitch_st: Array, spans: Array, firsts: Array) -> Array:
    """qTA targets, fitted jointly over each run of syllables that no pause divides."""
    targets = np.zeros((len(spans), 3))
    first = 0
    for last in range(len(spans)):
        if last + 1 == len(spans) or spans[last + 1, 0] - spans[last, 2] > _JOINED_SLOTS:
            edges = np.empty(last - first + 2)
            for n in range(first, last + 1):
                edges[n - first] = 2 * FRAME_S * spans[n, 0]
            edges[-1] = 2 * FRAME_S * spans[last, 2]
            voiced = slice(firsts[first], firsts[last + 1])
            fit_window(times[voiced], pitch_st[voiced], edges, targets[first : last + 1])
            first = last + 1
    return targets


@kernel()
def _mark_parts(span: Array, steps: int, parts: Array) -> None:
    closing = (span[2] + 1) // 2
    edges = (span[1] + 1) // 2, (span[1] + span[2] + 4) // 4, closing, closing + 4
    for part in range(PARTS):
        parts[part, 0] = min(edges[part], steps - 1)
        parts[part, 1] = min(max(edges[part + 1], parts[part, 0] + 1), steps)


@kernel(nogil=True, error_model="numpy")
def window_features(
    rows: Array, spans: Array, steps: int, paused: bool, voice_range: Array
) -> tuple[Array, Array, Array]:
    """Describe up to WINDOW syllables as they are known after `steps` encoder steps.

    `rows` is a ring of the tracker's rows; `spans` are (start, start of the final, end) in slots;
    `paused` says that a pause has followed the last. The last syllable takes the window's last
    place. Returns (WINDOW, FEATURES) features, the (WINDOW, PARTS, 2) step ranges to average the
    encoder's summary over, and each place's measures.
    """
    count, mean_st = len(spans), voice_range[voice.MEAN_ST]
    skip = WINDOW - count
    features = np.zeros((WINDOW, FEATURES), np.float32)
    parts = np.zeros((WINDOW, PARTS, 2), np.int64)
    measures = np.zeros((WINDOW, SPREAD_ST + 1))
    times = np.empty(2 * (spans[-1, 2] - spans[0, 0]))
    pitch_st = np.empty(len(times))
    firsts = np.zeros(count + 1, np.int64)
    for n in range(count):
        start, rime, end = 2 * spans[n, 0], 2 * spans[n, 1], 2 * spans[n, 2]
        out, taken, loudest, clipped = features[skip + n], firsts[n], -100.0, 0.0
        for frame in range(start, end):
            row = rows[frame % len(rows)]
            loudest = max(loudest, row[LEVEL_DB])
            clipped += row[CLIPPED]
            row = rows[(frame + ROW_LAG) % len(rows)]
            hz = row[F0_HZ]
            if hz and frame + ROW_LAG < 4 * steps:
                times[taken], pitch_st[taken] = frame * FRAME_S, 12 * np.log2(hz) - mean_st
                taken += 1
                out[VOICED] += frame >= rime
                measures[skip + n, SURELY_VOICED_FRAMES] += row[VOICING] > 0.97
        firsts[n + 1] = taken
        if taken > firsts[n]:
            _describe(times[firsts[n] : taken], pitch_st[firsts[n] : taken], spans[n], out)
        if n >= count - 2 and out[VOICED] >= 4:  # only the last two are ever judged
            first_st, last_st = _ends(pitch_st[taken - int(out[VOICED]) : taken])
            measures[skip + n, FIRST_ST] = mean_st + first_st
            measures[skip + n, LAST_ST] = mean_st + last_st
        closing = rows[(end - 1) % len(rows)]
        measures[skip + n, VOICED_FRAMES] = out[VOICED]
        measures[skip + n, CLIPPED_SHARE] = clipped / (end - start)
        measures[skip + n, ABOVE_FLOOR_DB] = loudest - closing[FLOOR_DB]
        out[PRESENT] = 1
        out[DURATION] = np.log((end - start) / 25)
        out[RIME] = np.log((end - rime + 1) / 16)
        out[VOICED] /= max(end - rime, 1)
        out[LOUDNESS] = max(loudest - closing[PEAK_DB], -40) / 10
        out[CERTAINTY] = voice.certainty(voice_range)
        out[REGISTER] = (mean_st - 89) / 10
        out[GAP_BEFORE] = min((spans[n, 0] - spans[n - 1, 2]) / PAUSE_SLOTS, 1) if n else 1
        if n:
            before = features[skip + n - 1]
            out[BEFORE], before[AFTER] = before[OFFSET], out[ONSET]
            before[GAP_AFTER] = out[GAP_BEFORE]
        _mark_parts(spans[n], steps, parts[skip + n])
    features[-1, GAP_AFTER if paused else OPEN] = 1
    targets = _fit_targets(times, pitch_st, spans, firsts)
    for n in range(count):
        slope, offset, tau = targets[n]
        out, measured = features[skip + n], measures[skip + n]
        measured[WINDOW_VOICED_SHARE] = features[:, VOICED].sum() / count
        measured[0], measured[1], measured[2] = slope, offset + mean_st, tau
        measured[PITCH_FRAMES] = firsts[n + 1] - firsts[n]
        measured[MEAN_ST], measured[SPREAD_ST] = (
            mean_st + _UNIT_ST * out[MEAN],
            _UNIT_ST * out[SPREAD] / 2,
        )
        if firsts[n + 1] > firsts[n]:
            out[SLOPE], out[HEIGHT], out[TAU] = slope / 15, offset / _UNIT_ST, (tau - 0.02) / 0.004
            out[END_HEIGHT] = (
                offset + slope * 2 * FRAME_S * (spans[n, 2] - spans[n, 0])
            ) / _UNIT_ST
    return features, parts, measures


@kernel(nogil=True, fastmath=True, error_model="numpy")
def with_summaries(features: Array, parts: Array, summaries: Array) -> Array:
    """The BLSTM's input: `features`, then the ring of `summaries` averaged over each part."""
    size = summaries.shape[1]
    window = np.zeros((WINDOW, 1, FEATURES + PARTS * size), np.float32)
    for n in range(WINDOW):
        out = window[n, 0]
        for k in range(FEATURES):
            out[k] = features[n, k]
        for part in range(PARTS):
            first, last = parts[n, part]
            pooled = out[FEATURES + part * size :]
            for step in range(first, last):
                summary, share = summaries[step % len(summaries)], np.float32(1 / (last - first))
                for k in range(size):
                    pooled[k] += share * summary[k]
    return window
