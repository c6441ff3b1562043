import pytest

from sisheng.events import Target
from sisheng.feedback.score import Likeness, score_of, scored
from tests.feedback.builders import attempt


@pytest.mark.parametrize(
    ("verdicts", "score"),
    [
        ("correct correct wrong missed", 50),
        ("correct correct unsure unsure", 100),
        ("correct wrong wrong unsure", 33.3),
        ("correct unsure unsure", None),
        ("", None),
    ],
)
def test_doubt_neither_lowers_a_score_nor_earns_one(verdicts, score):
    assert score_of(verdicts.split()) == score


@pytest.mark.parametrize(
    ("said", "slope", "score"),
    [("ma1 ma2 ma3 ma4", 0, None), ("ma1 ma2 ma3 ma4", 20, 100), ("ma1 ma1 ma1 ma1", 0, 100)],
)
def test_moving_tones_earn_nothing_on_one_note(said, slope, score):
    *_, result, prompt = attempt(said, said)
    for one in result.syllables:
        one.target = Target(slope, 90, 0.02)
    assert scored(result, prompt, Likeness(0, 0)).score == score
