"""Passages and word lists joined from one speaker's clips, and the slips that readers make."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.events import PromptSyllable
from sisheng.mandarin import parse_prompt
from tools.evaluation.trial import true_prompt
from tools.manifest import Clip

PASSAGE_SENTENCES, LIST_WORDS = 6, 8


class Piece(NamedTuple):
    """Some sound, and the (start, end) seconds in it of each prompt syllable that it holds."""

    samples: Array
    times: dict[int, tuple[float, float]]


class Reading(NamedTuple):
    kind: str
    prompt: list[PromptSyllable]
    sure: list[int]
    pieces: list[Piece]  # a sentence or a word each


def joined(pieces: Sequence[Piece]) -> Piece:
    """The pieces end to end, with the times of each syllable's last take."""
    times: dict[int, tuple[float, float]] = {}
    at_s = 0.0
    for piece in pieces:
        times |= {n: (at_s + start, at_s + end) for n, (start, end) in piece.times.items()}
        at_s += len(piece.samples) / RATE_HZ
    return Piece(np.concatenate([piece.samples for piece in pieces]), times)


def silence(seconds: float) -> Piece:
    noise = np.random.default_rng(0).normal(0, 1e-4, round(seconds * RATE_HZ))
    return Piece(noise.astype(np.float32), {})


def _cut(piece: Piece, first: int | None, last: int | None) -> Piece:
    """From the start of syllable `first` to the end of `last`, or to the piece's own edges."""
    start_s = 0.0 if first is None else piece.times[first][0]
    end_s = len(piece.samples) / RATE_HZ if last is None else piece.times[last][1]
    inside = {n: t for n, t in piece.times.items() if start_s <= t[0] and t[1] <= end_s + 0.1}
    samples = piece.samples[round(start_s * RATE_HZ) : round(end_s * RATE_HZ)]
    times = {n: (a - start_s, b - start_s) for n, (a, b) in inside.items() if n <= (last or n)}
    return Piece(samples, times)


def reading_of(said: Sequence[tuple[Clip, Array]]) -> Reading:
    """The prompt has the labels' tones, and the words and punctuation of the clips' text."""
    prompt: list[PromptSyllable] = []
    pieces: list[Piece] = []
    sure: list[int] = []
    for clip, samples in said:
        own, word = true_prompt(clip), prompt[-1].word + 1 if prompt else 0
        written = parse_prompt(clip.text) if clip.kind == "sentence" and clip.text else []
        for n, one in enumerate(own):
            one.word = word
            if len(written) == len(own):
                one.word, one.punctuation = word + written[n].word, written[n].punctuation
        own[-1].punctuation = "。" if clip.kind == "sentence" else ""
        times = zip(np.divide(clip.start_ms, 1000), np.divide(clip.end_ms, 1000), strict=True)
        pieces.append(Piece(samples, dict(enumerate(times, len(prompt)))))
        pieces[-1] = joined([pieces[-1], silence(0.2)])
        prompt, sure = prompt + own, sure + clip.sure
    return Reading(
        "Passages" if said[0][0].kind == "sentence" else "Word lists", prompt, sure, pieces
    )


def readings(clips: Sequence[Clip], audio: Sequence[Array], rng: Generator) -> Iterator[Reading]:
    groups = defaultdict(list)
    for n in rng.permutation(len(clips)):
        groups[clips[n].speaker, clips[n].kind == "sentence"].append((clips[n], audio[n]))
    for (_, sentences), said in groups.items():
        size = PASSAGE_SENTENCES if sentences else LIST_WORDS
        for first in range(0, len(said) - size // 2 + 1, size):
            yield reading_of(said[first : first + size])


def slips(
    reading: Reading, others: dict[str, Callable[[], Array]], rng: Generator
) -> dict[str, list[Piece]]:
    """The reading with each kind of slip. `others` draw speech that is not the prompt."""
    pieces, prompt = reading.pieces, reading.prompt
    at = int(rng.integers(1, len(pieces) - 1))
    before, here, after = pieces[:at], pieces[at], pieces[at + 1 :]
    made = {}
    for name, draw in others.items():
        for where, n in ("before", 0), ("between", at), ("after", len(pieces)):
            made[f"{name} {where}"] = [*pieces[:n], Piece(draw(), {}), silence(0.2), *pieces[n:]]
    made["A sentence or word twice"] = [*before, here, here, *after]
    made["All so far twice"] = [*before, here, *pieces]
    made["The whole text twice"] = pieces + pieces
    made["An earlier one again, then on"] = [*before, here, before[0], *after]
    made["A skipped sentence or word"] = before + after
    made["A 10 s pause"] = [*before, silence(10), here, *after]
    inner = list(here.times)[:-1]
    if inner:
        stop = int(rng.choice(inner[len(inner) // 3 :]))
        gap = silence(float(rng.choice([0, 0.15, 0.4])))
        made["A restart"] = [*before, _cut(here, None, stop), gap, here, *after]
    ends = [n for n in inner if prompt[n].word != prompt[n + 1].word]
    if len(ends) > 2:
        k = int(rng.integers(len(ends) - 2))
        word, head = (ends[k] + 1, ends[k + 1]), _cut(here, None, ends[k + 1])
        again, rest = _cut(here, word[0], None), _cut(here, word[1] + 1, None)
        made["A word twice in a sentence"] = [*before, head, gap, again, *after]
        made["A skipped word in a sentence"] = [*before, _cut(here, None, ends[k]), rest, *after]
        fixed = [_cut(here, None, ends[k + 2]), silence(0.4), _cut(here, *word), silence(0.4)]
        rest = _cut(here, ends[k + 2] + 1, None)
        made["A word fixed in mid-sentence"] = [*before, *fixed, rest, *after]
    return made
