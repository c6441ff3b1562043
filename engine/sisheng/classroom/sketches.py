"""Small SVG drawings of each syllable's pitch over its expected shape."""

from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S
from sisheng.events import Syllable
from sisheng.feedback.shapes import ends_phrase, scale_of, shape_of
from sisheng.transcript import Transcript

WIDTH, HEIGHT, MARGIN = 64, 52, 6
LEAST_FRAMES = 6
LEAST_RANGE_ST = 12  # so that a level tone looks level
WIDEST_GLIDE_ST = 3  # a larger change from one frame to the next is drawn as a break


class Sketch(NamedTuple):
    """Two SVG paths, in a box of `WIDTH` by `HEIGHT`."""

    heard: str
    expected: str


def sketches(attempt: Transcript) -> list[Sketch]:
    """One for each prompt syllable, all on one pitch scale."""
    heard = [_heard_st(attempt, syllable) for syllable in attempt.result.syllables]
    expected = [_expected_st(attempt, index, len(st)) for index, st in enumerate(heard)]
    # A word or two says little of a voice's range, so the shapes move together to meet the pitch.
    misses = np.concatenate([said - shape for said, shape in zip(heard, expected, strict=True)])
    shift_st = np.nanmedian(misses) if np.isfinite(misses).any() else 0.0
    expected = [shape + shift_st for shape in expected]
    low, high = np.nanpercentile(np.concatenate(heard + expected), [2, 98])

    def path(pitch_st: Array) -> str:
        above = (pitch_st - (low + high) / 2) / max(LEAST_RANGE_ST, high - low)
        xs = np.linspace(MARGIN, WIDTH - MARGIN, len(pitch_st))
        ys = (HEIGHT / 2 - above * (HEIGHT - 2 * MARGIN)).clip(1, HEIGHT - 1)
        joined = np.abs(np.diff(pitch_st, prepend=np.nan)) < WIDEST_GLIDE_ST
        steps = zip(np.where(joined, "L", "M"), xs, ys, strict=True)
        return "".join(f"{move}{x:.1f} {y:.1f}" for move, x, y in steps if not np.isnan(y))

    return list(map(Sketch, map(path, heard), map(path, expected), strict=True))


def _heard_st(attempt: Transcript, heard: Syllable) -> Array:
    """The voiced stretch of the final, or of the whole syllable if that is all but empty."""
    for start_s in heard.rime_start, heard.start:
        f0_hz = attempt.f0_hz[round((start_s or 0) / FRAME_S) : round((heard.end or 0) / FRAME_S)]
        voiced = np.flatnonzero(~np.isnan(f0_hz))
        if len(voiced) >= LEAST_FRAMES:
            return 12 * np.log2(f0_hz[voiced[0] : voiced[-1] + 1])
    return np.full(20, np.nan)


def _expected_st(attempt: Transcript, index: int, frames: int) -> Array:
    prompt, heard = attempt.prompt, attempt.result.syllables[index]
    tone = heard.tone if heard.verdict == "correct" and heard.tone else prompt[index].spoken
    previous = prompt[index - 1].spoken if index else None
    shares, levels = zip(*shape_of(tone, previous, ends_phrase(prompt, index)), strict=True)
    corners_st = list(map(scale_of(attempt.result.voice).pitch_st, levels))
    return np.interp(np.linspace(0, 1, frames), shares, corners_st)
