"""Commands on a contour's frames: a path through SPACE's hidden states, with its sizes."""

from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.intonation.contour import STEP_S, LogPitch
from sisheng.intonation.model import Accent, Commands, Phrase

# A command's kind is also its class in the networks, whose class 0 is rest or blank.
PHRASE, HIGH, LOW = 1, 2, 3


class StatePath(NamedTuple):
    """One entry a command, in order of time; every other frame is in a rest state.

    A command holds frames `onset` up to but not including `offset`: one frame for a phrase.
    `size` is a magnitude or a signed amplitude, and `base` is on the scale of `LogPitch.log_f0`.
    """

    kind: Array
    onset: Array
    offset: Array
    size: Array
    base: float = 0.0

    @property
    def sign(self) -> Array:
        return np.where(self.kind == LOW, -1.0, 1.0)

    def commands(self, contour: LogPitch) -> Commands:
        """The same commands in seconds and Hz."""
        onsets, offsets = (
            np.round(contour.start_s + frames * STEP_S, 3).tolist()
            for frames in (self.onset, self.offset)
        )
        rows = list(zip(self.kind.tolist(), onsets, offsets, self.size.tolist(), strict=True))
        return Commands(
            [Phrase(onset, size) for kind, onset, _, size in rows if kind == PHRASE],
            [Accent(onset, offset, size) for kind, onset, offset, size in rows if kind != PHRASE],
            contour.median_hz * float(np.exp(self.base)),
        )


def path_of(rows: list[tuple[int, int, int, float]], frames: int) -> StatePath:
    """A path from (kind, onset, offset, size) rows in any order. What overlaps the next command or
    an end of the contour is cut back, and dropped if nothing is left."""
    table = np.array(sorted(rows, key=lambda row: row[1]), float).reshape(-1, 4)
    kind = table[:, 0].astype(np.int64)
    onset, offset = (table[:, column].clip(0, frames - 1).astype(np.int64) for column in (1, 2))
    offset[:-1] = np.minimum(offset[:-1], onset[1:])
    kept = offset > onset
    return StatePath(kind[kept], onset[kept], offset[kept], table[kept, 3])


def path_on(contour: LogPitch, commands: Commands) -> StatePath:
    """Commands moved onto a contour's frames."""

    def frame(seconds: float) -> int:
        return round((seconds - contour.start_s) / STEP_S)

    rows = []
    for phrase in commands.phrases:
        at = max(0, frame(phrase.time))
        rows.append((PHRASE, at, at + 1, phrase.magnitude))
    for a in commands.accents:
        rows.append(
            (HIGH if a.amplitude > 0 else LOW, frame(a.onset), frame(a.offset), a.amplitude)
        )
    return path_of(rows, len(contour.log_f0))
