import pytest

from sisheng.feedback.score import score_of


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
