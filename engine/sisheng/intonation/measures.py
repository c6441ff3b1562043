"""The measures of Shirahata et al., section 4.1."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.edits import edit_distance
from sisheng.intonation.model import Commands


class _Mark(NamedTuple):
    onset: float
    offset: float
    symbol: str


def pattern(commands: Commands) -> str:
    """The order of the commands: p for a phrase, + and - for accents by their sign."""
    return "".join(mark.symbol for mark in _marks(commands))


def pattern_distance(estimated: Commands, reference: Commands) -> int:
    """The Levenshtein distance between two command patterns."""
    return edit_distance(
        _marks(estimated), _marks(reference), lambda a, b: int(a.symbol != b.symbol)
    )


def detection_rate(
    estimated: Sequence[Commands], reference: Sequence[Commands], tolerance_s: float = 0.3
) -> float:
    """One minus insertions and deletions per reference command, pooled over utterances.

    Commands match in order, if they have the same type and sign and if their onsets and offsets
    differ by less than `tolerance_s` on average. Sizes do not count.
    """

    def swap_cost(a: _Mark, b: _Mark) -> int:
        apart_s = (abs(a.onset - b.onset) + abs(a.offset - b.offset)) / 2
        return 0 if a.symbol == b.symbol and apart_s < tolerance_s else 2

    pairs = [(_marks(a), _marks(b)) for a, b in zip(estimated, reference, strict=True)]
    errors = sum(edit_distance(a, b, swap_cost) for a, b in pairs)
    return 1 - errors / max(1, sum(len(b) for _, b in pairs))


def log_f0_rmse(commands: Commands, f0_hz: Array, step: float = 0.01) -> float:
    """The error in natural-log f0 over every voiced frame; 0 if there is none."""
    frames = np.flatnonzero(f0_hz > 0)
    errors = np.log(commands.contour_hz(frames * step) / f0_hz[frames])
    return float(np.sqrt(errors @ errors / max(1, len(frames))))


def _marks(commands: Commands) -> list[_Mark]:
    return sorted(
        [_Mark(phrase.time, phrase.time, "p") for phrase in commands.phrases]
        + [_Mark(a.onset, a.offset, "+" if a.amplitude > 0 else "-") for a in commands.accents]
    )
