"""Each case gives a prompt and its syllables, with every accepted tone: "wo23 hen2 hao3"."""

import json

import pytest

from sisheng.errors import InputError, PromptError
from sisheng.mandarin import MAX_SYLLABLES, describe, parse_prompt
from tools.corpora.agreement import measure
from tools.manifest import read_manifest


def read(text, region="mainland"):
    likeliest = [(one.choices or [one])[0] for one in parse_prompt(text, region)]
    return " ".join(one.pinyin + "".join(map(str, sorted(one.accepted))) for one in likeliest)


def cases(table):
    rows = [row.strip().split(" = ") for row in table.strip().split("\n")]
    return pytest.mark.parametrize(("text", "expected"), rows, ids=[row[0] for row in rows])


@cases("""
    他长得很高 = ta1 zhang3 de5 hen3 gao1
    这条河很长 = zhe4 tiao2 he2 hen3 chang2
    我还没还书 = wo3 hai2 mei2 huan2 shu1
    目前还不清楚 = mu4 qian2 hai2 bu4 qing1 chu35
    他们都会说 = ta1 men5 dou1 hui4 shuo1
    首都 = shou3 du1
    第三行 = di4 san1 hang2
    拍卖行 = pai1 mai4 hang2
    这样行吗 = zhe4 yang4 xing2 ma5
    请重说 = qing3 chong2 shuo1
    太重了 = tai4 zhong4 le5
    他为我做饭 = ta1 wei4 wo3 zuo4 fan4
    他被选为班长 = ta1 bei4 xuan3 wei2 ban1 zhang3
    他穿着毛衣 = ta1 chuan1 zhe5 mao2 yi1
    他睡着了 = ta1 shui4 zhao2 le5
    那只猫只吃鱼 = na4 zhi1 mao1 zhi3 chi1 yu2
    他在教英语 = ta1 zai4 jiao1 ying1 yu3
    他得回家 = ta1 dei3 hui2 jia1
    他跑得快 = ta1 pao3 de5 kuai4
    他得了感冒 = ta1 de2 le5 gan3 mao4
    看得到 = kan4 de5 dao4
    认真地学习 = ren4 zhen1 de5 xue2 xi2
    这块地很大 = zhe4 kuai4 di4 hen3 da4
    我到了北京 = wo3 dao4 le5 bei3 jing1
    吃得了吗 = chi1 de5 liao3 ma5
    我的目的 = wo3 de5 mu4 di4
    我要约他 = wo3 yao4 yue1 ta1
    睡个好觉 = shui4 ge45 hao3 jiao4
    曾老师 = zeng1 lao3 shi1
    什么 = shen2 me5
""")
def test_polyphones_follow_their_context(text, expected):
    assert read(text) == expected


@cases("""
    一 = yi1
    一个 = yi2 ge45
    一百 = yi4 bai3
    一万 = yi2 wan4
    一起 = yi4 qi3
    不一样 = bu4 yi2 yang4
    第一天 = di4 yi1 tian1
    十一岁 = shi2 yi1 sui4
    一月一日 = yi1 yue4 yi1 ri4
    一个月 = yi2 ge45 yue4
    一二三 = yi1 er4 san1
    一九八四年 = yi1 jiu3 ba1 si4 nian2
    统一思想 = tong3 yi1 si1 xiang3
    下周一开会 = xia4 zhou1 yi1 kai1 hui4
    这星期一直忙 = zhe4 xing1 qi1 yi4 zhi2 mang2
    一年级 = yi1 nian2 ji2
    一点半 = yi14 dian3 ban4
    看一看 = kan4 yi25 kan4
    一天一天 = yi4 tian1 yi4 tian1
    不要 = bu2 yao4
    不，是 = bu4 shi4
    好不好 = hao3 bu45 hao3
    是不是 = shi4 bu25 shi4
    睡不着 = shui4 bu45 zhao2
    yī tiān = yi14 tian1
    yì tiān = yi4 tian1
    yī ge = yi12 ge5
    bú shì = bu2 shi4
""")
def test_yi_and_bu(text, expected):
    assert read(text) == expected


@cases("""
    老虎 = lao2 hu3
    小老虎 = xiao23 lao2 hu3
    洗脸水 = xi2 lian2 shui3
    我也很好 = wo23 ye23 hen2 hao3
    我喜欢你 = wo2 xi3 huan5 ni3
    等我五分钟 = deng23 wo23 wu3 fen1 zhong1
    永远美好 = yong2 yuan23 mei2 hao3
    姐姐 = jie3 jie5
    椅子 = yi3 zi5
    小姐 = xiao2 jie35
    哪里 = na2 li35
    想想 = xiang2 xiang35
    哪儿有 = nar2 you3
    你 好 = ni2 hao3
    “你”好 = ni23 hao3
    zhǎnlǎnguǎn = zhan23 lan2 guan3
    xiǎojie = xiao2 jie5
    jiějie = jie3 jie5
""")
def test_third_tones_follow_word_structure(text, expected):
    assert read(text) == expected


@cases("""
    朋友 = peng2 you5
    东西 = dong1 xi5
    学生 = xue2 sheng15
    知道 = zhi1 dao45
    今天 = jin1 tian1
    个人 = ge4 ren2
    桌子上 = zhuo1 zi5 shang45
    看看 = kan4 kan45
    天天 = tian1 tian1
    干干净净 = gan1 gan15 jing4 jing4
    去过 = qu4 guo45
    我要来 = wo3 yao4 lai2
    小孩儿 = xiao3 hair2
    鸟儿在叫 = niaor3 zai4 jiao4
    女儿 = nv3 er2
    我儿子 = wo3 er2 zi5
""")
def test_neutral_tones_and_erhua(text, expected):
    assert read(text) == expected


@cases("""
    2个 = 两个
    第2个 = 第二个
    2月2日 = 二月二日
    2年级 = 二年级
    12 = 十二
    112 = 一百一十二
    1001 = 一千零一
    2,200元 = 两千二百元
    100050000 = 一亿零五万
    2024年 = 二零二四年
    有2000年的历史 = 有两千年的历史
    2024-01-15 = 二零二四年一月十五日
    2:05 = 两点零五分
    3.14 = 三点一四
    1.5万 = 一点五万
    50% = 百分之五十
    1/3 = 三分之一
    ¥25.50 = 二十五点五元
    $2 = 两美元
    -5℃ = 零下五度
    2km = 两公里
    2-3天 = 两到三天
    5-3=2 = 五减三等于二
    3:2 = 三比二
    007 = 零零七
    打110 = 打幺幺零
    138 0013 8000 = 幺三八零零幺三八零零零
    301房间 = 三零幺房间
    80后 = 八零后
    ３年 = 三年
    1，345 = 一三百四十五
    1，000 = 一千
    1. 你好 = 你好
    1、你好 2、谢谢 = 你好谢谢
    8:00-9:30 = 八点到九点三十分
    A: 你好 = 你好
""")
def test_figures_become_the_words_that_people_say(text, expected):
    assert "".join(one.text for one in parse_prompt(text)) == expected


@cases("""
    21块 = er4 shi2 yi1 kuai4
    1.1 = yi1 dian3 yi1
    1个 = yi2 ge45
    2021年 = er4 ling2 er4 yi1 nian2
""")
def test_the_figure_one_has_sandhi(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("NI3HAO3", "ni 3 hao 3", "ni(3)hao(3)", "ni³ hao³", "niˇ haoˇ", "ni3-hao3", "nǐ3 hǎo3"),
        *("ni\u030c ha\u030co", "nǐ hɑ̌o", "nǐ haǒ", "ㄋㄧˇㄏㄠˇ", "ㄋ一ˇ ㄏㄠˇ", "ㄋㄧ3ㄏㄠ3"),
        *(
            "你\u200b好",
            "\u202a你\u00ad好\ufe0f\u202c",
            "你\u00a0好\x00",
            "你好😀",
            "①你好",
            "妳好",
        ),
        *("你 hao3", "ni3好", "你好 nǐ hǎo", "nǐ hǎo (你好)", "你nǐ好hǎo", "你好！\nNǐ hǎo!"),
        *("你好（nǐ hǎo）", "你(nǐ)好(hǎo)", "你[ㄋㄧˇ]好", "你好(ni hao)"),
    ],
)
def test_every_way_to_write_a_greeting_reads_alike(text):
    assert read(text) == "ni2 hao3"


@cases("""
    fǎngǎn = fan2 gan3
    Hànyǔ = han4 yu3
    yīnyuè = yin1 yue4
    fāng’àn = fang1 an4
    xīān = xi1 an1
    kěài = ke3 ai4
    nǚér = nv3 er2
    nǎr = nar3
    nar3 = nar3
    na3 r5 = nar3
    nǎ'er = nar3
    lue4 = lve4
    nu:e4 = nve4
    jü4 = ju4
    wǒ de péngyoumen = wo3 de5 peng2 you5 men5
    我de书 = wo3 de5 shu1
    wǒ mǎi 3 gè = wo2 mai3 san1 ge4
    ńg = en2
    ma5 = ma5
    ㄇㄚ˙ㄇㄚ = ma1 ma5
    ㄨㄛˇㄉㄜ˙ㄕㄨ = wo3 de5 shu1
    ㄋㄚˇㄦ = nar3
    ㄦˊ ˙ㄗ = er2 zi5
    ㄓㄨㄥㄨㄣˊ = zhong1 wen2
    长(cháng)大 = chang2 da4
    长大(zhǎng) = zhang3 da4
    长(zhang) = zhang3
    东西(dōngxī) = dong1 xi1
    哪儿(nǎr) = nar3
    你好（朋友） = ni2 hao3 peng2 you5
    你好，ni3 hao3 = ni2 hao3 ni2 hao3
""")
def test_spelt_syllables(text, expected):
    assert read(text) == expected


@cases("""
    看著我 = 看着我
    著急 = 着急
    顯著 = 显著
    乾淨 = 干净
    乾隆 = 乾隆
    頭髮 = 头发
    一隻貓 = 一只猫
    甚麼 = 什么
    瞭解 = 了解
    他長得很高 = 他长得很高
    人々 = 人人
    ⻓⼤ = 长大
""")
def test_other_forms_of_characters_read_like_simplified_ones(text, expected):
    assert "".join(one.simplified for one in describe(text)) == expected
    assert read(text) == read(expected)


@cases("""
    星期 = xing1 qi2
    垃圾 = le4 se4
    研究 = yan2 jiu4
    我和你 = wo3 han4 ni3
    朋友 = peng2 you35
    休息 = xiu1 xi25
    妈妈 = ma1 ma5
    办法 = ban4 fa3
    打110 = da3 yi1 yi1 ling2
""")
def test_taiwan_readings(text, expected):
    assert read(text, "taiwan") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \u200b😀！", "nothing to say"),
        ("café", '"café" is not Mandarin'),
        ("你好こんにちは", '"こんにちは" is not Mandarin'),
        ("ㄅㄆㄇ", '"ㄅㄆㄇ" is not Mandarin'),
        ("你\ud800", r'"U\+D800" is not Mandarin'),
        ("ni hao3", 'No tone was given for "ni"'),
        ("wo3 shi zhong guo ren", 'No tone was given for "zhong"'),
        ("nihao", "No tones were given"),
        ("ma10", '"ma10" has no such tone'),
        ("nǐ2", "differ"),
        ("长(ma1)", '"ma1" in brackets is not a reading of "长"'),
        ("你\ufffd", "UTF-8"),
        ("好" * (MAX_SYLLABLES + 1), "too long"),
        ("1" * 5000, "too long"),
        ("你" + " " * 10**6, "too long"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(PromptError, match=message):
        parse_prompt(text)


def test_an_unknown_region_is_refused():
    with pytest.raises(InputError, match="taiwan"):
        parse_prompt("你好", "mars")


@pytest.mark.parametrize("syllable", ["好", "hǎo ", "哪儿", "长(zhǎng)"])
def test_the_longest_prompt_is_read(syllable):
    assert len(parse_prompt(syllable * MAX_SYLLABLES)) == MAX_SYLLABLES


def test_syllables_carry_words_marks_and_the_tone_to_model():
    syllables = parse_prompt("老师，我很好！\n再见\n")
    assert [one.word for one in syllables] == [0, 0, 1, 2, 3, 4, 4]
    assert [one.punctuation for one in syllables] == ["", "，", "", "", "！", "", ""]
    assert [one.citation for one in syllables[2:5]] == [3, 3, 3]
    assert [one.spoken for one in syllables[2:5]] == [3, 2, 3]
    assert [one.sandhi for one in parse_prompt("不是一天")] == ["bu", None, "yi", None]


def test_a_reading_can_be_picked_by_replacing_its_span():
    text = "\u200b𠀀，头发长了"
    long = describe(text)[3]
    assert (long.traditional, long.marked, long.zhuyin) == ("長", "cháng", "ㄔㄤˊ")
    assert long.alternatives == ["zhang3"]
    picked = f"{text[: long.span[0]]}长(zhang3){text[long.span[1] :]}"
    grow = describe(picked)[3]
    assert (grow.marked, grow.alternatives, grow.punctuation) == ("zhǎng", ["chang2"], "")
    assert picked[slice(*grow.span)] == "长(zhang3)"


def test_traditional_forms_follow_the_word():
    written = "".join(one.traditional for one in describe("你发现我的头发干了，后来只有一只"))
    assert written == "你發現我的頭髮乾了後來只有一隻"
    assert describe("hǎo")[0].traditional is None


def test_the_reference_prompts(shared):
    for line in (shared / "prompts.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        if "error" in row:
            with pytest.raises(PromptError):
                parse_prompt(row["prompt"])
        else:
            syllables = parse_prompt(row["prompt"])
            assert [one.pinyin for one in syllables] == row["pinyin"], row
            assert [one.accepted for one in syllables] == row["accepted"], row


def test_readings_agree_with_the_corpus_and_stay_narrow(shared):
    agreement = measure(read_manifest(shared / "corpus/dev.jsonl"))["all"]
    assert agreement.share("tone") >= 0.99
    assert agreement.share("2+ tones") <= 0.04
