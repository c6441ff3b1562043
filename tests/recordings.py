"""Real speech for tests, put together from the syllables of Debian's gcin-voice package."""

from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
from pypinyin.contrib.tone_convert import to_tone
from pypinyin.style.bopomofo import converter

GCIN = Path("/usr/share/gcin-voice/ogg")
# gcin leaves tone 1 unmarked and writes the neutral tone as 1.
SUFFIX = {"1": "", "2": "2", "3": "3", "4": "4", "5": "1"}


def syllable(pinyin, rate=16000, speaker=3):
    """One recorded syllable such as "ma3". Speaker 3 is a man, speaker 5 a woman."""
    if not GCIN.is_dir():
        pytest.skip("needs Debian's gcin-voice package")
    zhuyin = converter.to_bopomofo(to_tone(pinyin[:-1] + "1"))
    samples, source_rate = soundfile.read(
        GCIN / (zhuyin + SUFFIX[pinyin[-1]]) / f"{speaker}.ogg", dtype="float32", always_2d=True
    )
    return soxr.resample(samples.mean(axis=1), source_rate, rate)


def say(pinyin, rate=16000, speaker=3, gap=0.12, lead=0.4, tail=0.8):
    """Mono float32 speech of syllables such as "ni2 hao3", over a faint room noise."""
    parts = [np.zeros(round(lead * rate), np.float32)]
    for name in pinyin.split():
        parts += [syllable(name, rate, speaker), np.zeros(round(gap * rate), np.float32)]
    speech = np.concatenate([*parts, np.zeros(round(tail * rate), np.float32)])
    speech *= 0.5 / np.abs(speech).max()
    return speech + np.random.default_rng(0).normal(0, 2e-4, len(speech)).astype(np.float32)
