"""The learner's own recording, with the right tones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S
from sisheng.audio.samples import as_float32, checked_rate
from sisheng.errors import InputError
from sisheng.events import PromptSyllable, Result, Syllable
from sisheng.feedback.contours import check_speed, hz_frames
from sisheng.feedback.resynthesis.changes import changes_for, pieces
from sisheng.feedback.resynthesis.retiming import frames_of, retime
from sisheng.feedback.resynthesis.retoning import retoned
from sisheng.feedback.resynthesis.stretching import stretched
from sisheng.feedback.shapes import NEUTRAL, scale_of

# What Praat gets to hear on either side of a change.
CONTEXT_FRAMES = 6


@dataclass(frozen=True, eq=False)
class Correction:
    """Mono float32 audio, with a span (s; None if missed) and a flag for each syllable.

    `hz` is the intended contour, frame i at `i * step`; None where the voice is left as it was.
    """

    samples: Array
    sample_rate: int
    spans: list[tuple[float, float] | None]
    changed: list[bool]
    step: float
    hz: list[float | None]


def correct(
    samples: ArrayLike,
    sample_rate: int,
    result: Result,
    prompt: list[PromptSyllable] | None,
    *,
    tones: list[int | None] | None = None,
    speed: float = 1.0,
) -> Correction:
    """Resynthesise the recording behind `result`, giving the prompt's tone to each syllable that
    was heard but not judged correct.

    `tones` sets each syllable's tone instead, and None in it leaves a syllable as it was said.
    A `speed` below 1 is slower, at the same pitch; at 1 every syllable starts where it did.
    """
    check_speed(speed)
    audio, rate_hz = as_float32(samples), checked_rate(sample_rate)
    wanted = _wanted_tones(result.syllables, prompt or [], tones)
    planned_st = np.full(int(len(audio) / rate_hz / FRAME_S + 1e-6) + 1, np.nan)
    changes = changes_for(result.syllables, prompt or [], wanted, len(planned_st) - 1)
    spans = [
        None if heard.start is None or heard.end is None else (heard.start, heard.end)
        for heard in result.syllables
    ]
    for index, change in changes.items():
        changes[index] = retime(audio, rate_hz, change, wanted[index] == NEUTRAL)
        if (span := spans[index]) and changes[index].end != change.end:
            spans[index] = (span[0], changes[index].end * FRAME_S)

    scale = scale_of(result.voice).playable()
    for group in pieces(list(changes.values())):
        first = max(group[0].earliest - CONTEXT_FRAMES, 0)
        stop = group[-1].latest + CONTEXT_FRAMES + 1
        piece = frames_of(audio, rate_hz, first, stop)
        local = [change.counted_from(first) for change in group]
        piece[:], piece_st = retoned(piece, rate_hz, local, scale)
        frames = np.flatnonzero(~np.isnan(piece_st[: len(planned_st) - first]))
        planned_st[first + frames] = piece_st[frames]

    if speed != 1:
        audio = stretched(audio, rate_hz, 1 / speed)
    return Correction(
        samples=audio,
        sample_rate=rate_hz,
        spans=[span and (round(span[0] / speed, 3), round(span[1] / speed, 3)) for span in spans],
        changed=[index in changes for index in range(len(result.syllables))],
        step=FRAME_S / speed,
        hz=hz_frames(planned_st),
    )


def _wanted_tones(
    syllables: list[Syllable], prompt: list[PromptSyllable], tones: list[int | None] | None
) -> list[int | None]:
    if prompt and len(prompt) != len(syllables):
        raise InputError(
            f"The prompt has {len(prompt)} syllables, but the result has {len(syllables)}."
        )
    if tones is None:
        if not prompt:
            return [None] * len(syllables)
        return [
            None if heard.verdict == "correct" else expected.spoken
            for heard, expected in zip(syllables, prompt, strict=True)
        ]
    if len(tones) != len(syllables):
        raise InputError(f"There are {len(syllables)} syllables but {len(tones)} tones for them.")
    if any(tone is not None and tone not in range(1, NEUTRAL + 1) for tone in tones):
        raise InputError("A tone must be 1 to 4, or 5 for the neutral tone.")
    return tones
