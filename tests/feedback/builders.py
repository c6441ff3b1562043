"""Prompts and results with known contents, and Praat's view of a sound."""

import numpy as np
import parselmouth

from sisheng.events import PromptSyllable, Result, Syllable, Voice
from tests.recordings import say, syllable

MAN, WOMAN = 3, 5


def prompt_of(pinyin):
    return [
        PromptSyllable(text=name, pinyin=name[:-1], citation=tone, accepted=[tone], spoken=tone)
        for name in pinyin.split()
        for tone in [int(name[-1])]
    ]


def praat_hz(samples, rate, step, frames):
    """Praat's pitch at multiples of `step`; NaN where unvoiced."""
    pitch = parselmouth.Sound(samples, rate).to_pitch(0.005, 60, 600)
    return np.array([pitch.get_value_at_time(frame * step) for frame in range(frames)])


def errors_st(audio):
    """Praat's pitch less the intended pitch in each frame that has one; NaN where unvoiced."""
    intended = np.array(audio.hz, float)
    heard = praat_hz(audio.samples, audio.sample_rate, audio.step, len(intended))
    return 12 * np.log2(heard / intended)[~np.isnan(intended)]


def contour_st(audio, index):
    """The intended pitch within one syllable."""
    first, stop = (round(time / audio.step) for time in audio.spans[index])
    return 12 * np.log2([hz for hz in audio.hz[first:stop] if hz])


def attempt(said, meant, rate=16000, speaker=MAN, gap=0.12):
    """The arguments of `correct` for a recording of `said`, judged perfectly against `meant`."""
    samples, prompt = say(said, rate, speaker, gap), prompt_of(meant)
    syllables, start = [], 0.4
    for index, (name, expected) in enumerate(zip(said.split(), prompt, strict=True)):
        end, tone = start + len(syllable(name, rate, speaker)) / rate, int(name[-1])
        syllables.append(
            Syllable(
                index=index,
                start=start,
                rime_start=start + 0.06,
                end=end,
                tone=tone,
                probabilities=np.eye(5)[tone - 1].tolist(),
                target=None,
                final=True,
                verdict="correct" if tone == expected.spoken else "wrong",
            )
        )
        start = end + gap
    hz = praat_hz(samples, rate, 0.01, round(start * 100))
    pitch_st = 12 * np.log2(hz[hz > 0])
    voice = Voice(pitch_st.mean(), pitch_st.std(), len(pitch_st) / 100)
    return samples, rate, Result(syllables=syllables, voice=voice), prompt
