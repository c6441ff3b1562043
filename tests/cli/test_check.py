import json
import subprocess
import sys

import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

from sisheng.praat import Interval, IntervalTier, read_syllables, write_text_grid
from tests.cli.encoders import FORMS
from tests.recordings import say

SAID, PROMPT = "ma1 ma2 ma4 ma4", "妈麻马骂"
VERDICTS = ["correct", "correct", "wrong", "correct"]


@pytest.fixture
def wav(record):
    return record("a.wav", SAID).name


def field(line, name):
    return [syllable[name] for syllable in json.loads(line)["syllables"]]


def test_the_table_has_verdicts_and_a_hint(cli, wav):
    status, out, _ = cli("check", wav, "--prompt", PROMPT)
    hint = field(cli("check", wav, "--prompt", PROMPT, "--json").out, "hint")[2]
    assert status == 0
    assert "✓ 妈 mā" in out
    assert "wrong: tone 4, not tone 3" in out
    assert hint["text"] in out
    assert out.endswith("3 of 4 correct, 1 wrong.\n")


def test_without_a_prompt_the_tones_are_named(cli, wav):
    assert field(cli("check", wav, "--json").out, "tone") == [1, 2, 4, 4]
    assert "4 syllables heard" in cli("check", wav).out


def test_every_form_of_recording_gives_the_verdicts_of_the_plain_wav(cli, wav, tmp_path):
    for name, (rate, save) in FORMS.items():
        save(tmp_path / name, say(SAID, rate), rate)
    status, out, _ = cli("check", wav, *FORMS, "--prompt", PROMPT, "--json")
    verdicts = {json.loads(line)["file"]: field(line, "verdict") for line in out.splitlines()}
    assert status == 0
    assert verdicts == dict.fromkeys([wav, *FORMS], VERDICTS)


def test_bad_files_are_named_and_skipped(cli, wav, tmp_path):
    (tmp_path / "cut.wav").write_bytes((tmp_path / wav).read_bytes()[:50_000])
    (tmp_path / "empty.mp3").touch()
    (tmp_path / "notes.m4a").write_text("Not a recording.")
    FORMS["float.wav"][1](tmp_path / "slow.wav", say("ma1", 4000), 4000)
    FORMS["float.wav"][1](tmp_path / "nan.wav", np.full(8000, np.nan), 16000)
    bad = ["cut.wav", "empty.mp3", "notes.m4a", "gone.wav", "slow.wav", "nan.wav"]
    status, out, err = cli("check", *bad, wav, "--prompt", PROMPT, "--json")
    assert status == 1
    assert field(out, "verdict") == VERDICTS
    assert [line.split()[1].rstrip(":") for line in err.splitlines()] == bad


def test_a_files_name_cannot_drive_the_terminal(cli, record):
    out = cli("check", record("[red]\x1b]0;x\x07.wav", "ma1").name).out
    assert out.startswith("[red]\ufffd]0;x\ufffd.wav\n")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--prompt", "hello"], "hello"),
        (["--prompt", ""], "nothing to say"),
        (["--corrected", "out.wav"], "needs --prompt"),
        (["--prompt", PROMPT, "--corrected", "a.wav", "--force"], "is an input"),
        (["--prompt", PROMPT, "--corrected", "out.mp3"], "must end in .wav"),
        (["--models", "nowhere"], "nowhere"),
        (["b.wav", "--textgrid", "out.TextGrid"], "{name}.TextGrid"),
    ],
)
def test_a_bad_option_gets_one_sentence(cli, wav, options, cause):
    assert cause in cli("check", wav, *options).refusal


def test_the_corrected_recording_passes(cli, wav):
    assert cli("check", wav, "--prompt", PROMPT, "--corrected", "right.wav").status == 0
    assert "4 of 4 correct" in cli("check", "right.wav", "--prompt", PROMPT).out


def test_the_region_chooses_the_reading(cli, record):
    arguments = "check", record("week.wav", "xing1 qi2"), "--prompt", "星期"
    assert "期 qī" in cli(*arguments).out
    assert "✓ 期 qí" in cli(*arguments, "--region", "taiwan").out


def test_praat_opens_what_is_written(cli, wav, record, tmp_path):
    record("第 二.wav", SAID)
    outputs = "--textgrid", "{name}.TextGrid", "--pitchtier", "{name}.PitchTier"
    arguments = "check", wav, "第 二.wav", "--prompt", PROMPT, *outputs, "--plot", "{name}.svg"
    line = cli(*arguments, "--json").out.splitlines()[1]
    grid, sound = tmp_path / "第 二.TextGrid", parselmouth.Sound(wav)
    assert [each.label for each in read_syllables(grid)] == ["妈 mā", "麻 má", "马 mǎ", "骂 mà"]
    assert [each.label for each in read_syllables(grid, "verdict")] == VERDICTS
    assert [each.start for each in read_syllables(grid)] == pytest.approx(field(line, "start"))
    assert parselmouth.read(str(grid)).xmax == pytest.approx(sound.duration, abs=0.01)
    middle_s = (field(line, "start")[0] + field(line, "end")[0]) / 2
    ours_hz = call(parselmouth.read("a.PitchTier"), "Get value at time", middle_s)
    assert ours_hz == pytest.approx(sound.to_pitch().get_value_at_time(middle_s), rel=0.03)
    assert "马 mǎ" in (tmp_path / "a.svg").read_text("utf-8")
    assert len(cli("fit", "a.PitchTier", "a.TextGrid").out.splitlines()) == 6
    assert "--force" in cli(*arguments).refusal


def test_silence_still_gives_files_that_open(cli, tmp_path):
    FORMS["16 bit.wav"][1](tmp_path / "quiet.wav", np.zeros(8000), 16000)
    outputs = "--textgrid", "q.TextGrid", "--pitchtier", "q.PitchTier", "--plot", "q.pdf"
    assert "No speech was heard" in cli("check", "quiet.wav", "--prompt", "你好", *outputs).out
    assert call(parselmouth.read("q.TextGrid"), "Get number of intervals", 1) == 1
    assert call(parselmouth.read("q.PitchTier"), "Get number of points") == 0
    assert (tmp_path / "q.pdf").read_bytes().startswith(b"%PDF")


def test_the_users_own_boundaries_are_kept(cli, wav, tmp_path):
    found = cli("check", wav, "--prompt", PROMPT, "--json").out
    starts, ends = np.add(field(found, "start"), 0.013), np.add(field(found, "end"), -0.007)
    tier = IntervalTier([Interval(*span, "x") for span in zip(starts, ends, strict=True)])
    write_text_grid(tmp_path / "mine.TextGrid", {"mine": tier}, 0, 3)
    arguments = "check", wav, "--boundaries", "mine.TextGrid", "--json"
    out = cli(*arguments, "--prompt", PROMPT).out
    assert (field(out, "start"), field(out, "end")) == (pytest.approx(starts), pytest.approx(ends))
    assert field(out, "verdict") == VERDICTS
    assert field(cli(*arguments).out, "tone") == [1, 2, 4, 4]
    assert "mine.TextGrid" in cli(*arguments, "--prompt", "你好").refusal


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "sisheng", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "onnxruntime", "av", "rich", "asyncio"}
    for name in "serve", "listen", "check", "grade", "fit", "intonation", "latency":
        assert f"  {name} " in done.stdout


def test_a_second_hearing_can_be_left_out(cli, record):
    command = "check", record("a.wav", "ma1 ma4"), "--prompt", "妈骂", "--json"
    live, both = (
        json.loads(cli(*command, *more).out)["syllables"] for more in (["--no-second-hearing"], [])
    )
    assert [each["verdict"] for each in both] == ["correct"] * 2
    assert live[0]["probabilities"] != both[0]["probabilities"]
