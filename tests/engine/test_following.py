"""Readers who stumble, go back and say other things, and the score that they get."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sisheng.events import Syllable
from sisheng.feedback.correction import correct
from tests.engine.test_session import assert_same_syllables, of, run
from tests.recordings import say
from tools.evaluation import alterations
from tools.evaluation.readings import joined, readings, slips
from tools.manifest import read_manifest, read_samples

PROMPT = "去年，买车，很贵，他们，看书。"
WORDS = ["qu4 nian2", "mai3 che1", "hen3 gui4", "ta1 men2", "kan4 shu1"]
OTHER = "wo3 jiao4 li4 xiao3 long2"
PAUSE = None


def read(*parts, speaker=3):
    """Words with a breath between them. A number is that word of the prompt."""
    sounds = [
        say("a1", lead=10)[:160000]
        if part is PAUSE
        else say(WORDS[part] if isinstance(part, int) else part, 16000, speaker, 0.02, 0.2, 0.2)
        for part in parts
    ]
    return np.concatenate([*sounds, say("a1", lead=1)[:16000]])


def result_of(engine, samples, prompt="qu4nian2, mai3che1, hen3gui4, ta1men2, kan4shu1", **options):
    return run(engine, samples, prompt=prompt, **options)[-1]


@pytest.mark.parametrize(
    ("parts", "kinds"),
    [
        ((0, 1, 2, 3, 4), []),
        ((OTHER, 0, 1, 2, 3, 4), ["other"]),
        ((0, 1, OTHER, 2, 3, 4), ["other"]),
        ((0, 1, 2, 3, 4, OTHER), ["other"]),
        ((0, 1, 1, 2, 3, 4), ["retaken"]),
        ((0, 1, 2, 0, 1, 2, 3, 4), ["retaken"]),
        ((0, 1, 2, 3, 4, 0, 1, 2, 3, 4), ["retaken"]),
        ((0, "mai3", 1, 2, 3, 4), ["retaken"]),
        ((0, 1, PAUSE, 2, 3, 4), []),
        ((0, "mai4 che1", 2, 3, 1, 4), ["retaken"]),
        (("qu1 nian4", 1, 2, 3, 4, 0), ["retaken"]),
    ],
    ids=str,
)
@pytest.mark.parametrize("speaker", [3, 5])
def test_a_slip_costs_nothing(engine, parts, kinds, speaker):
    result = result_of(engine, read(*parts, speaker=speaker))
    assert (result.score, result.passed, result.completeness) == (100, True, 1)
    assert result.problem is None
    assert sorted({aside.kind for aside in result.asides}) == kinds
    for aside in result.asides:
        assert not any(aside.start < (s.start + s.end) / 2 < aside.end for s in result.syllables)


@pytest.mark.parametrize("first", [1, 4])
def test_the_last_take_counts_whichever_was_right(engine, first):
    result = result_of(engine, read(f"shu{first}", f"shu{5 - first}"), "书")
    assert [one.verdict for one in result.syllables] == ["correct" if first == 4 else "wrong"]
    assert result.asides[0].end <= result.syllables[0].start


def test_a_word_that_is_begun_again_and_given_up_keeps_its_whole_take(engine):
    events = run(engine, read("kan4 shu1", "kan1"), prompt="kan4shu1")
    assert events[-1].passed
    assert [one.tone for one in of(Syllable, events) if one.index == 0][-2:] == [1, 4]


def test_a_skipped_word_is_missed_and_the_attempt_incomplete(engine):
    result = result_of(engine, read(0, 1, 3, 4))
    assert [word.verdict for word in result.words].index("missed") == 2
    assert (result.score, result.passed, result.completeness) == (80, False, 0.8)
    assert (result.problem.code, result.words[2].start) == ("incomplete", None)


def test_a_prompt_that_repeats_is_read_straight_through(engine):
    refrain = "ma1 ma1 ma4 ma3"
    result = result_of(engine, read(refrain, refrain), f"{refrain}, {refrain}")
    assert (result.asides, result.completeness) == ([], 1)
    assert [one.start for one in result.syllables] == sorted(s.start for s in result.syllables)


def test_a_far_leap_is_followed_in_a_long_text(engine):
    filler = "da4jia1 fang4xin1 zuo4 ba5, " * 300
    prompt = f"qu4nian2 mai3che1, {filler} hen3gui4 ta1men2 kan4shu1"
    found = result_of(engine, read(0, 1, 2, 3, 4, 0), prompt).syllables
    assert [n for n, one in enumerate(found) if one.start] == [0, 1, 2, 3, *range(1804, 1810)]
    assert found[0].start > found[-1].start


@pytest.mark.parametrize(
    ("said", "prompt"),
    [
        ("wo3 jiao4 a1 na4", "我叫Anna"),
        ("ti1 xu4", "T恤"),
        ("wo3 ai4 ka1 fei1 guan3", "我爱coffee馆"),
    ],
)
def test_a_foreign_word_is_a_slot_that_is_not_graded(engine, said, prompt):
    result = result_of(engine, read(said), prompt)
    assert (result.completeness, result.problem, result.asides) == (1, None, [])
    assert "".join(one.text for one in result.syllables) == "".join(c for c in prompt if c > "z")


def test_what_is_not_an_attempt_gets_a_problem_and_no_score(engine):
    whisper = alterations.whispered(read(0, 1, 2, 3, 4), np.random.default_rng(0))
    for samples, codes in [
        (read(PAUSE), {"no_speech"}),
        (read(OTHER, "zai4 xue2 xiao4 li3"), {"other_speech"}),
        (np.clip(read(0, 1, 2, 3, 4) * 60, -1, 1), {"poor_audio"}),
        (whisper, {"poor_audio"}),
    ]:
        result = result_of(engine, samples)
        assert (result.score, result.passed) == (None, False)
        assert result.problem.code in codes


def test_a_result_names_its_words_and_syllables(engine):
    result = result_of(engine, read("qu4 nian4", 1), "去年买车")
    assert (result.words[0].text, result.words[0].verdict) == ("去年", "wrong")
    assert (result.words[0].start, result.words[0].end) == tuple(
        getattr(result.syllables[n], edge) for n, edge in enumerate(("start", "end"))
    )
    assert [(s.text, s.pinyin, s.accepted) for s in result.syllables][1] == ("年", "nian", [2])
    assert (result.score, result.passed) == (75, False)


@pytest.mark.parametrize("careful", [False, True])
@settings(max_examples=8)
@given(
    parts=st.lists(st.sampled_from([0, 1, 2, 3, 4, "mai3", "e4", OTHER]), min_size=1, max_size=8),
    prompted=st.booleans(),
    chunk=st.integers(300, 9000),
)
def test_the_last_event_for_each_index_is_the_result(
    engine, live_engine, careful, parts, prompted, chunk
):
    chosen, prompt = engine if careful else live_engine, PROMPT if prompted else None
    events = run(chosen, read(*parts), [chunk], prompt=prompt)
    assert_same_syllables(events, run(chosen, read(*parts), prompt=prompt))
    board = {event.index: event for event in of(Syllable, events)}
    assert all(event.final for event in board.values())
    assert [e for _, e in sorted(board.items()) if not e.withdrawn] == events[-1].syllables


def test_a_verdict_on_other_words_is_withdrawn(engine):
    events = of(Syllable, run(engine, read("xu1 yan2 wo3 jiao4 li4 xiao3 long2"), prompt=PROMPT))
    at = next(n for n, one in enumerate(events) if one.withdrawn)
    assert (events[at].tone, events[at].verdict, events[at].final) == (None, None, False)
    assert any(one.tone and one.index == events[at].index for one in events[:at])


def test_a_syllable_announced_in_free_speech_is_settled_or_withdrawn(engine, shared):
    clips = read_manifest(shared / "corpus/dev.jsonl")
    (clip,) = [clip for clip in clips if clip.id == "cv-18663169"]
    board = {one.index: one for one in of(Syllable, run(engine, read_samples(clip.audio)))}
    assert all(one.final for one in board.values())


def test_auto_end_waits_through_a_name_a_pause_and_a_retake(engine):
    samples = np.concatenate([read(OTHER, PAUSE, 0, 1, 2, 1, 3, 4), read(OTHER)])
    result = result_of(engine, samples, auto_end=True)
    assert result.passed
    assert 0.5 < result.seconds - result.syllables[-1].end < 1


def test_a_word_fixed_out_of_turn_is_the_one_that_is_corrected(engine):
    samples = read(0, 1, 2, "qu1 nian2", 3, 4)
    session = engine.session(prompt=PROMPT)
    result = (session.feed(samples) + session.finish())[-1]
    assert result.syllables[0].verdict == "wrong"
    assert result.phrasing is not None
    fixed = correct(samples, 16000, result, session.prompt)
    assert result_of(engine, fixed.samples).syllables[0].tone == 4


def test_a_new_speaker_is_noticed_and_a_drill_does_not_drag_the_range(engine):
    man, woman = (result_of(engine, read(0, 1, 2, 3, 4, speaker=n)).voice for n in (3, 5))
    after = result_of(engine, read(0), "去年", voice=woman).voice
    assert after.mean_st == pytest.approx(man.mean_st, abs=3)
    assert woman.mean_st - man.mean_st > 8
    voice = man
    for _ in range(60):
        voice = result_of(engine, read("ma1"), "妈", voice=voice).voice
    assert voice.mean_st == pytest.approx(man.mean_st, abs=1)


def test_memory_is_flat_while_a_text_is_read_over_and_over(engine):
    samples, session = read(0, 1, OTHER, 2, 3, 4), engine.session(prompt=PROMPT)
    session.feed(samples)
    tracemalloc.start()
    session.feed(samples)
    before = tracemalloc.get_traced_memory()[0]
    for _ in range(30):
        session.feed(samples)
    grown = tracemalloc.get_traced_memory()[0] - before
    tracemalloc.stop()
    assert grown < 300_000  # the pitch for phrasing, and a few asides each time


def test_slips_in_real_readings(engine, shared):
    clips = [c for c in read_manifest(shared / "corpus/dev.jsonl") if c.kind != "syllable"][::4]
    rng, lost = np.random.default_rng(0), []
    english = read_samples(shared / "corpus/pitch/rl001.flac")
    for reading in list(readings(clips, [read_samples(c.audio) for c in clips], rng))[-4:]:
        clean = result_of(engine, joined(reading.pieces).samples, reading.prompt).syllables
        for pieces in slips(reading, {"English": lambda: english}, rng).values():
            samples, times = joined(pieces)
            found = result_of(engine, samples, reading.prompt).syllables
            lost += [
                (clean[n].verdict == "correct") - (found[n].verdict == "correct") for n in times
            ]
    assert len(lost) > 500
    assert np.mean(lost) < 0.03


def test_a_learners_long_reading_is_followed_to_its_end(engine, shared):
    (clip,) = read_manifest(shared / "corpus/learner-passage.jsonl")
    result = result_of(engine, read_samples(clip.audio), " ".join(clip.pinyin))
    assert result.completeness > 0.9
    assert result.score > 70
