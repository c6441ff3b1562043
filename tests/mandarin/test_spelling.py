import subprocess
import sys

from pypinyin.contrib.tone_convert import to_tone
from pypinyin.style.bopomofo import converter

from sisheng.mandarin import parse_prompt
from sisheng.mandarin.spelling import SYLLABLES, marked, zhuyin


def test_spellings_match_pypinyin():
    # pypinyin has no zhuyin for these two interjections.
    for base in SYLLABLES - {"yo", "yai"}:
        assert marked(base, 2) == to_tone(base + "2")
        assert zhuyin(base, 2) == converter.to_bopomofo(marked(base, 2))


def test_every_syllable_reads_back_from_each_spelling():
    for base in SYLLABLES | {syllable + "r" for syllable in SYLLABLES - {"e", "er"}}:
        for tone in (2, 3, 4):
            for text in (marked(base, tone), zhuyin(base, tone), f"{base.upper()}{tone}"):
                (syllable,) = parse_prompt(text)
                assert (syllable.pinyin, syllable.accepted) == (base, [tone]), text


def test_the_neutral_dot_leads_and_tone_1_is_bare():
    assert [zhuyin("ma", 1), zhuyin("ma", 5), marked("ma", 5)] == ["ㄇㄚ", "˙ㄇㄚ", "ma"]


def test_pinyin_loads_no_dictionary():
    script = (
        "import sys; from sisheng.mandarin import describe, lexicon; describe('nǐ hǎo a');"
        "print(lexicon._lines.cache_info().currsize, {'rjieba', 'pypinyin'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "0 set()"
