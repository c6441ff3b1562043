import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from sisheng.errors import PromptError
from sisheng.mandarin import describe
from sisheng.mandarin.spelling import SYLLABLES, without_erhua

PIECES = [
    *"一不儿兒了的地得长还都行个我你好很小子看著乾甚么年月点第十々○〇嗯𠀀",
    *"0123459.,:-+/%¥$°=~()[]（）'·˙ˇˊ \n\u200b\u0301\u0308，。“½①",
    *"ㄋㄧㄏㄠㄦㄓ丨",
    *("ni", "hao", "yi", "bu", "er", "r", "lu:", "ǎ", "nǐ", "ng", "de", "a", "km", "hao3", "r5"),
    *("(hǎo)", "(r)", "(er)", "(yī)", "2024", "13800138000"),
]
prompts = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=12).map("".join))


@settings(max_examples=1500)
@given(prompts, st.sampled_from(["mainland", "taiwan"]))
def test_any_text_is_read_or_refused(text, region):
    try:
        syllables = describe(text, region)
    except PromptError as error:
        assert str(error).isprintable()
        return
    assert syllables
    assert msgspec.json.encode(syllables)
    for one in syllables:
        assert without_erhua(one.pinyin) in SYLLABLES
        assert one.spoken in one.accepted
        assert {one.citation, *one.accepted} <= {1, 2, 3, 4, 5}
        assert 0 <= one.span[0] < one.span[1] <= len(text)
    starts = [one.span[0] for one in syllables]
    assert starts == sorted(starts)


@given(st.text("我你他长得很高一个不是还书了，", min_size=1), st.data())
def test_invisible_characters_change_nothing(text, data):
    text = "我" + text
    at = data.draw(st.integers(0, len(text)))
    invisible = data.draw(st.sampled_from("\u200b\u200d\ufeff\u2060\u00ad\u200e\ufe0f"))
    tones = [
        [(one.pinyin, one.accepted) for one in describe(form)]
        for form in (text, text[:at] + invisible + text[at:])
    ]
    assert tones[0] == tones[1]
