"""A prompt, said by the synthetic voice."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from sisheng.arrays import Array
from sisheng.audio.clock import FRAME_S, FRAME_SAMPLES, RATE_HZ
from sisheng.errors import PromptError
from sisheng.events import PromptSyllable, Voice
from sisheng.feedback.contours import check_speed, hz_frames, to_hz, tone_contour_st
from sisheng.feedback.melody import Melody
from sisheng.feedback.shapes import NEUTRAL, USUAL_STEP_ST, Scale, scale_of, shape_of
from sisheng.feedback.synthesis.cues import cues_of
from sisheng.feedback.synthesis.network import VoiceModel, shipped_voice
from sisheng.feedback.synthesis.phrases import MARGIN_S, phrases_of, sounds_of, timed
from sisheng.feedback.synthesis.vocoder import vocode

PEAK = 0.7
_FORMANTS_PER_ST = 0.2  # a higher voice comes from a shorter throat
_DECLINATION_ST = 0.2  # a syllable, over the first ten
_CURL = 0.2, 0.6  # over this part of its final, erhua turns into "er"


@dataclass(frozen=True, eq=False)
class Speech(Melody):
    """A melody with its words."""


def speak(prompt: list[PromptSyllable], voice: Voice | None, speed: float = 1.0) -> Speech:
    """Say `prompt` in the range of `voice`, or else in that of the model's first speaker."""
    check_speed(speed)
    if not prompt:
        raise PromptError("There is nothing to say.")
    model = shipped_voice()
    own = Scale(model.habits.middles_st[0], USUAL_STEP_ST)
    scale = scale_of(voice).playable() if voice else own
    waves, contours, spans, frames = [], [], [], 0
    for phrase, pause_s in phrases_of(prompt):
        times = timed(phrase, model.habits.initials_s, speed)
        wave, pitch_st = _phrase(model, phrase, times, scale)
        spans += [(round(a, 2), round(b, 2)) for a, _, b in (times + frames * FRAME_S).tolist()]
        pause = round(pause_s / speed / FRAME_S)
        waves += [wave, np.zeros(pause * FRAME_SAMPLES, np.float32)]
        contours += [pitch_st, np.full(pause, np.nan)]
        frames += len(pitch_st) + pause
    samples = np.concatenate(waves[:-1])
    samples *= PEAK / np.abs(samples).max()
    return Speech(samples, RATE_HZ, spans, FRAME_S, hz_frames(np.concatenate(contours[:-1])))


def _contour_st(phrase: list[PromptSyllable], spans: Array, scale: Scale, times: Array) -> Array:
    """Each syllable approaches its targets from where the last one left the voice."""
    pitch_st = np.empty(len(times))
    edges = [0, *(spans[1:, 0] / FRAME_S).round().astype(int), len(times)]
    for n, (one, (_, rime, end)) in enumerate(zip(phrase, spans, strict=True)):
        shape = shape_of(one.spoken, phrase[n - 1].spoken if n else None, n + 1 == len(phrase))
        sunk_st = _DECLINATION_ST * (min(n, 10) - min(len(phrase) - 1, 10) / 2)
        its_scale = scale._replace(middle_st=scale.middle_st - sunk_st)
        first = max(edges[n] - 1, 0)
        pitch_st[first : edges[n + 1]] = tone_contour_st(
            times[first : edges[n + 1]],
            shape,
            its_scale,
            (rime, end),
            pitch_st[first] if n else None,
        )
    return pitch_st


def _phrase(
    model: VoiceModel, phrase: list[PromptSyllable], spans: Array, scale: Scale
) -> tuple[Array, Array]:
    """Its samples, and its pitch with NaN where there is none."""
    times = np.arange(2 * round((spans[-1, 2] + MARGIN_S) / FRAME_S / 2)) * FRAME_S
    pitch_st = _contour_st(phrase, spans, scale, times)

    def articulate(sounds: list[tuple[int, ...]]) -> tuple[Array, Array]:
        light = [one.spoken == NEUTRAL for one in phrase]
        return model.articulate(cues_of(sounds, light, spans, pitch_st - scale.middle_st, 0))

    sounds = [sounds_of(one.pinyin) for one in phrase]
    envelopes, voicing = articulate(sounds)
    if erhua := [n for n, one in enumerate(phrase) if one.pinyin[-1] == "r" and one.pinyin != "er"]:
        # The corpus has no erhua, so the phrase is said again with "er", and the two are blended.
        curl = np.zeros(len(times))
        for n in erhua:
            sounds[n], (_, rime, end) = (sounds[n][0], sounds_of("er")[1]), spans[n]
            corners = [*(rime + share * (end - rime) for share in _CURL), end + 0.02, end + 0.08]
            curl = np.maximum(curl, np.interp(times, corners, [0, 1, 1, 0]))
        envelopes += curl[:, None] * (articulate(sounds)[0] - envelopes)
    start, end = spans[0, 0], spans[-1, 2]
    envelopes += np.interp(times, [0, start - 0.03, end, times[-1]], [-7, 0, 0, -7])[:, None]
    voicing = expit(2 * voicing)
    formants = 2 ** (_FORMANTS_PER_ST * (scale.middle_st - model.habits.middles_st[0]) / 12)
    voiced = (voicing > 0.5) & (times >= start) & (times < end)
    return vocode(envelopes, voicing, to_hz(pitch_st), formants), np.where(voiced, pitch_st, np.nan)
