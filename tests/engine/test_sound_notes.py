"""Notes on consonants and vowels."""

import numpy as np
import pytest

from sisheng.events import Syllable
from sisheng.feedback.articulation import note_on
from sisheng.mandarin.contrasts import rivals_of
from sisheng.mandarin.spelling import SYLLABLES
from sisheng.units import units_of
from tests.recordings import say
from tools.evaluation.alterations import through_headset
from tools.evaluation.trial import prompt_of
from tools.manifest import read_manifest, read_samples


def heard(engine, said, prompt, **settings):
    return engine.check(say(said), prompt, sample_rate=16000, **settings)


@pytest.mark.parametrize(
    ("said", "prompt", "expected"),
    [
        ("ta4", "da4", ("initial", "d", "t")),
        ("zi1", "zhi1", ("initial", "zh", "z")),
        ("xi1", "shi1", ("initial", "sh", "x")),
        ("nan2", "lan2", ("initial", "l", "n")),
        ("fang1", "fan1", ("final", "an", "ang")),
        ("lu2", "lv2", ("final", "v", "u")),
        ("si1", "se1", ("final", "e", "i")),
    ],
)
def test_a_swapped_sound_is_named_and_its_tone_still_judged(engine, said, prompt, expected):
    result = heard(engine, said, prompt)
    (syllable,) = result.syllables
    note = syllable.sound
    assert (note.part, note.expected, note.heard, note.pinyin) == (*expected, said[:-1])
    assert (syllable.verdict, result.score, result.passed) == ("correct", 100, True)
    assert heard(engine, said, said).syllables[0].sound is None


def test_a_wrong_tone_and_a_wrong_sound_are_both_told(engine):
    syllable = heard(engine, "ta4", "da1").syllables[0]
    assert (syllable.verdict, syllable.tone, syllable.sound.heard) == ("wrong", 4, "t")


def test_taiwan_accepts_its_mergers_and_no_others(engine):
    assert heard(engine, "zi1", "zhi1", region="taiwan").syllables[0].sound is None
    assert heard(engine, "ta1", "da1", region="taiwan").syllables[0].sound


def test_the_note_comes_with_the_final_event_whatever_the_chunks(engine):
    samples, notes = say("ta1 ma1 zi1"), []
    for size in 320, len(samples):
        session = engine.session(prompt="da1 ma1 zhi1")
        events = [
            e
            for part in np.split(samples, range(size, len(samples), size))
            for e in session.feed(part)
        ]
        notes.append(
            [e.sound for e in events + session.flush() if isinstance(e, Syllable) and e.final]
        )
    assert notes[0] == notes[1]
    assert [note and note.heard for note in notes[0]] == ["t", None, "z"]


def test_every_rival_is_mutual_and_has_advice():
    for pinyin in SYLLABLES:
        for rival in rivals_of(pinyin):
            assert note_on(rival).text.endswith(".")
            if rival.pinyin in SYLLABLES:
                assert units_of(rival.pinyin)[:2] == rival.units
                assert pinyin in [back.pinyin for back in rivals_of(rival.pinyin)], rival


def test_an_unseen_speaker_gets_few_false_notes_even_by_telephone(engine, shared):
    clips = [c for c in read_manifest(shared / "corpus/dev.jsonl") if c.kind == "syllable"][::2]
    false, caught = [], []
    for clip in clips:
        samples = read_samples(clip.audio)
        for audio, rate_hz in (samples, 16000), (through_headset(samples), 8000):
            result = engine.check(audio, prompt_of(clip.bases, clip.tones), sample_rate=rate_hz)
            false.append(bool(result.syllables[0].sound))
        for rival in rivals_of(clip.bases[0])[:1]:
            result = engine.check(samples, prompt_of([rival.pinyin], clip.tones), sample_rate=16000)
            caught.append(bool(result.syllables[0].sound))
    assert np.mean(false) < 0.02
    assert np.mean(caught) > 0.7
