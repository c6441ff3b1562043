"""One recording's labels: tones from its text, and syllable times from the engine's aligner."""

from statistics import median

import soundfile

from sisheng.audio.clock import RATE_HZ
from sisheng.engine import Engine
from sisheng.errors import AudioError, PromptError
from sisheng.events import Pitch, PromptSyllable, Result
from sisheng.mandarin import parse_prompt
from sisheng.mandarin.spelling import without_erhua
from tools.corpora.listing import Recording
from tools.manifest import Clip, read_samples

# Some doubt about single syllables is normal; more means that other words were read.
_MOST_OTHER_SYLLABLES = 1 / 3
_LONGEST_WORD = 3


def label(engine: Engine, recording: Recording) -> Clip | str:
    """The manifest row, or why the recording is dropped.

    The tones that the engine hears play no part: a model trained on the clips that it already
    gets right would learn nothing.
    """
    try:
        prompt = parse_prompt(recording.transcription or recording.text, recording.region)
        if any(one.foreign_before or one.foreign_after for one in prompt):
            return "text that is not Mandarin"
        session = engine.session(RATE_HZ, prompt)
        samples = read_samples(recording.audio)
        events = session.feed(samples) + session.finish()
    except PromptError:
        return "text that is not Mandarin"
    except soundfile.SoundFileError, AudioError:
        return "unreadable audio"
    result = events[-1]
    assert isinstance(result, Result)
    heard = result.syllables
    others = sum(one.reason == "other_syllable" for one in heard)
    if result.asides or others > _MOST_OTHER_SYLLABLES * len(heard):
        return "other words than the text"
    times_ms = []
    for one in heard:
        if one.start is None or one.end is None:
            return "a syllable was not found"
        times_ms.append(
            [round(1000 * s) for s in (one.start, one.rime_start or one.start, one.end)]
        )
    start_ms, final_ms, end_ms = map(list, zip(*times_ms, strict=True))
    tones = [_tone(syllable, bool(recording.transcription)) for syllable in prompt]
    voiced_hz = [hz for event in events if isinstance(event, Pitch) for hz in event.hz if hz]
    return Clip(
        id=recording.id,
        audio=recording.audio,
        speaker=recording.speaker,
        source=recording.source,
        sex=recording.sex,
        text=recording.text,
        kind=_kind(len(prompt)),
        pinyin=[
            f"{without_erhua(syllable.pinyin)}{tone}"
            for syllable, tone in zip(prompt, tones, strict=True)
        ],
        sure=[int(s.accepted == [tone]) for s, tone in zip(prompt, tones, strict=True)],
        start_ms=start_ms,
        final_ms=final_ms,
        end_ms=end_ms,
        f0=round(median(voiced_hz or [0])),
        seconds=round(len(samples) / RATE_HZ, 2),
    )


def _tone(syllable: PromptSyllable, is_transcribed: bool) -> int:
    """A transcriber's tone stands. Where sandhi would change it, as in "yi1 bai3", it is not
    `sure`: the transcriber may have heard it so, or have written the dictionary's."""
    return syllable.citation if is_transcribed else syllable.spoken


def _kind(syllables: int) -> str:
    return "syllable" if syllables == 1 else "word" if syllables <= _LONGEST_WORD else "sentence"
