"""What a session promises, whatever the models hear."""

import json
import subprocess
import sys
import tracemalloc

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sisheng
from sisheng.errors import AudioError, InputError, ModelError, PromptError
from sisheng.events import Error, Pitch, Ready, Result, Syllable
from tests.recordings import say

SPOKEN = "qu4 nian2 mai3 che1"


def run(engine, samples, chunks=None, **options):
    session, events, at = engine.session(**options), [], 0
    while at < len(samples):
        size = chunks[len(events) % len(chunks)] if chunks else len(samples)
        events += session.feed(samples[at : at + size])
        at += size
    return events + session.finish()


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def contour(events):
    return [hz for event in of(Pitch, events) for hz in event.hz]


def assert_same_syllables(events, expected):
    for one, other in zip(of(Syllable, events), of(Syllable, expected), strict=True):
        assert one.probabilities == pytest.approx(other.probabilities, abs=1e-4)
        assert msgspec.structs.replace(one, probabilities=other.probabilities) == other


@pytest.mark.parametrize("rate", [16000, 44100])
@pytest.mark.parametrize("prompt", [SPOKEN, None])
@settings(max_examples=6)
@given(chunks=st.lists(st.integers(37, 9000), min_size=1, max_size=5))
def test_chunk_size_changes_nothing(engine, rate, prompt, chunks):
    samples = say(f"{SPOKEN} ma1 ma2 ma3 ma4 shi4 bu4 shi4", rate, gap=0.03)
    whole = run(engine, samples, sample_rate=rate, prompt=prompt)
    cut = run(engine, samples, chunks, sample_rate=rate, prompt=prompt)
    assert len(of(Syllable, whole)) >= 8
    assert_same_syllables(cut, whole)
    assert contour(cut) == contour(whole)
    assert cut[-1].voice == whole[-1].voice


def test_a_batch_gives_each_session_what_it_would_get_alone(engine):
    takes = [say(SPOKEN), say("ma1 ma3", speaker=5, tail=3), say("shi4", lead=1, tail=3) * 0.05]
    length = min(map(len, takes))
    sessions = [engine.session() for _ in takes]
    batched = [[] for _ in takes]
    for at in range(0, length, 320):
        for session, samples in zip(sessions, takes, strict=True):
            session.queue(samples[:length][at : at + 320])
        for events, new in zip(batched, engine.step(sessions), strict=True):
            events += new
    for session, events, samples in zip(sessions, batched, takes, strict=True):
        assert of(Syllable, events)
        assert_same_syllables(events + session.finish(), run(engine, samples[:length]))


@given(tones=st.lists(st.integers(1, 5), min_size=4, max_size=4))
@settings(max_examples=15)
def test_a_prompts_tones_never_change_what_is_heard(engine, tones):
    def heard(prompt):
        events = of(Syllable, run(engine, say(SPOKEN), prompt=prompt))
        return [(e.index, e.start, e.end, e.tone, e.probabilities, e.target) for e in events]

    prompt = " ".join(
        f"{name[:-1]}{tone}" for name, tone in zip(SPOKEN.split(), tones, strict=True)
    )
    assert heard(prompt) == heard(SPOKEN)


def test_events_come_in_order_and_survive_the_wire(engine):
    samples = say(SPOKEN)
    events = run(engine, samples, [320], prompt=SPOKEN, attempt=7)
    assert isinstance(events[0], Ready)
    assert of(Result, events) == [events[-1]]
    assert [event for event in of(Syllable, events) if event.final] == events[-1].syllables
    assert [event.index for event in events[-1].syllables] == [0, 1, 2, 3]
    assert len(contour(events)) == -(-len(samples) // 160)
    for event in [*events, Error(attempt=7, code="bad_prompt", message="No.")]:
        wire = json.loads(json.dumps(event.to_dict(), allow_nan=False))
        assert wire["attempt"] == 7
        assert msgspec.convert(wire, Ready | Pitch | Syllable | Result | Error) == event


@pytest.mark.parametrize("rate", [8000, 16000, 48000])
def test_delays_on_the_audio_clock(engine, rate):
    samples = say(f"{SPOKEN} ta1 shi4 da4 xue2 sheng1", rate, gap=0.02)
    session, told_s, chunk = (
        engine.session(rate, f"{SPOKEN} ta1 shi4 da4 xue2 sheng1"),
        {},
        rate // 50,
    )
    for at in range(0, len(samples), chunk):
        for event in session.feed(samples[at : at + chunk]):
            if isinstance(event, Syllable):
                told_s.setdefault(event.index, session.seconds)
            elif isinstance(event, Pitch):
                assert session.seconds - (event.start + event.step * (len(event.hz) - 1)) <= 0.05
    delays_s = [told_s[one.index] - one.end for one in session.finish()[-1].syllables]
    assert np.median(delays_s) <= 0.12
    assert max(delays_s) <= 0.25


def test_auto_end_waits_for_the_last_syllable_and_ignores_later_audio(engine):
    samples = np.concatenate([say("qu4", tail=2), say("nian2", tail=2), say("che1")])
    whole = run(engine, samples, prompt="去年", auto_end=True)
    cut = run(engine, samples, [500], prompt="去年", auto_end=True)
    result = whole[-1]
    assert [one.verdict for one in result.syllables] == ["correct", "correct"]
    assert 0.5 < result.seconds - result.syllables[-1].end < 1
    assert len(contour(whole)) / 100 <= result.seconds
    assert_same_syllables(cut, whole)
    assert (cut[-1].seconds, cut[-1].voice) == (result.seconds, result.voice)


def test_the_voice_carries_over_only_when_passed(engine):
    man, woman = (run(engine, say(SPOKEN, speaker=n))[-1].voice for n in (3, 5))
    assert woman.mean_st - man.mean_st > 6
    assert engine.session().voice is None
    assert (
        engine.session(voice=man).voice
        == engine.session(voice=msgspec.to_builtins(man)).voice
        == man
    )
    assert run(engine, say("ma1"), voice=man)[-1].voice.seconds > man.seconds


def test_int16_gives_the_events_of_float32(engine):
    pcm = (say(SPOKEN) * 32768).astype(np.int16)
    assert run(engine, pcm) == run(engine, pcm / 32768)


def test_the_caller_may_reuse_its_buffer(engine):
    samples, session = say("ma2"), engine.session()
    buffer = samples.copy()
    session.queue(buffer)
    buffer[:] = 0
    assert session.finish()[-1] == run(engine, samples)[-1]


def test_an_empty_attempt_misses_everything_and_finishes_once(engine):
    session = engine.session(prompt="你好")
    assert session.feed(np.empty(0, np.float32)) == [session.ready]
    result = session.finish()[-1]
    assert [(one.verdict, one.start, one.tone) for one in result.syllables] == [
        ("missed", None, None)
    ] * 2
    assert result.voice is None
    assert session.feed(say("ni3")) == session.finish() == []


def test_given_boundaries_are_used_as_they_are(engine):
    samples = say(SPOKEN)
    found = run(engine, samples, prompt=SPOKEN)[-1].syllables
    spans = [(one.start + 0.003, one.end - 0.004) for one in found]
    blocks = iter(np.array_split(samples, 7))
    given = engine.syllables_at(blocks, 16000, spans, SPOKEN)[-1].syllables
    assert [(one.start, one.end) for one in given] == spans
    assert [one.tone for one in given] == [4, 2, 3, 1]
    assert run(engine, samples, prompt=SPOKEN, spans=spans)[-1].syllables == given
    with pytest.raises(InputError, match="3 marked syllables"):
        engine.syllables_at(samples, 16000, spans[:3], SPOKEN)
    with pytest.raises(InputError, match="come after"):
        engine.syllables_at(samples, 16000, spans[::-1])


@pytest.mark.parametrize(
    "samples",
    [np.zeros((2, 100)), np.zeros(100, np.int32), np.full(100, np.nan), np.full(9, np.inf), b"ab"],
)
def test_unusable_samples_are_refused_and_the_session_goes_on(engine, samples):
    session = engine.session(prompt="ma2")
    with pytest.raises(AudioError):
        session.feed(samples)
    assert (session.feed(say("ma2")) + session.finish())[-1].syllables[0].verdict == "correct"


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"sample_rate": 7999}, AudioError),
        ({"sample_rate": 192001}, AudioError),
        ({"sample_rate": "16000"}, AudioError),
        ({"prompt": ""}, PromptError),
        ({"strictness": 2}, InputError),
        ({"voice": {"mean_st": float("nan"), "spread_st": 1, "seconds": 1}}, InputError),
        ({"voice": {"pitch": 3}}, InputError),
    ],
)
def test_bad_settings_are_refused(engine, options, error):
    with pytest.raises(error):
        engine.session(**options)


def test_a_folder_without_models_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"pitch\.npz"):
        sisheng.Engine(tmp_path)


def test_memory_does_not_grow_with_the_stream(engine):
    samples, session = say("ma1", tail=9), engine.session(prompt="ma1")
    session.feed(samples)
    tracemalloc.start()
    for _ in range(40):  # until Python's and numpy's lists of free objects have filled
        session.feed(samples)
    before = tracemalloc.get_traced_memory()[0]
    for _ in range(30):
        session.feed(samples)
    grown = tracemalloc.get_traced_memory()[0] - before
    tracemalloc.stop()
    assert grown < 20_000


def test_running_needs_no_torch():
    program = "import sisheng, sys; sisheng.Engine(); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("stage", ["frontend", "encoder", "search", "verdict"])
def test_a_fault_in_one_session_spares_the_rest_of_its_batch(engine, stage):
    samples = say(SPOKEN)
    sessions = [engine.session(prompt=SPOKEN) for _ in range(3)]
    stream = sessions[1]._stream
    if stage == "frontend":
        stream.frontend._resampler = None
    elif stage == "encoder":
        stream.encoder_state = stream.encoder_state[..., 1:]
    elif stage == "search":
        stream.settler._boundaries = None
    else:
        sessions[1].prompt[0].accepted = [9]
    for session in sessions:
        session.queue(samples)
    first, _, last = engine.step(sessions)
    assert [session.ended for session in sessions] == [False, True, False]
    alone = run(engine, samples, prompt=SPOKEN)
    assert_same_syllables(first + sessions[0].finish(), alone)
    assert_same_syllables(last + sessions[2].finish(), alone)
    with pytest.raises(Exception, match=r"NoneType|state|index"):
        sessions[1].flush()


@pytest.mark.parametrize("mean_st", [60, 115])
@pytest.mark.parametrize("spread_st", [24, 60])
def test_any_voice_that_a_result_gives_is_taken_back(engine, mean_st, spread_st):
    odd = {"mean_st": mean_st, "spread_st": spread_st, "seconds": 1}
    voice = run(engine, say(SPOKEN, speaker=5), voice=odd)[-1].voice
    assert engine.session(voice=voice).voice == voice


@pytest.mark.parametrize("rate", [8000, 16000, 44100, 48000])
def test_the_browsers_pairs_of_blocks_bring_verdicts_no_later_than_single_blocks(engine, rate):
    lead, block = round(0.003 * rate), rate // 50
    samples = np.pad(say(SPOKEN, rate), (lead, 0))

    def told_s(first, size):
        session, told = engine.session(rate, SPOKEN), {}
        for chunk in np.split(samples, range(first + size, len(samples), size)):
            for event in of(Syllable, session.feed(chunk)):
                told.setdefault(event.index, session.seconds)
        return np.array(list(told.values()))

    gained_s = told_s(0, block) - told_s(lead, 2 * block)
    assert gained_s == pytest.approx([-0.003 if rate == 16000 else 0.017] * 4, abs=1e-4)
