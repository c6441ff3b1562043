"""A final's length, changed where a pause follows, so that every other syllable stays in place."""

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S
from sisheng.audio.resample import resample
from sisheng.feedback.resynthesis.changes import GAP_FRAMES, Change
from sisheng.feedback.resynthesis.loudness import CREAK_SHARE, vowel_loudness
from sisheng.feedback.resynthesis.stretching import stretched

# The longest final that sounds neutral, and the shortest that carries a full tone clearly.
NEUTRAL_FRAMES, FULL_FRAMES = 12, 28
LEAST_FACTOR, MOST_FACTOR = 1 / 3, 2.0
# A neutral final's gain along its length.
NEUTRAL_FADE = ((0.0, 0.2, 0.85, 1.0), (1.0, 0.5, 0.35, 0.0))


def frames_of(audio: Array, rate_hz: int, first: int, stop: int) -> Array:
    """A view of the samples from one frame up to another."""
    return audio[round(first * FRAME_S * rate_hz) : round(stop * FRAME_S * rate_hz)]


def retime(audio: Array, rate_hz: int, change: Change, neutral: bool) -> Change:
    """Make a neutral final short and soft, or a clipped full one longer, in place."""
    start = change.rime_start
    if change.pause_frames < GAP_FRAMES:
        return change
    level = vowel_loudness(resample(frames_of(audio, rate_hz, start, change.latest), rate_hz))
    loud = level >= CREAK_SHARE * level[: change.end - start].max()
    sounding = int(np.flatnonzero(loud[: change.end - start])[-1]) + 1
    while sounding < len(loud) and loud[sounding]:
        sounding += 1
    room = change.end + change.pause_frames - GAP_FRAMES - start
    if neutral:
        factor = max(NEUTRAL_FRAMES / sounding, LEAST_FACTOR)
    else:
        factor = min(FULL_FRAMES / sounding, MOST_FACTOR, room / max(sounding, change.end - start))
    if factor > 0.9 if neutral else factor < 1.1:
        return change

    tail = min(change.latest, start + room) - start
    new = stretched(frames_of(audio, rate_hz, start, start + tail), rate_hz, factor)
    if neutral:
        new *= np.interp(np.linspace(0, 1, len(new)), *NEUTRAL_FADE)
        new = np.pad(new, (0, max(round(tail * FRAME_S * rate_hz) - len(new), 0)))
    old = frames_of(audio, rate_hz, start, start + room)[: len(new)]
    from_edge = np.minimum(np.arange(len(old)), np.arange(len(old))[::-1])
    old += (new[: len(old)] - old) * np.minimum(from_edge / (FRAME_S * rate_hz), 1)
    end = start + max(round((change.end - start) * factor), 1)
    return change._replace(
        end=end, latest=max(end, min(start + round(tail * factor), start + room))
    )
