"""New tones for old words, so that the models cannot tell a tone from the word that bears it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S, RATE_HZ
from tools.training.learners import NO_TONE, stray_lines
from tools.training.prepare import Speech
from tools.training.reshape import contour_st


@dataclass
class Plan:
    """What to resynthesise: pitch and roughness by frame, lengths and tone by syllable."""

    pitch_st: Array
    rough: Array
    lengths: Array
    tones: Array
    taught: Array


def unchanged(speech: Speech) -> Plan:
    pitch_st = contour_st(speech)
    return Plan(
        pitch_st,
        np.zeros(len(pitch_st)),
        np.diff(speech.spans),
        speech.tones.copy(),
        speech.taught.copy(),
    )


def carries_pitch(speech: Speech) -> Array:
    """Which finals have pulses enough to take a new contour."""
    frames = np.rint(speech.spans[:, 1:] / FRAME_S).astype(int)
    voiced = np.concatenate([[0], np.cumsum(speech.f0_hz > 0)])
    counts = np.diff(voiced[np.minimum(frames, len(voiced) - 1)])[:, 0]
    return (counts >= 0.5 * np.diff(frames)[:, 0]) & (counts >= 4)


def voiced_spans(speech: Speech) -> Array:
    """Spans that end with the voice: before a pause the labelled end comes late."""
    spans = speech.spans.copy()
    for span in spans:
        first, last = np.rint(span[1:] / FRAME_S).astype(int)
        voiced = np.flatnonzero(speech.f0_hz[first:last] > 0)
        if len(voiced) > 3:
            span[2] = min(span[2], (first + voiced[-1] + 1) * FRAME_S)
    return spans


def transplanted(speech: Speech, donor: Speech, rng: Generator) -> Plan:
    """The melody, rhythm and tones of as many syllables of another speaker's recording."""
    count = len(speech.spans)
    first = int(
        rng.choice([0, len(donor.spans) - count, int(rng.integers(len(donor.spans) - count + 1))])
    )
    taken = slice(first, first + count)
    plan = unchanged(speech)
    times = np.interp(
        np.arange(len(plan.pitch_st)) * FRAME_S,
        voiced_spans(speech).ravel(),
        voiced_spans(donor)[taken].ravel(),
    )
    melody = np.interp(times / FRAME_S, np.arange(len(donor.f0_hz)), contour_st(donor))
    plan.pitch_st = melody - donor.median_st + speech.median_st
    ratios = np.diff(donor.spans[taken]).sum(axis=1) / np.maximum(plan.lengths.sum(axis=1), 0.02)
    plan.lengths *= np.clip(ratios, 0.6, 1.7)[:, None]
    plan.tones = donor.tones[taken] * (carries_pitch(speech) & carries_pitch(donor)[taken])
    return plan


def _taught_shape(tone: int, alone: bool, rng: Generator) -> tuple[list[float], list[float]]:
    """Times (0 to 1) and semitones from the voice's middle, as learners and teachers say a tone."""
    u = rng.uniform
    if tone == NO_TONE:
        lines = stray_lines(alone, rng)
        return [0, *(line[0] for line in lines)], [lines[0][1], *(line[2] for line in lines)]
    if tone == 1:
        high = u(2, 6)
        return [0, 0.3, 1], [high + u(-1, 0.4), high, high + u(-0.6, 0.6)]
    if tone == 2:
        start = u(-4, 0)
        return [0, u(0.15, 0.55), 1], [start, start + u(-0.8, 1.3), u(max(start + 4, 2), 7.5)]
    if tone == 4:
        top = u(3, 8)
        return [0, u(0.15, 0.5), 1], [top, top - u(-0.5, 4), min(top - 6, u(-9, 0))]
    low = u(-8.5, -4)
    shape = rng.random()
    if shape < (0.6 if alone else 0.3):  # the full dip
        return [0, u(0.3, 0.45), u(0.5, 0.65), 1], [low + u(2, 4.5), low, low, low + u(2, 7)]
    if shape < (0.62 if alone else 0.55):  # low and level
        return [0, 0.4, 1], [low + u(0, 1.2), low, low + u(-0.5, 0.5)]
    return [0, u(0.35, 0.8), 1], [min(low + u(2, 5), -1), low, low + u(-1, 0.5)]


def taught(
    speech: Speech, share: float, middle_st: float, rng: Generator, stray_share: float = 0.0
) -> Plan:
    """About `share` of the syllables, and at least one, said in a random tone's taught shape.

    About `stray_share` of those get a contour that is NO_TONE instead.
    """
    plan = unchanged(speech)
    # The voice's own small wobbles stay, so that smoothness does not give a made shape away.
    wobble_st = np.clip(plan.pitch_st - gaussian_filter1d(plan.pitch_st, 2.5), -0.7, 0.7)
    wobble_st *= rng.choice([0, 0.5, 1])
    able = np.flatnonzero(carries_pitch(speech))
    if not len(able):
        return plan
    # Long finals leave the most room for a wrong tone, and the most evidence of the word.
    room = plan.lengths[able, 1] ** 3 + 1e-9
    chosen = set(able[rng.random(len(able)) < share]) | {rng.choice(able, p=room / room.sum())}
    spans, scale = voiced_spans(speech), rng.uniform(0.65, 1.15)
    for n in sorted(chosen):
        is_stray = plan.lengths[n, 1] > 0.13 and rng.random() < stray_share
        plan.tones[n], plan.taught[n] = NO_TONE if is_stray else rng.integers(1, 5), True
        places, heights = _taught_shape(plan.tones[n], len(spans) == 1, rng)
        start, rime, end = np.rint(spans[n] / FRAME_S).astype(int)
        # The voice may fade before the gesture is over.
        end += int(min(speech.spans[n, 2] / FRAME_S - end, 0.45 * (end - rime)) * rng.random())
        start = rng.choice([start, rime])
        frames = np.arange(start, min(round(speech.spans[n, 2] / FRAME_S) + 1, len(plan.pitch_st)))
        place = (frames - rime) / max(end - rime, 1)
        shape = np.interp(place, places, heights) * (1 if is_stray else scale) + middle_st
        shape += np.interp(place, np.linspace(0, 1, 5), rng.normal(0, 0.2, 5)) + wobble_st[frames]
        if 0 < n == len(spans) - 1 < 4 and plan.tones[n] not in (3, NO_TONE):
            shape -= rng.uniform(0, 4)  # a word's last syllable sits lower
        if plan.tones[n] != 2 and n == len(spans) - 1 and end - rime > 14 and rng.random() < 0.3:
            # The pitch often flicks up as the voice is cut off, which is no part of the tone.
            last = spans[n, 2] / FRAME_S
            flick = np.clip(1 - (last - frames) / ((last - rime) * rng.uniform(0.08, 0.2)), 0, 1.2)
            shape += rng.uniform(2, 9) * flick
        # The voice glides in from the syllable before, or jumps, as after a voiceless initial.
        glide = np.exp(-(frames - start) / rng.uniform(0.3, 3))
        plan.pitch_st[frames] = shape + glide * (plan.pitch_st[max(start - 1, 0)] - shape[0]) * (
            n > 0
        )
        plan.lengths[n, 1] = max(plan.lengths[n, 1], 0.19 if is_stray else 0.11)
        plan.lengths[n, 1] *= max(rng.uniform(0.75, 1.25), 1)
    return plan


def add_creak(plan: Plan, speech: Speech, rng: Generator) -> None:
    """Roughen the lowest part of some third tones and of the ends of fourth tones."""
    for tone, (_, rime, end) in zip(plan.tones, speech.spans / FRAME_S, strict=True):
        if tone in (3, 4) and rng.random() < 0.6:
            frames = np.arange(int(rime), min(int(end), len(plan.rough)))
            if len(frames) > 5:
                pitch_st = plan.pitch_st[frames]
                low = pitch_st < min(pitch_st.min() + rng.uniform(0.5, 2), speech.median_st - 2)
                plan.rough[frames[low]] = rng.uniform(0.3, 1)
                plan.pitch_st[frames[low]] -= rng.choice([0, 0, rng.uniform(0, 7)])


def with_dynamics(speech: Speech, rng: Generator) -> Speech:
    """Other loudness for each syllable, and a glottal break in some long third tones.

    The break can be near silence, yet both sides of it are one syllable.
    """
    times = np.arange(len(speech.f0_hz)) * FRAME_S
    middles = speech.spans[:, 1:].mean(axis=1)
    gain_db = np.interp(times, middles, rng.normal(0, rng.uniform(0, 4), len(middles)))
    for tone, (_, rime, end) in zip(speech.tones, speech.spans, strict=True):
        if tone == 3 and end - rime > 0.3 and rng.random() < 0.4:
            away = np.abs((times - rime) / (end - rime) - rng.uniform(0.3, 0.52))
            gain_db -= rng.uniform(8, 34) * np.clip(
                2.5 - 2.5 * away / rng.uniform(0.12, 0.28), 0, 1
            )
    gain = np.interp(np.arange(len(speech.samples)), times * RATE_HZ, 10 ** (gain_db / 20))
    return replace(speech, samples=speech.samples * gain.astype(np.float32))
