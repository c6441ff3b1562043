"""Whether the engine hears what was said: in other conditions, with other pitch, other words."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from tools.evaluation import alterations
from tools.evaluation.natives import group, sure_tones
from tools.evaluation.tally import Tally
from tools.evaluation.trial import Examiner, prompt_of, true_prompt
from tools.manifest import Clip
from tools.training.rooms import music

TEXTBOOK_ST = {1: (4, 4, 4), 2: (-2.5, -1.5, 5), 3: (-3, -6.5, -6.5), 4: (6, 2, -5)}
THIRD_TONES_ST = {
    "Low and level": (-6, -6, -6),
    "Full dip": (-2.5, -6.5, -6.5, -3.5, 0),
    "Creaky": (-3, -5, -11, -7, -13, -8, -12, -7, -11),
}


def _longest_final(clip: Clip, among: list[int]) -> int:
    return max(among, key=lambda n: clip.end_ms[n] - clip.final_ms[n])


def follows_pitch(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    """On AISHELL-3 clips, or on all sentences of a manifest that has none."""
    tally = Tally()
    studio = any(clip.source == "aishell-3" for clip in clips)
    for clip, samples in zip(clips, audio, strict=True):
        if clip.source == "aishell-3" or (not studio and clip.kind == "sentence"):
            n = _longest_final(clip, list(range(len(clip.tones))))
            for tone in TEXTBOOK_ST.keys() - {clip.tones[n]}:
                changed = alterations.with_contour(samples, clip, n, TEXTBOOK_ST[tone])
                heard = examiner.stream(changed, true_prompt(clip)).final[n].tone
                is_there = alterations.has_contour(changed, clip, n, TEXTBOOK_ST[tone])
                for row in ["All", f"To tone {tone}"] + ["Where it is in the audio"] * is_there:
                    tally.add(row, ["Heard as the new tone"], heard == tone)
                    tally.add(row, ["Heard as the old"], heard == clip.tones[n])
    tally.show("Follows the pitch", intervals=True)


def third_tones(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    tally = Tally()
    for clip, samples in zip(clips, audio, strict=True):
        thirds = [n for n, tone in sure_tones(clip) if tone == 3]
        # A lone syllable's median is its own pitch, not the middle of the voice.
        if thirds and clip.kind != "syllable":
            n = _longest_final(clip, thirds)
            for name, heights_st in THIRD_TONES_ST.items():
                changed = alterations.with_contour(samples, clip, n, heights_st)
                verdict = examiner.stream(changed, true_prompt(clip)).final[n].verdict
                tally.add(name, ["`correct`"], verdict == "correct")
                tally.add(name, ["`wrong`"], verdict == "wrong")
    tally.show("Third tone, resynthesised")


def conditions(
    examiner: Examiner, clips: list[Clip], audio: list[Array], noise: Array | None
) -> None:
    rng, tally = np.random.default_rng(0), Tally()
    changes: dict[str, Callable[[Array, Clip], Array]] = {
        "As recorded": lambda samples, _: samples,
        "Room echo": lambda samples, _: alterations.in_room(samples, rng),
        "8 kHz headset": lambda samples, _: alterations.through_headset(samples),
        "30 dB quieter": lambda samples, _: alterations.quieter(samples, 30),
        "0.6× speed, pauses": lambda samples, clip: alterations.slow_with_pauses(
            samples, clip, rng
        ),
        "Child's range": alterations.as_child,
        "The same by Change gender": lambda samples, _: alterations.gender_changed(samples),
    }
    if noise is not None:
        changes["Noise at 15 dB"] = lambda samples, _: alterations.with_noise(
            samples, noise, 15, rng
        )
    for name, change in changes.items():
        rate_hz = 8000 if "8 kHz" in name else RATE_HZ
        for clip, samples in zip(clips, audio, strict=True):
            final = examiner.stream(change(samples, clip), true_prompt(clip), rate_hz).final
            for n, tone in sure_tones(clip):
                tally.add(name, [group(clip)], final[n].tone == tone)
    tally.show("Final accuracy")


def other_speech(
    examiner: Examiner, clips: list[Clip], audio: list[Array], english: list[Array]
) -> None:
    rng, tally = np.random.default_rng(0), Tally()
    for n, clip in list(enumerate(clips))[::3]:
        others = [
            m
            for m, other in enumerate(clips)
            if other.kind == clip.kind and other.bases != clip.bases
        ]
        sounds = {
            "Other words": audio[rng.choice(others)],
            "Whisper": alterations.whispered(audio[n], rng),
            "Synthetic music": music(len(audio[n]), rng) * np.float32(0.1),
        }
        if english:
            sounds["English"] = english[rng.integers(len(english))]
        for name, samples in sounds.items():
            for one in examiner.stream(samples, true_prompt(clip)).final:
                tally.add(name, [f"{group(clip)}: `correct`"], one.verdict == "correct")
                tally.add(name, [f"{group(clip)}: `wrong`"], one.verdict == "wrong")
    tally.show("Not the prompt")


def astray(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    """One syllable goes astray in mid-sentence; the accuracy of the three after it."""
    rng, tally = np.random.default_rng(0), Tally()
    for clip, samples in zip(clips, audio, strict=True):
        if len(clip.tones) < 8:
            continue
        n = int(rng.integers(2, len(clip.tones) - 4))
        start, end = (ms * RATE_HZ // 1000 for ms in (clip.start_ms[n], clip.end_ms[n]))
        said, gap = samples[start:end], np.zeros(RATE_HZ // 10, np.float32)
        for name, middle in {
            "None": [said],
            "Hummed": [alterations.hummed(said)],
            "Another syllable": [samples[clip.start_ms[-1] * 16 : clip.end_ms[-1] * 16]],
            "Skipped": [],
            "Repeated": [said, gap, said],
        }.items():
            changed = np.concatenate([samples[:start], *middle, samples[end:]])
            final = examiner.stream(changed, true_prompt(clip)).final
            tally.add(name, ["It is `missed`"], final[n].verdict == "missed")
            for m, tone in sure_tones(clip):
                if n < m <= n + 3:
                    tally.add(name, ["Accuracy of the next three"], final[m].tone == tone)
    tally.show("Slip")


def passages(examiner: Examiner, clips: list[Clip], audio: list[Array]) -> None:
    """Sentences end to end, two minutes to a prompt, with each speaker's kept together."""
    tally = Tally()
    order = sorted(
        (n for n, c in enumerate(clips) if c.kind == "sentence"), key=lambda n: clips[n].speaker
    )
    passage = np.cumsum([len(audio[n]) for n in order]) // (120 * RATE_HZ)
    for first, last in pairwise([0, *(np.flatnonzero(np.diff(passage)) + 1)]):
        members = order[first:last]
        prompt = prompt_of(
            [base for n in members for base in clips[n].bases],
            [tone for n in members for tone in clips[n].tones],
        )
        final = examiner.stream(np.concatenate([audio[n] for n in members]), prompt).final
        offset_s = 0.0
        for n in members:
            for m, tone in sure_tones(clips[n]):
                off_s = abs((final[m].end or -1) - offset_s - clips[n].end_ms[m] / 1000)
                tally.add("Two minutes", ["Ends within 0.15 s"], off_s <= 0.15)
                tally.add("Two minutes", ["Final accuracy"], final[m].tone == tone)
            final, offset_s = final[len(clips[n].tones) :], offset_s + len(audio[n]) / RATE_HZ
    tally.show("Passage")
