import pytest

from sisheng.errors import PromptError
from sisheng.mandarin import parse_prompt


def shown(text):
    return " ".join(
        part
        for one in parse_prompt(text)
        for part in (
            one.foreign_before and f"<{one.foreign_before}>",
            one.pinyin,
            one.foreign_after and f"<{one.foreign_after}>",
        )
        if part
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我叫Anna", "wo jiao <Anna>"),
        ("我是Tom。你呢？", "wo shi <Tom。> ni ne"),
        ("5G手机", "wu <G> shou ji"),
        ("T恤", "<T> xu"),
        ("卡拉OK", "ka la <OK>"),
        ("AA制", "<AA> zhi"),
        ("我叫 Mary Smith", "wo jiao <Mary Smith>"),
        ("她叫Zoë", "ta jiao <Zoë>"),
        ("他叫José", "ta jiao <José>"),
        ("我叫André", "wo jiao <André>"),
        ("买MP3", "mai <MP3>"),
        ("用iPhone15", "yong <iPhone15>"),
        ("有Wi-Fi吗", "you <Wi-Fi> ma"),
        ("我爱coffee", "wo ai <coffee>"),
        ("发email给我", "fa <email> gei wo"),
        ("我 like 你", "wo <like> ni"),
        ("我叫Ｔｏｍ", "wo jiao <Ｔｏｍ>"),
        ("Wǒ jiào Anna.", "wo jiao <Anna.>"),
        ("wo3 shi4 Tom", "wo shi <Tom>"),
        ("我de书", "wo de shu"),
    ],
)
def test_a_foreign_word_is_kept_beside_its_syllable(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("ni3 hoa3", "hoa3"),
        ("ni3 hoa", "hoa"),
        ("Nii hǎo", "Nii"),
        ("你hoa3", "hoa3"),
        ("你Hoa3", "Hoa3"),
        ("你hǒa", "hǒa"),
        ("你hao", "hao"),
        ("Wǒ xìng Wamg2", "Wamg2"),
        ("Hello World", "Hello"),
        ("OK", "OK"),
    ],
)
def test_mistyped_pinyin_is_still_refused(text, named):
    with pytest.raises(PromptError, match=named):
        parse_prompt(text)


def test_sandhi_does_not_cross_a_foreign_word():
    assert [one.spoken for one in parse_prompt("我和Tom好。买iPad给你")][3:5] == [3, 2]
    assert parse_prompt("不OK啊")[0].accepted == [4]
