"""A prompt's tones, hummed in the learner's range, to hear before speaking."""

from dataclasses import dataclass

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S, FRAME_SAMPLES, RATE_HZ
from sisheng.events import PromptSyllable, Voice
from sisheng.feedback.contours import check_speed, hz_frames, to_hz, tone_contour_st
from sisheng.feedback.shapes import NEUTRAL, Scale, Shape, ends_phrase, scale_of, shape_of

SYLLABLE_S, FINAL_SYLLABLE_S, NEUTRAL_SYLLABLE_S = 0.32, 0.46, 0.16
GAP_S, PAUSE_S, MARGIN_S = 0.04, 0.3, 0.1
FADE_S = 0.025
PEAK, NEUTRAL_PEAK = 0.4, 0.25
# A phone's loudspeaker plays nothing near a low voice's fundamental; the harmonics carry the pitch.
HARMONICS = 10


@dataclass(frozen=True, eq=False)
class Melody:
    """Mono float32 audio, each syllable's (start, end) in seconds, and the pitch every `step`."""

    samples: Array
    sample_rate: int
    spans: list[tuple[float, float]]
    step: float
    hz: list[float | None]


def melody(prompt: list[PromptSyllable], voice: Voice | None, speed: float = 1.0) -> Melody:
    """Hum the spoken tones of `prompt`. A `speed` below 1 is slower, at the same pitch."""
    check_speed(speed)
    scale = scale_of(voice).playable()
    hums: dict[tuple[Shape, int], tuple[Array, Array]] = {}
    placed = []
    frame = end = round(MARGIN_S / FRAME_S)
    previous = None
    for index, syllable in enumerate(prompt):
        tone, final = syllable.spoken, ends_phrase(prompt, index)
        full_s = FINAL_SYLLABLE_S if final else SYLLABLE_S
        frames = round((NEUTRAL_SYLLABLE_S if tone == NEUTRAL else full_s) / speed / FRAME_S)
        note = (shape_of(tone, previous, final), frames)
        if note not in hums:
            hums[note] = _hum(*note, scale, NEUTRAL_PEAK if tone == NEUTRAL else PEAK)
        end = frame + frames
        placed.append((frame, end, *hums[note]))
        frame = end + round((PAUSE_S if final else GAP_S) / speed / FRAME_S)
        previous = None if final else tone

    pitch_st = np.full(end + round(MARGIN_S / FRAME_S), np.nan)
    samples = np.zeros(len(pitch_st) * FRAME_SAMPLES, np.float32)
    for first, stop, hum, hum_st in placed:
        samples[first * FRAME_SAMPLES : stop * FRAME_SAMPLES] = hum
        pitch_st[first:stop] = hum_st
    spans = [(round(first * FRAME_S, 3), round(stop * FRAME_S, 3)) for first, stop, _, _ in placed]
    return Melody(samples, RATE_HZ, spans, FRAME_S, hz_frames(pitch_st))


def _hum(shape: Shape, frames: int, scale: Scale, peak: float) -> tuple[Array, Array]:
    """One syllable's samples, and its pitch in each frame."""
    times, length_s = np.arange(frames * FRAME_SAMPLES) / RATE_HZ, frames * FRAME_S
    pitch_st = tone_contour_st(times, shape, scale, (0.0, length_s))
    phase = 2 * np.pi * np.cumsum(to_hz(pitch_st)) / RATE_HZ
    harmonics = np.arange(1, HARMONICS + 1)
    wave = harmonics**-1.5 @ np.sin(np.outer(harmonics, phase))
    fade = np.sin(np.pi / 2 * np.minimum(np.minimum(times, length_s - times) / FADE_S, 1)) ** 2
    return wave * fade * (peak / np.abs(wave).max()), pitch_st[::FRAME_SAMPLES]
