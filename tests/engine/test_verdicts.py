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
        ([0, 0.47, 0.48, 0.05, 0], 4, ["wrong", "wrong", "unsure"]),  # neither is the one asked for
        ([0, 0, 0, 0.985, 0.015], 5, ["wrong", "unsure", "unsure"]),  # said a little fully
    ],
)
def test_alone_in_a_word_and_in_a_sentence(probabilities, asked, verdicts):
    assert [judge(probabilities, [asked], CLEAR, 0.5, among)[0] for among in (1, 2, 5)] == verdicts


def test_a_contour_that_is_no_tone_does_not_pass_as_the_nearest():
    likeliest_right = [0.9, 0.04, 0.02, 0.02, 0.02]
    evidence = Evidence(True, 0, 30, -0.5, -0.5, stray=0.8)
    assert judge(likeliest_right, [1], evidence, 0.5, 1) == ("wrong", "no_tone")
    assert judge(likeliest_right, [1], evidence, 0.0, 1) == ("unsure", "near_tie")


def test_a_contour_that_may_be_no_tone_is_in_doubt():
    verdicts = [
        judge([1, 0, 0, 0, 0], [1], CLEAR._replace(stray=stray), 0.5, 5)[0]
        for stray in (0.02, 0.15, 0.4)
    ]
    assert verdicts == ["correct", "unsure", "wrong"]


@pytest.mark.parametrize(
    ("final_s", "among", "verdict"), [(0.15, 5, "unsure"), (0.4, 5, "wrong"), (0.15, 2, "wrong")]
)
def test_a_full_tone_for_a_neutral_one_is_let_by_only_in_passing(final_s, among, verdict):
    evidence = CLEAR._replace(final_s=final_s)
    assert judge([0, 0, 0, 1, 0], [5], evidence, 0.5, among)[0] == verdict
