"""What the shipped models make of speakers that training never heard."""

import numpy as np
import pytest
from msgspec.structs import replace

from tools.evaluation import alterations
from tools.evaluation.natives import sure_tones
from tools.evaluation.robustness import TEXTBOOK_ST
from tools.evaluation.strays import STRAYS_ST
from tools.evaluation.trial import Examiner, true_prompt
from tools.manifest import read_manifest, read_samples


@pytest.fixture
def clips(shared):
    return read_manifest(shared / "corpus/dev.jsonl")


def heard(engine, clip, samples=None):
    samples = read_samples(clip.audio) if samples is None else samples
    return Examiner(engine).stream(samples, true_prompt(clip)).final


@pytest.mark.parametrize(("sentences", "least"), [(True, 0.87), (False, 0.93)])
def test_natives_are_heard_and_seldom_called_wrong(engine, clips, sentences, least):
    right, alarms = [], []
    for clip in clips[::2]:
        if (clip.kind == "sentence") == sentences:
            found = heard(engine, clip)
            right += [found[n].tone == tone for n, tone in sure_tones(clip)]
            alarms += [found[n].verdict == "wrong" for n, _ in sure_tones(clip)]
    assert np.mean(right) >= least
    assert np.mean(alarms) <= 0.03


def test_the_pitch_is_heard_and_not_the_word(engine, clips):
    followed = []
    for clip in [clip for clip in clips if clip.source == "aishell-3"][::2]:
        n, samples = np.subtract(clip.end_ms, clip.final_ms).argmax(), read_samples(clip.audio)
        for tone in TEXTBOOK_ST.keys() - {clip.tones[n]}:
            changed = alterations.with_contour(samples, clip, n, TEXTBOOK_ST[tone])
            if alterations.has_contour(changed, clip, n, TEXTBOOK_ST[tone]):
                followed.append(heard(engine, clip, changed)[n].tone == tone)
    assert len(followed) > 50
    assert np.mean(followed) >= 0.85


def test_contours_that_are_no_tone_seldom_pass(engine, clips):
    syllables, verdicts = [clip for clip in clips if clip.kind == "syllable"], []
    middle_hz = float(np.median([clip.f0 for clip in syllables]))
    for clip in syllables[::8]:
        samples, centred = read_samples(clip.audio), replace(clip, f0=middle_hz)
        for shapes in STRAYS_ST.values():
            if heights_st := shapes.get(clip.tones[0]):
                changed = alterations.with_contour(samples, centred, 0, heights_st)
                verdicts.append(heard(engine, clip, changed)[0].verdict)
    assert verdicts.count("wrong") > 0.7 * len(verdicts)
    assert verdicts.count("correct") < 0.15 * len(verdicts)


def test_learners_are_judged_much_as_experts_judged_them(engine, shared):
    called_wrong = {0: [], 1: [], None: []}
    for name in "learner", "learner-passage":
        for clip in read_manifest(shared / f"corpus/{name}.jsonl"):
            found = Examiner(engine).stream(read_samples(clip.audio), " ".join(clip.pinyin)).final
            for one, correct in zip(found, clip.correct, strict=True):
                called_wrong[correct].append(one.verdict == "wrong")
    assert np.mean(called_wrong[0]) >= 0.6
    assert np.mean(called_wrong[1]) <= 0.05
