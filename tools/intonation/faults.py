"""Native sentences resynthesised, by Praat's overlap-add, with one fault of phrasing each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import parselmouth
from parselmouth.praat import call, run

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.events import PromptSyllable
from sisheng.feedback.resynthesis.revoice import revoiced
from sisheng.intonation.model import impulse_response
from sisheng.intonation.tonal import Spoken
from sisheng.praat import ADD_POINTS

_STEP_S = 0.01
_FADE_SAMPLES = 160
_ENOUGH_VOICED = 0.6
# A new voice is at least this loud, relative to the whole recording.
_LEAST_LEVEL = 0.5
_PER_SEMITONE = np.log(2) / 12


class Sentence(NamedTuple):
    """A recording's syllables, and its pitch points as log f0 relative to their median."""

    prompt: list[PromptSyllable]
    syllables: list[Spoken]
    times: Array
    log_f0: Array
    median_hz: float

    def boundaries(self, inside_words: bool) -> list[float]:
        """When each syllable starts that continues a word, or each that begins a new one."""
        rows = zip(self.prompt, self.prompt[1:], self.syllables[1:], strict=False)
        return [said.start for a, b, said in rows if (a.word == b.word) == inside_words]


class Change(NamedTuple):
    """New pitch points, pauses to insert as (time, length) in seconds, and the times of new
    glottal pulses for a stretch that has none for overlap-add to move."""

    log_f0: Array
    pauses: list[tuple[float, float]]
    pulses_s: Array | None = None


Fault = Callable[[Sentence, np.random.Generator], Change | None]


def _restart(sentence: Sentence, rng: np.random.Generator) -> Change | None:
    """Inside one word: a 0.2 to 0.4 s break, then a new phrase command worth 4 to 7 semitones."""
    inside = sentence.boundaries(inside_words=True)
    if not inside:
        return None
    at = rng.choice(inside)
    since = sentence.times - at
    reset = rng.uniform(0.2, 0.35) * impulse_response(since + 0.2) * (since >= 0)
    return Change(sentence.log_f0 + reset, [(at, rng.uniform(0.2, 0.4))])


def _restart_unbroken(sentence: Sentence, rng: np.random.Generator) -> Change | None:
    """The same jump in pitch, with no break."""
    change = _restart(sentence, rng)
    return change and Change(change.log_f0, [])


def _word_by_word(sentence: Sentence, rng: np.random.Generator) -> Change:
    """A pause of 0.15 to 0.4 s after every word."""
    between = sentence.boundaries(inside_words=False)
    return Change(sentence.log_f0, [(at, rng.uniform(0.15, 0.4)) for at in between])


def _question(sentence: Sentence, rng: np.random.Generator) -> Change:
    """The last rime glides from the sentence's median to 6 to 10 semitones above it."""
    last = sentence.syllables[-1]
    inside = sentence.times >= last.rime_start
    top = rng.uniform(6, 10) * _PER_SEMITONE
    log_f0 = sentence.log_f0.copy()
    log_f0[inside] = np.linspace(0, top, inside.sum())
    if inside.sum() * _STEP_S >= _ENOUGH_VOICED * (last.end - last.rime_start):
        return Change(log_f0, [])
    # Many statements end in creak or whisper, which a speaker who rises would voice.
    times = np.arange(last.rime_start, last.end, 1 / RATE_HZ)
    cycles = np.cumsum(sentence.median_hz * np.exp(np.linspace(0, top, len(times)))) / RATE_HZ
    return Change(log_f0, [], np.interp(np.arange(cycles[-1]), cycles, times))


def _question_unvoiced(sentence: Sentence, rng: np.random.Generator) -> Change:
    """The same, but a creaky or whispered ending is left so, and then holds no rise."""
    return _question(sentence, rng)._replace(pulses_s=None)


def _narrow(sentence: Sentence, rng: np.random.Generator) -> Change:
    """Every departure from the median shrinks to 20 to 40% of itself."""
    return Change(sentence.log_f0 * rng.uniform(0.2, 0.4), [])


FAULTS: dict[str, Fault] = {
    "restart inside a word": _restart,
    "word by word": _word_by_word,
    "question-like rise": _question,
    "narrow range": _narrow,
    "restart with no break": _restart_unbroken,
    "rise by overlap-add alone": _question_unvoiced,
}


def with_faults(
    samples: Array, prompt: list[PromptSyllable], syllables: list[Spoken], rng: np.random.Generator
) -> dict[str, Array]:
    """The recording with each fault that it can have, by name."""
    manipulation = call(parselmouth.Sound(samples, RATE_HZ), "To Manipulation", _STEP_S, 60, 600)
    tier = call(manipulation, "Extract pitch tier")
    times, f0_hz = call(call(tier, "Down to TableOfReal", "Hertz"), "To Matrix").values.T
    spoken = (times >= syllables[0].start) & (times <= syllables[-1].end)
    median_hz = np.median(f0_hz[spoken])
    log_f0 = np.log(f0_hz[spoken] / median_hz)
    sentence = Sentence(prompt, syllables, times[spoken], log_f0, median_hz)
    versions = {}
    for name, fault in FAULTS.items():
        if change := fault(sentence, rng):
            tier = call("Create PitchTier", "fault", 0, len(samples) / RATE_HZ)
            points = np.stack([sentence.times, median_hz * np.exp(change.log_f0)])
            run([tier, parselmouth.Sound(points)], ADD_POINTS)
            call([manipulation, tier], "Replace pitch tier")
            changed = call(manipulation, "Get resynthesis (overlap-add)").values[0]
            if change.pulses_s is not None:
                changed = _with_voice(changed, change.pulses_s)
            versions[name] = _paused(changed, change.pauses, rng).astype(np.float32)
    return versions


def _with_voice(samples: Array, pulses_s: Array) -> Array:
    span = slice(round(pulses_s[0] * RATE_HZ), round(pulses_s[-1] * RATE_HZ))
    voice, old = revoiced(samples, pulses_s)[span], samples[span]
    voice = (voice - voice.mean()) / voice.std() * max(old.std(), _LEAST_LEVEL * samples.std())
    mixed = samples.copy()
    mixed[span] += (voice - old) * _fades(len(old))
    return mixed


def _fades(length: int) -> Array:
    return np.minimum(np.minimum(np.arange(length), np.arange(length)[::-1]) / _FADE_SAMPLES, 1)


def _paused(samples: Array, pauses: list[tuple[float, float]], rng: np.random.Generator) -> Array:
    """Insert noise at the level of the recording's own quiet parts, with short fades."""
    blocks = samples[: len(samples) // _FADE_SAMPLES * _FADE_SAMPLES].reshape(-1, _FADE_SAMPLES)
    quiet = np.percentile(blocks.std(axis=1), 5)
    pieces = np.split(samples, [round(at * RATE_HZ) for at, _ in pauses])
    joined = []
    for piece, seconds in zip(pieces, [*(length for _, length in pauses), 0], strict=True):
        joined += [
            piece * _fades(len(piece)),
            rng.normal(0, quiet, round(seconds * RATE_HZ)),
        ]
    return np.concatenate(joined)
