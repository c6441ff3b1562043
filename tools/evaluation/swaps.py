"""Sound notes: the prompt has a syllable that learners confuse with the one that was said."""

from collections.abc import Callable

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.mandarin.contrasts import rivals_of
from sisheng.mandarin.spelling import SYLLABLES
from tools.evaluation import alterations
from tools.evaluation.alterations import short_stretches
from tools.evaluation.natives import group
from tools.evaluation.tally import Tally
from tools.evaluation.trial import Examiner, prompt_of, true_prompt
from tools.manifest import Clip

SWAPS_A_SENTENCE = 3


def evaluate(
    examiner: Examiner, clips: list[Clip], audio: list[Array], noise: Array | None
) -> None:
    """Every swap of each word and syllable is tried, one at a time, and a few of each sentence."""
    rng, caught, figures = np.random.default_rng(0), Tally(), Tally()
    changes: dict[str, Callable[[Array], Array]] = {"8 kHz": alterations.through_headset}
    if noise is not None:
        changes["noise at 15 dB"] = lambda samples: alterations.with_noise(samples, noise, 15, rng)
    whole = list(zip(clips, audio, strict=True))
    for clip, samples in whole + [one for pair in whole for one in short_stretches(*pair)]:
        columns, honest = [group(clip)], examiner.stream(samples, true_prompt(clip)).final
        sure = [n for n, is_sure in enumerate(clip.sure) if is_sure]
        for n in sure:
            figures.add("False alarms", columns, bool(honest[n].sound))
        for name, change in changes.items():
            rate_hz = 8000 if name == "8 kHz" else RATE_HZ
            final = examiner.stream(change(samples), true_prompt(clip), rate_hz).final
            for n in sure:
                figures.add(f"False alarms, {name}", columns, bool(final[n].sound))
        swaps = [(n, r) for n in sure for r in rivals_of(clip.bases[n]) if r.pinyin in SYLLABLES]
        if clip.kind == "sentence":
            swaps = [swaps[n] for n in rng.permutation(len(swaps))[:SWAPS_A_SENTENCE]]
        for n, rival in swaps:
            bases = [*clip.bases[:n], rival.pinyin, *clip.bases[n + 1 :]]
            result = examiner.stream(samples, prompt_of(bases, clip.tones)).result
            one, note = result.syllables[n], result.syllables[n].sound
            for row in ["All", rival.group] + ["z c s said for zh ch sh"] * (
                rival.heard == rival.expected + "h"
            ):
                caught.add(row, columns, bool(note and note.part == rival.part))
            if note:
                figures.add("Notes that name what was said", columns, note.pinyin == clip.bases[n])
            figures.add("Swapped, same verdict", columns, one.verdict == honest[n].verdict)
            lost = one.reason in ("not_heard", "other_syllable") or result.problem is not None
            figures.add("Swapped, tone not judged or a `problem`", columns, lost)
    caught.show("Swapped sounds caught", intervals=True)
    figures.show("Sound notes")
