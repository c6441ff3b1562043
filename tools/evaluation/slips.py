"""Whether readings are followed and scored fairly: slips, corrections, problems, new speakers."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from sisheng.arrays import Array
from sisheng.events import Result, Voice
from tools.evaluation import alterations
from tools.evaluation.natives import counts_for_catching, group, sure_tones
from tools.evaluation.readings import Piece, joined, reading_of, readings, silence, slips
from tools.evaluation.robustness import TEXTBOOK_ST
from tools.evaluation.tally import Tally
from tools.evaluation.trial import Examiner, prompt_of, true_prompt
from tools.manifest import Clip
from tools.tables import show_table

LONGEST_SENTENCE = 16


def costs(examiner: Examiner, clips: list[Clip], audio: list[Array], english: list[Array]) -> None:
    """The fall in the share `correct`, among the syllables read, against the clean reading."""
    rng, tally = np.random.default_rng(0), Tally()
    sentences = [a for clip, a in zip(clips, audio, strict=True) if clip.kind == "sentence"]
    for reading in readings(clips, audio, rng):
        own = [piece.samples for piece in reading.pieces]

        def mandarin(own: list[Array] = own) -> Array:
            while True:
                other = sentences[rng.integers(len(sentences))]
                if not any(np.array_equal(other, each[: len(other)]) for each in own):
                    return other

        others: dict[str, Callable[[], Array]] = {"Mandarin": mandarin}
        if english:
            others["English"] = lambda: english[rng.integers(len(english))]
        clean = examiner.stream(joined(reading.pieces).samples, reading.prompt).final
        for name, pieces in slips(reading, others, rng).items():
            samples, times = joined(pieces)
            final = examiner.stream(samples, reading.prompt).final
            for n in filter(reading.sure.__getitem__, times):
                lost = (clean[n].verdict == "correct") - (final[n].verdict == "correct")
                tally.add(name, [reading.kind], lost)
    tally.show("Cost of a slip")


def _mistaken(clip: Clip, samples: Array, twins: list[Array]) -> tuple[int, Array] | None:
    """A syllable, and the word with another tone on it: really said so, or else resynthesised."""
    if twins:
        return 0, twins[0]
    if len(clip.tones) > 1 and clip.sure[-1]:
        n, tone = len(clip.tones) - 1, {1: 4, 4: 1}.get(clip.tones[-1], 4)
        return n, alterations.with_contour(samples, clip, n, TEXTBOOK_ST[tone])
    return None


def corrections(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    rng, tally = np.random.default_rng(0), Tally()
    alike = defaultdict(list)
    for clip, samples in zip(clips, audio, strict=True):
        alike[clip.speaker, *clip.bases].append((clip, samples))
    for clip, samples in zip(clips, audio, strict=True):
        twins = [a for c, a in alike[clip.speaker, *clip.bases] if c.tones[0] != clip.tones[0]]
        if clip.kind == "sentence" or not (made := _mistaken(clip, samples, twins)):
            continue
        column = ["Said so" if twins else "Resynthesised"]
        right, wrong, gap = Piece(samples, {}), Piece(made[1], {}), silence(rng.uniform(0, 0.5))
        mended, spoilt = (
            examiner.stream(joined(takes).samples, true_prompt(clip)).result
            for takes in ([wrong, gap, right], [right, gap, wrong])
        )
        tally.add("Wrong, then right: passes", column, mended.passed)
        tally.add(
            "Right, then wrong: `wrong`", column, spoilt.syllables[made[0]].verdict == "wrong"
        )
        alone = examiner.stream(made[1], true_prompt(clip)).final[made[0]]
        tally.add("The wrong one alone: `wrong`", column, alone.verdict == "wrong")
    tally.show("Self-correction", intervals=True)


def _refused(result: Result) -> bool:
    return result.problem is not None and result.score is None


def problems(
    examiner: Examiner,
    clips: list[Clip],
    audio: list[Array],
    english: list[Array],
    noise: Array | None,
) -> None:
    rng, tally = np.random.default_rng(0), Tally()
    for clip, samples in zip(clips, audio, strict=True):
        others = [m for m, c in enumerate(clips) if c.kind == clip.kind and c.bases != clip.bases]
        sounds = {"The prompt": samples, "Silence": silence(2).samples}
        sounds |= {"Another text": audio[rng.choice(others)]} if others else {}
        sounds |= {"English": english[rng.integers(len(english))]} if english else {}
        if noise is not None:
            sounds["Café noise"] = np.roll(noise, rng.integers(len(noise)))[:64000]
        prompt = reading_of([(clip, samples)]).prompt
        for name, sound in sounds.items():
            result = examiner.stream(sound, prompt).result
            column = {"sentence": "Sentences", "syllable": "Syllables"}.get(clip.kind, "Words")
            tally.add(name, [column, "All"], _refused(result))
    tally.show("A problem and no score")


def scores(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    """Native sentences, against their own text with all the tones that it accepts."""
    rng, results = np.random.default_rng(0), defaultdict(list)
    for clip, samples in zip(clips, audio, strict=True):
        if clip.kind != "sentence" or len(clip.tones) > LONGEST_SENTENCE or not clip.text:
            continue
        sounds = {
            "As read": samples,
            "Hummed": alterations.hummed(samples),
            "On one note": alterations.monotone(samples, clip),
            "Both": alterations.hummed(alterations.monotone(samples, clip)),
        }
        for name, sound in sounds.items():
            results[name].append(examiner.stream(sound, clip.text).result)
        changed = [int(rng.choice([t for t in (1, 2, 3, 4) if t != tone])) for tone in clip.tones]
        fair = [n for n, _ in sure_tones(clip) if counts_for_catching(clip, changed, n)]
        prompt = examiner.engine.session(prompt=clip.text).prompt
        if len(fair) >= 2 and len(prompt) == len(changed):
            for n in rng.choice(fair, 2, replace=False):
                asked = prompt_of([clip.bases[n]], [changed[n]])[0]
                prompt[n] = replace(asked, word=prompt[n].word, punctuation=prompt[n].punctuation)
            results["Two tones wrong"].append(examiner.stream(samples, prompt).result)
    rows = []
    for name, its in results.items():
        given = [one.score for one in its if one.score is not None]
        shares = [np.mean([one.passed for one in its]), sum(s >= 80 for s in given) / len(its)]
        median = f"{np.median(given):.0f}" if given else ""
        rows.append([name, str(len(its)), str(len(given)), median, *(f"{s:.1%}" for s in shares)])
    show_table(["Sentences", "Count", "Scored", "Median", "Passed", "80 or more"], rows)


def new_speakers(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    """The share `correct` in a speaker's first two attempts, by the voice that they began with."""
    rng, tally, own = np.random.default_rng(0), Tally(), defaultdict(list)
    voices: dict[str, Voice | None] = {}
    for n in rng.permutation(len(clips)):
        speaker = clips[n].speaker
        voices[speaker] = examiner.stream(audio[n], None, voice=voices.get(speaker)).voice
        own[speaker, group(clips[n])].append(n)
    known = sorted(filter(None, voices.values()), key=lambda voice: voice.mean_st)
    for (_, column), its in own.items():
        for first, second in zip(its[::2], its[1::2], strict=False):
            starts = {"None": None, "Anyone's": known[rng.integers(len(known))]}
            starts |= {"The lowest": known[0], "The highest": known[-1]}
            for name, voice in starts.items():
                for attempt, n in ("first", first), ("second", second):
                    trial = examiner.stream(audio[n], true_prompt(clips[n]), voice=voice)
                    voice = trial.voice
                    for m, _ in sure_tones(clips[n]):
                        right = trial.final[m].verdict == "correct"
                        tally.add(name, [f"{column}, {attempt}"], right)
    tally.show("Stored voice")
