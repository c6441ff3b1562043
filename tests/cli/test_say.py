"""`sisheng say`."""

from pathlib import Path

import pytest


def test_it_writes_speech_that_check_passes(cli):
    outcome = cli("say", "ni3", "hao3", "--out", "hello.wav", "--speed", 0.8, "--pitch", 120)
    assert outcome == (0, "", "hello.wav: ní hǎo (synthetic voice)\n")
    assert "2 of 2 correct" in cli("check", "hello.wav", "--prompt", "你好").out
    assert "exists" in cli("say", "好", "--out", "hello.wav").refusal


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["ni7", "--out", "a.wav"], "ni7"),
        (["好", "--out", "a.mp3"], ".wav"),
        (["好", "--out", "a.wav", "--speed", 9], "speed"),
    ],
)
def test_a_refusal_leaves_no_file(cli, arguments, words):
    assert words in cli("say", *arguments).refusal
    assert list(Path().iterdir()) == []


def test_check_prints_a_sound_note(cli, record):
    printed = cli("check", record("said.wav", "xi1"), "--prompt", "诗").out
    assert "Sound: Your sh sounded like x" in printed
    assert "100%" in printed
