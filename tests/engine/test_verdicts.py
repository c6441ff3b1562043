"""How much doubt a verdict allows, by where the syllable stands."""

import pytest

from sisheng.mandarin import parse_prompt
from sisheng.pipeline.verdicts import Evidence, judge, phrase_length

CLEAR = Evidence(has_pitch=True, clipped_share=0, above_noise_db=30, match=0, recent_match=0)


def test_a_phrase_runs_between_pauses():
    prompt = parse_prompt("好，谢谢。我们明天去北京")
    assert [phrase_length(prompt, n) for n in range(len(prompt))] == [1, 2, 2, *[5] * 7]


@pytest.mark.parametrize(
    ("probabilities", "asked", "verdicts"),
    [
        ([0.94, 0, 0, 0.06, 0], 4, ["wrong", "unsure", "unsure"]),
        ([0.97, 0, 0, 0.03, 0], 4, ["wrong", "wrong", "unsure"]),
        ([0.99, 0, 0, 0.01, 0], 4, ["wrong", "wrong", "wrong"]),
        ([0, 0.45, 0.47, 0.08, 0], 4, ["wrong", "wrong", "unsure"]),  # neither is the one asked for
        ([0, 0, 0, 0.985, 0.015], 5, ["wrong", "unsure", "unsure"]),  # said a little fully
    ],
)
def test_alone_in_a_word_and_in_a_sentence(probabilities, asked, verdicts):
    assert [judge(probabilities, [asked], CLEAR, 0.5, among)[0] for among in (1, 2, 5)] == verdicts
