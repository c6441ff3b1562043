import os

import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

from sisheng.cli.contours import read_contour
from sisheng.errors import InputError
from sisheng.praat import (
    Contour,
    Interval,
    IntervalTier,
    Point,
    PointTier,
    read_pitch_tier,
    read_syllables,
    write_pitch_tier,
    write_text_grid,
)
from tests.recordings import say

CONTOUR = Contour(np.array([0.1, 0.25, 0.7]), np.array([110.5, 220.0, 95.25]), 0.0, 1.0)
SYLLABLES = [Interval(0.1, 0.3, "你"), Interval(0.3, 0.5, '"hǎo"'), Interval(0.6, 1.0, "吗")]
FORMS = ["text file", "short text file", "binary file"]
ENCODINGS = [("utf-8", "\n"), ("utf-8", "\r\n"), ("utf-16", "\n"), ("utf-16", "\r\n")]


def resave(path, form, encoding, newline):
    call(parselmouth.read(str(path)), f"Save as {form}", str(path))
    if form != "binary file":
        path.write_text(path.read_text("utf-8"), encoding, newline=newline)


def grid(folder, **tiers):
    write_text_grid(folder / "语 音.TextGrid", tiers, 0.0, 1.0)
    return folder / "语 音.TextGrid"


@pytest.mark.parametrize(("encoding", "newline"), ENCODINGS)
@pytest.mark.parametrize(
    "form", [*FORMS, "PitchTier spreadsheet file", "headerless spreadsheet file"]
)
def test_every_form_of_pitch_tier(tmp_path, form, encoding, newline):
    path = tmp_path / "语 音.PitchTier"
    write_pitch_tier(path, CONTOUR)
    resave(path, form, encoding, newline)
    times, f0_hz, *_ = read_contour(path)
    assert (list(times), list(f0_hz)) == (list(CONTOUR.times), list(CONTOUR.f0_hz))


@pytest.mark.parametrize(("encoding", "newline"), ENCODINGS)
@pytest.mark.parametrize("form", [*FORMS, "chronological text file"])
def test_every_form_of_text_grid(tmp_path, form, encoding, newline):
    path = grid(tmp_path, beats=PointTier([Point(0.2, "x")]), mine=IntervalTier(SYLLABLES))
    resave(path, form, encoding, newline)
    assert read_syllables(path) == SYLLABLES


def test_objects_saved_together_are_found(tmp_path):
    write_pitch_tier(tmp_path / "a", CONTOUR)
    paths = tmp_path / "a", grid(tmp_path, mine=IntervalTier(SYLLABLES))
    both = tmp_path / "praat.Collection"
    call([parselmouth.read(str(path)) for path in paths], "Save as text file", str(both))
    assert read_syllables(both) == SYLLABLES
    assert list(read_contour(both).f0_hz) == list(CONTOUR.f0_hz)


def test_a_pitch_object_gives_its_voiced_frames(tmp_path):
    pitch = parselmouth.Sound(say("ma1").astype(float), 16000).to_pitch()
    pitch.save_as_text_file(str(tmp_path / "ma.Pitch"))
    assert len(read_contour(tmp_path / "ma.Pitch").times) == pitch.count_voiced_frames() > 10


def test_a_pitch_tier_may_be_empty(tmp_path):
    write_pitch_tier(tmp_path / "quiet", Contour.from_frames(np.array([0, np.nan]), 0.01))
    contour = read_pitch_tier(tmp_path / "quiet")
    assert (len(contour.times), contour.end) == (0, 0.02)


def test_the_tier_of_syllables_is_found_or_asked_for(tmp_path):
    words = IntervalTier([Interval(0.1, 0.5, "你好")])
    path = grid(tmp_path, words=words, Syllables=IntervalTier(SYLLABLES))
    assert read_syllables(path) == SYLLABLES
    assert read_syllables(path, "words") == read_syllables(path, "1") == words.intervals
    with pytest.raises(InputError, match="--tier"):
        read_syllables(path, "phones")
    with pytest.raises(InputError, match=r'--tier .* 1 "words", 2 "mine"'):
        read_syllables(grid(tmp_path, words=words, mine=IntervalTier(SYLLABLES)))


def test_an_aligners_pauses_are_not_syllables(tmp_path):
    intervals = sorted([*SYLLABLES, Interval(0.0, 0.1, "sil"), Interval(0.5, 0.6, " ")])
    assert read_syllables(grid(tmp_path, mine=IntervalTier(intervals))) == SYLLABLES


def test_times_outside_the_recording_widen_the_grid(tmp_path):
    path = grid(tmp_path, phrases=PointTier([Point(-0.2, "0.4")]))
    assert call(parselmouth.read(str(path)), "Get time of point", 1, 1) == -0.2


def test_a_name_from_a_chinese_zip_file_is_written_and_refused_in_words(tmp_path):
    write_pitch_tier(path := tmp_path / os.fsdecode("你好".encode("gbk")), CONTOUR)
    with pytest.raises(InputError, match="not UTF-8"):
        read_pitch_tier(path)


@pytest.mark.parametrize(
    "pause", ["sp1", "spn", "pau", "-", "--", "SIL", "silB", "[noise]", "<p:>"]
)
def test_a_pause_is_no_syllable_and_a_syllable_no_pause(tmp_path, pause):
    labels = ["si1", pause, "pa", "[ma]"]
    intervals = [Interval(n / 5, (n + 1) / 5, label) for n, label in enumerate(labels)]
    found = read_syllables(grid(tmp_path, mine=IntervalTier(intervals)))
    assert [each.label for each in found] == ["si1", "pa", "[ma]"]


def test_the_wrong_file_is_named(tmp_path):
    path = grid(tmp_path, mine=IntervalTier([]))
    with pytest.raises(InputError, match="label each syllable"):
        read_syllables(path)
    with pytest.raises(InputError, match="holds a TextGrid, where one PitchTier is needed"):
        read_pitch_tier(path)
    path.write_bytes(path.read_bytes()[:150])
    with pytest.raises(InputError, match=r"Praat cannot read .*语 音"):
        read_syllables(path)
    path.write_text("0.1\t100\n0.2\thigh\n")
    with pytest.raises(InputError, match="not one of times and frequencies"):
        read_pitch_tier(path)
