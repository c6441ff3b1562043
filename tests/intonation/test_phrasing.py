"""The phrase curve and the advice: on made-up deliveries, and on real speech through the engine."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sisheng.events import Result, Syllable
from sisheng.intonation import Commands
from sisheng.intonation.phrasing import phrasing
from sisheng.intonation.tonal import Spoken, tonal_commands
from sisheng.mandarin import parse_prompt
from tests.recordings import say
from tools.intonation.advice import codes_of, hear
from tools.intonation.corpus import sentences, spoken
from tools.intonation.faults import with_faults
from tools.manifest import read_samples

SENTENCE = "我们明天去北京看电视。"


def delivered(text, pauses=(), scale=1.0, rise_st=None):
    """The arguments of `phrasing` for textbook tones, with a pause before the given syllables."""
    prompt = parse_prompt(text)
    said, now = [], 0.4
    for index, syllable in enumerate(prompt):
        now += 0.3 * (index in pauses)
        said.append(Spoken(syllable.spoken, now, now + 0.05, now + 0.25))
        now += 0.25
    times = np.arange(0, now + 0.3, 0.01)
    voiced = np.any([(times >= s.rime_start) & (times < s.end) for s in said], axis=0)
    f0_hz = 150 * tonal_commands(said).contour_hz(times) ** scale * voiced
    if rise_st:
        last = voiced & (times >= said[-1].rime_start)
        f0_hz[last] = 160 * 2 ** (np.linspace(0, rise_st, last.sum()) / 12)
    heard = [
        Syllable(
            index=index,
            start=s.start,
            rime_start=s.rime_start,
            end=s.end,
            tone=s.tone,
            probabilities=[0.2] * 5,
            target=None,
            final=True,
        )
        for index, s in enumerate(said)
    ]
    return f0_hz, 0.01, prompt, heard


def advice(*arguments, **options):
    found = phrasing(*delivered(*arguments, **options)).advice
    return [(one.code, one.first, one.last) for one in found]


def test_the_curve_is_the_phrase_component():
    f0_hz, step, prompt, heard = delivered(SENTENCE, pauses=[4])
    curve = phrasing(f0_hz, step, prompt, heard)
    times = curve.start + np.arange(len(curve.hz)) * curve.step
    phrases = tonal_commands([Spoken(s.tone, s.start, s.rime_start, s.end) for s in heard]).phrases
    assert curve.hz == pytest.approx(Commands(phrases, [], 150).phrase_curve_hz(times), rel=0.05)
    assert times[0] <= heard[0].start < heard[-1].end <= times[-1] + 1e-9
    assert curve.advice == []


def test_each_fault_is_named_and_placed():
    assert advice(SENTENCE, pauses=[6]) == [("restart_in_word", 5, 6)]
    assert "“北京”" in phrasing(*delivered(SENTENCE, pauses=[6])).advice[0].text
    assert advice(SENTENCE, pauses=[2, 4, 5, 7, 8]) == [("word_by_word", 0, 9)]
    assert advice(SENTENCE, rise_st=9) == [("question_rise", 9, 9)]
    assert advice(SENTENCE, scale=0.25) == [("narrow_range", 0, 9)]


def test_a_sentence_in_spaced_pinyin_is_judged_too():
    assert advice("ta1 ming2 tian1 kan4 dian4 shi4", rise_st=9) == [("question_rise", 5, 5)]


def test_syllable_by_syllable_is_one_remark():
    assert advice(SENTENCE, pauses=range(10)) == [("word_by_word", 0, 9)]


def test_each_statement_of_a_passage_is_judged():
    f0_hz, *rest = delivered(SENTENCE * 2, pauses=[10])
    rising = delivered(SENTENCE, rise_st=9)[0][:-30]
    f0_hz[: len(rising)] = rising
    assert [(one.code, one.last) for one in phrasing(f0_hz, *rest).advice] == [("question_rise", 9)]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("我们明天去北京看电视？", {"rise_st": 9}),
        ("你明天去北京吗", {"rise_st": 9}),
        ("如果明天去北京，", {"rise_st": 9}),
        ("他明天去银行。", {}),
        ("我也很忙。", {}),
        ("苹果，香蕉，西瓜，面包。", {"pauses": [2, 4, 6]}),
        ("ma1 ma2 ma3 ma4", {"pauses": range(4)}),
        ("他今天喝咖啡。", {"scale": 0.25}),
    ],
)
def test_what_the_prompt_calls_for_is_no_fault(text, options):
    assert advice(text, **options) == []


def test_other_words_get_no_advice():
    f0_hz, step, prompt, heard = delivered(SENTENCE, scale=0.25)
    for syllable in heard[:7]:
        syllable.reason = "other_syllable"
    assert phrasing(f0_hz, step, prompt, heard).advice == []


@given(st.sets(st.integers(0, 9)), st.integers(0, 400), st.integers(0, 400), st.integers(0, 400))
def test_missed_syllables_and_lost_pitch(missed, mute_from, mute_to, frames):
    f0_hz, step, prompt, heard = delivered(SENTENCE, pauses=[6])
    f0_hz[mute_from:mute_to] = np.nan
    for syllable in (heard[index] for index in missed):
        syllable.tone = syllable.start = syllable.rime_start = syllable.end = None
    found = phrasing(f0_hz[:frames], step, prompt, heard)
    if len(missed) > 7 or not (f0_hz[:frames] > 0).any():
        assert found is None
    elif found:
        assert all(20 < hz < 1000 for hz in found.hz)
        assert all(0 <= one.first <= one.last < 10 for one in found.advice)


def test_halting_speech_is_advised_after_its_verdicts(engine):
    session = engine.session(prompt="他今天去学校。")
    events = session.feed(say("ta1 jin1 tian1 qu4 xue2 xiao4", gap=0.4)) + session.flush()
    assert sum(isinstance(event, Syllable) and event.final for event in events) == 6
    assert not any(isinstance(event, Result) for event in events)
    assert "word_by_word" in codes_of(session.result())


def test_native_sentences_and_their_faulty_copies(engine, shared):
    wanted = {
        "restart inside a word": "restart_in_word",
        "word by word": "word_by_word",
        "question-like rise": "question_rise",
        "narrow range": "narrow_range",
    }
    rng, advised, count = np.random.default_rng(0), Counter(), 0
    for clip in sentences(shared / "corpus/dev.jsonl")[::8]:
        prompt, samples = parse_prompt(clip.text or " ".join(clip.pinyin)), read_samples(clip.audio)
        if len(prompt) == len(clip.pinyin):
            count += 1
            advised["native"] += bool(codes_of(hear(engine, samples, prompt)[0]))
            for name, faulty in with_faults(samples, prompt, spoken(clip), rng).items():
                if name in wanted:
                    advised[name] += wanted[name] in codes_of(hear(engine, faulty, prompt)[0])
    # The targets are 10% and 80%; these bounds allow for so small a sample.
    assert advised["native"] <= 0.2 * count
    assert min(advised[name] for name in wanted) >= 0.7 * count > 20
