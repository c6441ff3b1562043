"""Narusawa's method: commands read off the slope of a piecewise-cubic contour."""

import math
from itertools import pairwise

import numpy as np

from sisheng.arrays import Array
from sisheng.intonation.contour import LEAD_FRAMES, STEP_S, LogPitch, runs
from sisheng.intonation.fitting import MIN_SIZE, base_prior, refine
from sisheng.intonation.model import BETA_PER_S, impulse_response
from sisheng.intonation.path import HIGH, LOW, PHRASE, StatePath, path_of
from sisheng.intonation.tuning import Tuning

# A step's response is steepest one time constant after the step, with slope β/e.
_LAG_FRAMES = round(1 / BETA_PER_S / STEP_S)
_STEP_PER_SLOPE = math.e / BETA_PER_S
_PHRASE_LEAD_FRAMES = 25
_PHRASE_FIT_FRAMES = 100
_PHRASE_RESPONSE = impulse_response(np.arange(400) * STEP_S)

Rows = list[tuple[int, int, int, float]]


def narusawa(contour: LogPitch, signed: bool, settings: Tuning) -> StatePath:
    """Accents from the extremes of the slope, phrases from what remains, then least squares."""
    frames = len(contour.log_f0)
    curve, slope_per_s = _piecewise_cubic(contour, settings.piece_s)
    edges = _slope_extremes(slope_per_s, settings.least_slope_per_s)
    if signed:
        rows = _tone_commands(contour, curve, edges, settings)
    else:
        rows = _accent_commands(slope_per_s, edges, frames)
    accents = path_of(rows, frames)._replace(base=base_prior(contour, settings.base_drop))
    rows += _phrase_commands(contour, curve, accents, settings)
    return refine(contour, path_of(rows, frames)._replace(base=accents.base), settings.start_steps)


def _piecewise_cubic(contour: LogPitch, piece_s: float) -> tuple[Array, Array]:
    """The least-squares cubic spline through the trusted frames, gaps bridged, and its slope."""
    from scipy.interpolate import make_lsq_spline  # half a second that other methods need not pay

    frames = np.arange(len(contour.log_f0), dtype=float)
    trusted = contour.weight >= contour.weight.max() / 2
    bridged = np.interp(frames, frames[trusted], contour.log_f0[trusted])
    pieces = max(1, round(len(frames) * STEP_S / piece_s))
    knots = np.pad(np.linspace(0, frames[-1], pieces + 1), 3, "edge")
    spline = make_lsq_spline(frames, bridged, knots, method="norm-eq")
    return spline(frames), spline(frames, 1) / STEP_S


def _slope_extremes(slope_per_s: Array, least: float) -> list[int]:
    """The steepest frame of every rise and every fall that is steep enough."""
    steepness = np.abs(slope_per_s)
    stretches = np.vstack([runs(slope_per_s > least), runs(slope_per_s < -least)])
    return sorted(int(start + steepness[start:end].argmax()) for start, end in stretches)


def _accent_commands(slope_per_s: Array, edges: list[int], frames: int) -> Rows:
    """An accent runs from a rise to the next edge."""
    return [
        (HIGH, rise - _LAG_FRAMES, end - _LAG_FRAMES - 1, slope_per_s[rise] * _STEP_PER_SLOPE)
        for rise, end in pairwise([*edges, frames])
        if slope_per_s[rise] > 0
    ]


def _tone_commands(contour: LogPitch, curve: Array, edges: list[int], settings: Tuning) -> Rows:
    """Between two edges lies a command, if the curve there leaves its slow trend far enough."""
    window = np.hanning(min(201, len(curve)))
    trend = np.convolve(curve * contour.weight, window, "same")
    trend /= np.convolve(contour.weight, window, "same") + 1e-9
    rows: Rows = []
    for start, end in pairwise(sorted({LEAD_FRAMES, *edges, len(curve)})):
        weight = contour.weight[start:end]
        height = (curve[start:end] - trend[start:end]) @ weight / (weight.sum() + 1e-9)
        if abs(height) > settings.least_tone:
            kind = HIGH if height > 0 else LOW
            rows.append((kind, start - _LAG_FRAMES, end - _LAG_FRAMES - 1, float(height)))
    return rows


def _phrase_commands(contour: LogPitch, curve: Array, accents: StatePath, settings: Tuning) -> Rows:
    """From left to right, try a phrase command in the rest before each accent."""
    times = contour.start_s + np.arange(len(curve)) * STEP_S
    remainder = curve - np.log(accents.commands(contour).contour_hz(times) / contour.median_hz)
    candidates = np.maximum(accents.onset[1:] - _PHRASE_LEAD_FRAMES, accents.offset[:-1])
    candidates = np.minimum(candidates, accents.onset[1:] - 1)
    rows: Rows = []
    for at in [int(accents.onset.min(initial=LEAD_FRAMES)) - _PHRASE_LEAD_FRAMES, *candidates]:
        at = max(at, 0)
        if rows and (at - rows[-1][1]) * STEP_S < settings.phrase_spacing_s:
            continue
        weight = contour.weight[at : at + _PHRASE_FIT_FRAMES]
        shape = _PHRASE_RESPONSE[: len(weight)]
        # The 1 keeps a few stray frames from asking for a huge command.
        magnitude = (weight * shape) @ remainder[at : at + len(weight)] / (weight @ shape**2 + 1)
        if not rows or magnitude > settings.least_start_phrase:
            magnitude = max(magnitude, MIN_SIZE)
            rows.append((PHRASE, at, at + 1, magnitude))
            shaped = remainder[at : at + len(_PHRASE_RESPONSE)]
            shaped -= magnitude * _PHRASE_RESPONSE[: len(shaped)]
    return rows
