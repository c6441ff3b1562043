"""Whole melodies made by the qTA model, as ordinary speakers and as learners say them."""

import numpy as np
from numpy.random import Generator

from sisheng.audio.clock import FRAME_S
from sisheng.feedback.shapes import NEUTRAL
from sisheng.qta.model import contour_st
from tools.training.learners import NO_TONE, Line, stray_lines
from tools.training.prepare import Speech
from tools.training.retone import Plan, carries_pitch, unchanged, voiced_spans


def _targets(tone: int, before: int, last: bool, rng: Generator) -> list[Line]:
    u = rng.uniform
    if tone == 1:
        high = u(2.5, 5.5)
        return [(1, high, high + u(-0.7, 0.5))]
    if tone == 2:
        low = u(-4.5, -1)
        return [(u(0.15, 0.5), low, low + u(0, 1)), (1, low + u(0.5, 2), u(4, 8.5))]
    if tone == 4:
        top = u(4.5, 8)
        return [(u(0.15, 0.4), top, top), (1, top - u(0, 2), u(-11, -4) if last else u(-6, -1.5))]
    if tone == NEUTRAL:
        height = {1: u(-4, -1), 2: u(-3, 0), 3: u(-1, 2.5), 4: u(-7, -4)}.get(before, u(-4, -2))
        return [(1, height + (u(-2, 0) if before == 3 else u(1, 3)), height)]
    low = u(-8.5, -4.5)
    if last and rng.random() < 0.5:
        return [(u(0.5, 0.65), low + u(0, 2), low), (1, low, low + u(3, 10))]
    return [(1, low + u(0, 3), low)]


def _random_tones(count: int, rng: Generator) -> list[int]:
    tones = [int(rng.integers(1, 5))]
    while len(tones) < count:
        light = tones[-1] != NEUTRAL and rng.random() < 0.13
        tones.append(NEUTRAL if light else int(rng.integers(1, 5)))
        if tones[-2:] == [3, 3]:
            tones[-2] = 2
    return tones


def modelled(speech: Speech, middle_st: float, stray_share: float, rng: Generator) -> Plan:
    """Random tones on every syllable, with the carry-over from one to the next that qTA gives.

    About `stray_share` of the syllables get a contour that is NO_TONE.
    """
    plan, spans = unchanged(speech), voiced_spans(speech)
    count = len(spans)
    tones = _random_tones(count, rng)
    scale, pace = rng.uniform(0.5, 1.15), rng.uniform(0.12, 0.34 if count < 5 else 0.25)
    fall_st = rng.uniform(0, 3)
    edges, targets = [spans[0, 0] - 0.1], []
    for n, (_, rime, end) in enumerate(spans):
        last = n + 1 == count or spans[n + 1, 0] - end > 0.15
        final_s = pace * rng.uniform(0.8, 1.25) * (rng.uniform(1, 1.5) if last else 1)
        if rng.random() < stray_share:
            tones[n], final_s = NO_TONE, max(final_s, rng.uniform(0.2, 0.35))
            lines, size = stray_lines(count == 1, rng), 1.0
        else:
            lines, size = _targets(tones[n], tones[n - 1] if n else 0, last, rng), scale
        if tones[n] == NEUTRAL:
            final_s = min(final_s * rng.uniform(0.4, 0.65), 0.18)
        old_s = max(end - rime, 0.03)
        stretch = np.clip(final_s / old_s, 0.5, 2.8)
        plan.lengths[n] *= stretch ** np.array([0.4, 1])
        # The contour is laid on the old timing, so its time constant shrinks as much as that grows.
        tau_s = min(rng.uniform(0.008, 0.022), old_s * stretch / 10) / stretch
        level_st = middle_st + fall_st * (0.5 - (n + 0.5) / count)
        from_s = rime
        for place, first_st, last_st in lines:
            # Pitch lags its target, so a speaker aims a little ahead.
            to_s = max(rime + place * old_s - 2 * tau_s, edges[-1] + 0.005)
            slope = size * (last_st - first_st) / max(to_s - from_s, 0.03)
            if from_s == rime and rime - edges[-1] > 0.01:
                targets.append((0.0, level_st + size * first_st, tau_s))
                edges.append(min(rime, to_s - 0.002))
            targets.append((slope, level_st + size * last_st - slope * (to_s - edges[-1]), tau_s))
            edges.append(from_s := to_s)
    edges[-1] += 4 * tau_s
    times = np.arange(len(plan.pitch_st)) * FRAME_S
    plan.pitch_st = contour_st(times, np.array(edges), np.array(targets), float(targets[0][1]))
    plan.pitch_st += np.interp(times, times[::6], rng.normal(0, 0.15, len(times[::6])))
    plan.tones = np.array(tones) * carries_pitch(speech)
    plan.taught = np.ones(count, bool)
    return plan
