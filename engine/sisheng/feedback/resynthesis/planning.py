"""Where in a syllable the voice is, and the contour that it should have had."""

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S
from sisheng.feedback.contours import tone_contour_st
from sisheng.feedback.resynthesis.changes import Change
from sisheng.feedback.resynthesis.loudness import CREAK_SHARE
from sisheng.feedback.shapes import DIPPING, LOW, Scale

# A final with this share of voiced frames starts where its voicing does.
VOICED_SHARE = 0.3
# A voiced initial gets at most this share of the voice, so that the tone has room.
INITIAL_SHARE = 0.35
ECHO_SHARE = 0.4
SLACK_FRAMES = 3
SHORTEST_DIP_FRAMES = 24
GLIDE_FRAMES = 4


def plan(changes: list[Change], heard_st: Array, loudness: Array, scale: Scale) -> Array:
    """The new contour for frames with the pitch `heard_st`; NaN where nothing is to change."""
    planned_st = np.full(len(heard_st), np.nan)
    voiced = ~np.isnan(heard_st)
    for change in changes:
        first, rime, stop = _voice_span(change, voiced, loudness)
        before_st = None
        if change.carries_on:
            before_st = _last_pitch(planned_st, first) or _last_pitch(heard_st, first)
            before_st = before_st and _within(scale, before_st)
        shape = change.shape
        if shape == DIPPING and stop - rime < SHORTEST_DIP_FRAMES:
            shape = LOW  # hurried, a dip sounds like tone 2
        times = np.arange(first, stop) * FRAME_S
        rime_s = (rime * FRAME_S, stop * FRAME_S)
        planned_st[first:stop] = tone_contour_st(times, shape, scale, rime_s, before_st)
        if change.rejoin is not None:
            _glide(planned_st, heard_st, scale, stop, change.rejoin)
    return planned_st


def _voice_span(change: Change, voiced: Array, loudness: Array) -> tuple[int, int, int]:
    """The frames where the voice starts, where the final's voice starts, and where it stops."""
    rime, end = change.rime_start, change.end
    peak = loudness[rime:end].max()
    loud = loudness[rime:end] >= CREAK_SHARE * peak
    sounding = rime + np.flatnonzero(loud | voiced[rime:end])
    first, stop = int(sounding[0]), int(sounding[-1]) + 1
    pitched = rime + np.flatnonzero(voiced[rime:end])
    if len(pitched) >= VOICED_SHARE * (stop - first):
        first = min(int(pitched[0]), first + (stop - first) // 3)
    rime = first
    # Boundaries are rough, and any voice left outside would keep the old tone.
    while first > change.earliest and voiced[first - 1]:
        # Faint voice well inside a voiceless initial is the room's echo of the syllable before.
        faint = loudness[first - 1] < ECHO_SHARE * peak
        if change.voiceless_initial and faint and rime - first >= SLACK_FRAMES:
            break
        first -= 1
    if change.voiceless_initial:
        rime = first
    while stop < change.latest and voiced[stop]:
        stop += 1
    return first, min(rime, first + int(INITIAL_SHARE * (stop - first))), stop


def _last_pitch(pitch_st: Array, frame: int) -> float | None:
    return float(pitch_st[frame - 1]) if frame and not np.isnan(pitch_st[frame - 1]) else None


def _within(scale: Scale, pitch_st: float) -> float:
    """A neighbour's pitch, kept from dragging the contour after an octave error."""
    return min(max(pitch_st, scale.pitch_st(0.5)), scale.pitch_st(6))


def _glide(planned_st: Array, heard_st: Array, scale: Scale, stop: int, rejoin: int) -> None:
    """Lead the contour into the next syllable's, if the voice carries on into it."""
    rejoin = max(stop, min(rejoin, stop + GLIDE_FRAMES, len(heard_st) - 1))
    if rejoin >= len(heard_st) or np.isnan(heard_st[stop : rejoin + 1]).any():
        return
    first = max(rejoin - GLIDE_FRAMES, 0)
    from_st = _last_pitch(planned_st, first)
    if from_st is not None:
        steps = np.linspace(from_st, _within(scale, heard_st[rejoin]), rejoin - first + 2)
        planned_st[first:rejoin] = steps[1:-1]
