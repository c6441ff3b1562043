"""SPACE: hard EM between a hidden state path and the command signals that it emits."""

import numpy as np

from sisheng.arrays import Array
from sisheng.intonation.contour import STEP_S, LogPitch
from sisheng.intonation.fitting import MIN_SIZE, bounded_smooth
from sisheng.intonation.path import HIGH, StatePath
from sisheng.intonation.smoother import Spreads
from sisheng.intonation.tuning import Tuning
from sisheng.intonation.viterbi import accent_gains, fixed_path, free_path

_LEVELS_A_SIGN = 10
_GATHER_FRAMES = 25


def space(
    contour: LogPitch,
    start: StatePath,
    signed: bool,
    settings: Tuning,
    pattern: tuple[Array, Array] | None = None,
) -> StatePath:
    """Improve on `start`. A `pattern` (kinds, and roughly where each ends) fixes the topology."""
    spreads = Spreads(settings.noise_sd, settings.phrase_sd, settings.accent_sd)
    levels = np.outer([1, -1] if signed else [1], np.linspace(0.08, 0.8, _LEVELS_A_SIGN))
    duration_score = _duration_scores(settings, longest_s=0.6 if signed else 1.2)
    reach = round(settings.reach_s / STEP_S)
    path = start
    for _ in range(settings.iterations):
        found = bounded_smooth(contour, path, settings.size_sd, spreads)
        impulses = _gathered(found.phrase_signal)
        phrase_gains = settings.phrase_reward * (impulses - settings.least_phrase)
        gains = accent_gains(found.accent_signal, levels, settings.accent_sd, duration_score)
        if pattern is None:
            rows = free_path(phrase_gains, gains)
        else:
            rows = fixed_path(phrase_gains, gains, *pattern, reach)
        if len(rows) == 0:
            break
        kind, onset, offset = rows.T.copy()
        size = np.maximum(impulses[onset], MIN_SIZE)
        sums = np.append(0, np.cumsum(found.accent_signal))
        for sign, row in enumerate(levels):
            mine = kind == HIGH + sign
            size[mine] = _update_levels(
                row, (sums[offset] - sums[onset])[mine], (offset - onset)[mine]
            )
        settled = np.array_equal(onset, path.onset) and np.array_equal(offset, path.offset)
        path = StatePath(kind, onset, offset, size, start.base)
        if settled:
            break
    return path


def _duration_scores(settings: Tuning, longest_s: float) -> Array:
    """The log-probability of entering an accent state and leaving it after so many frames."""
    seconds = np.arange(round(longest_s / STEP_S)).clip(1) * STEP_S
    deviation = np.log(seconds / settings.duration_s) / settings.duration_log_sd
    return (-settings.accent_cost - deviation**2 / 2).astype(np.float32)


def _gathered(phrase_signal: Array) -> Array:
    """The impulse that a phrase state would emit at each frame.

    The slow phrase filter smears a missing command over many frames of the posterior signal, so
    each peak collects the signal around it.
    """
    around = np.convolve(phrase_signal, np.ones(2 * _GATHER_FRAMES + 1), "same")
    padded = np.pad(phrase_signal, _GATHER_FRAMES)
    highest = np.lib.stride_tricks.sliding_window_view(padded, 2 * _GATHER_FRAMES + 1).max(axis=1)
    return np.where(phrase_signal == highest, around, phrase_signal)


def _update_levels(levels: Array, sums: Array, lengths: Array) -> Array:
    """Move each level to the mean signal of the accents that chose it; return each one's level."""
    chosen = np.abs(sums / lengths - levels[:, None]).argmin(axis=0)
    frames = np.bincount(chosen, lengths, len(levels))
    used = frames > 0
    sign = np.sign(levels[0])
    means = np.bincount(chosen, sums, len(levels))[used] / frames[used]
    levels[used] = sign * np.maximum(sign * means, MIN_SIZE)
    return levels[chosen]
