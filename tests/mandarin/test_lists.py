"""Word lists as people paste and export them."""

import io
import json
import sqlite3
import time
import zipfile
from compression import zstd
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sisheng.errors import InputError
from sisheng.mandarin import parse_prompt, read_list
from sisheng.mandarin.words import hsk_words

SAMPLES = Path(__file__).with_name("lists")


def read(data):
    return [
        (item.prompt, item.meaning) if not item.problem else item.line for item in read_list(data)
    ]


@pytest.mark.parametrize(
    "text",
    [
        *("\ufeff苹果\tapple\r\n\r\n", "苹果 - apple", "苹果,apple", "苹果;apple", "苹果：apple"),
        *("苹果\u3000apple", '"苹果","apple"', "apple,苹果", "1. 苹果 apple", "1\t苹果\tapple"),
        *("1,苹果,apple,,", "• 苹果 = apple\n苹果 - apple", "苹果\tpíngguǒ\tapple", "apple 苹果"),
        *("苹果 (apple)", "苹果（apple）", "苹果apple", "苹果 píngguǒ apple", "苹果 pingguo apple"),
        *("苹果 (píngguǒ) apple", "苹果 [ping2 guo3] - apple", "苹果\tㄆㄧㄥˊ ㄍㄨㄛˇ\tapple"),
        *("苹果[蘋果]\tping2guo3\tapple", "//水果/第一课\n苹果[蘋-]\tping2guo3\tapple"),
        *("苹果,蘋果,píngguǒ,apple", "苹果/蘋果\tapple", "苹果 蘋果 apple", "苹果（名）\tapple"),
        *("汉字,拼音,英文\n苹果,píngguǒ,apple", "Word\tMeaning\n苹果\tapple", "sep=;\n苹果;apple"),
        "Fruit, week 3,,\n,,\nEnglish,Pinyin,Chinese\napple,píngguǒ,苹果\n,,",
        "序号\t生词\t词性\t例句\t英文\n1\t苹果\t名\t我吃苹果。\tapple",
        "| Hanzi | Meaning |\n|---|---|\n| 苹果 | apple |",
        *("Lesson 1\n苹果 apple", "第一课 水果\n苹果\tn.\tapple", "# Fruit\n生词：\n苹果 apple"),
        *(
            "<b>苹果</b>&nbsp;\t<div>apple</div>",
            "苹果[sound:a.mp3]\tapple",
            "{{c1::苹果::fruit}}\tapple",
        ),
        "<ruby>苹<rt>píng</rt></ruby>果\t\ueab2apple\ueab3",
        "#separator:Semicolon\n#deck column:1\n#tags column:4\n中文;苹果;apple;水果",
        "水果\t苹果\tpíngguǒ\tapple",
        *("```tsv\n苹果\tapple\n```", "My words\nMot\tSens\n苹果\tapple"),
        "苹果\tapple".encode("utf-16"),
    ],
    ids=ascii,
)
def test_every_way_to_list_an_apple(text):
    assert read(text) == [("苹果", "apple")]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("我叫 Tom。我是美国人。", [("我叫 Tom。", ""), ("我是美国人。", "")]),
        ("他说：“好！”我走了。", [("他说：“好！”", ""), ("我走了。", "")]),
        (
            "我叫 Tom\nT恤 T-shirt\nTom 是我朋友",
            [("我叫 Tom", ""), ("T恤", "T-shirt"), ("Tom 是我朋友", "")],
        ),
        ("你好吗？ How are you?", [("你好吗？", "How are you?")]),
        ("A: 你好！\nB: 再见！", [("A: 你好！", ""), ("B: 再见！", "")]),
        ("3.5元\n1,000元\n好,你说", [("3.5元", ""), ("1,000元", ""), ("好,你说", "")]),
        ("苹果,,", [("苹果", "")]),
        ("ping2guo3, apple\nxiāngjiāo - banana", [("ping2guo3", "apple"), ("xiāngjiāo", "banana")]),
        ("ni3 hao3, ni3 shuo1", [("ni3 hao3, ni3 shuo1", "")]),
        ("长(zhǎng)大 grow up", [("长(zhǎng)大", "grow up")]),
        ("爸爸/爸\tbàba/bà\tdad", [("爸爸", "dad"), ("爸", "dad")]),
        (
            "书,book\n好,你说,OK\n看,to see, to look\n茶,tea",
            [("书", "book"), ("好,你说", "OK"), ("看", "to see, to look"), ("茶", "tea")],
        ),
        ('书,"book\n茶,tea\n水,water', [("书", "book"), ("茶", "tea"), ("水", "water")]),
        ("中文\tChinese\n意思\tmeaning", [("中文", "Chinese"), ("意思", "meaning")]),
        ("汉字\thànzì\tChinese characters", [("汉字", "Chinese characters")]),
        ("水果\t苹果\tapple\n水果\t香蕉\tbanana", [("苹果", "apple"), ("香蕉", "banana")]),
        ("茶\tthé\n书\tlivre", [("茶", "thé"), ("书", "livre")]),
        ("能\tcan\n和\the", [("能", "can"), ("和", "")]),
        ("书\tbook\nhello\tworld\n茶\tshū\ttea\n??\twhat", [("书", "book"), 2, 3, 4]),
        ("苹果\tpíngguǒ\t一种水果", [("苹果", "一种水果")]),
        ("", []),
    ],
    ids=ascii,
)
def test_lines_become_items_or_are_named(text, items):
    assert read(text) == items


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("长\tzhǎng\tto grow", ["zhang3"]),
        ("长\tzhang\tto grow", ["zhang3"]),
        ("行\txíng\n行\tháng", ["xing2", "hang2"]),
        ("好\thǎo, hào", ["hao3", "hao4"]),
        ("倒\tdào", ["dao4"]),
        ("东西\tdōngxī", ["dong1 xi1"]),
        ("不是\tbú shì", ["bu2 shi4"]),
        ("睡觉[睡覺]\tshui4//jiao4", ["shui4 jiao4"]),
        ("哪儿\tna3r5", ["nar3"]),
        ("得\tde", ["de5"]),
        ("他还钱。\tTā hái qián.", ["ta1 hai2 qian2"]),
    ],
)
def test_a_pinyin_column_settles_the_reading(text, said):
    prompts = [parse_prompt(item.prompt) for item in read_list(text)]
    assert [
        " ".join(f"{s.pinyin}{''.join(map(str, s.accepted))}" for s in p) for p in prompts
    ] == said


def test_plecos_xml():
    cards = """<?xml version="1.0" encoding="UTF-8"?>
    <plecoflash formatversion="2"><categories><category name="第一课"/></categories><cards>
      <card language="chinese"><entry><headword charset="tc">長</headword>
        <headword charset="sc">长</headword><pron type="hypy" tones="numbers">zhang3</pron>
        <defn>verb grow
        他长高了。</defn></entry><catassign category="第一课"/></card>
      <card language="chinese"><entry><headword charset="tc">書</headword></entry></card>
      <card language="chinese"><dictref dictid="PACE" entryid="1"/></card>
    </cards></plecoflash>"""
    assert read(cards.encode()) == [("长(zhǎng)", "verb grow 他长高了。"), ("書", ""), 3]
    for broken in cards[:200], "<?xml version='1.0'?><html/>":
        with pytest.raises(InputError, match="XML"):
            read_list(broken)


@pytest.mark.parametrize("name", ["deck.apkg", "older.apkg", "notes.txt"])
def test_ankis_own_exports(name):
    """Anki 26.09 wrote these files."""
    items = read_list((SAMPLES / name).read_bytes())
    assert [(item.prompt, item.meaning, item.problem) for item in items] == [
        ("香蕉", "banana a fruit", None),
        ("朋友", "friend", None),
        ("我喜欢你", "I like you", None),
        ("长(zhǎng)", "to grow", None),
    ]
    assert [item.audio for item in items] == [b"ID3 sound" if "apkg" in name else None, *[None] * 3]


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def deck(notes, sounds=(), schema="TABLE notes (id, mid, flds)"):
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE {schema}")
    for n, fields in enumerate(notes):
        database.execute("INSERT INTO notes VALUES (?, 1, ?)", [n, "\x1f".join(fields)])
    media = json.dumps({str(n): name for n, name in enumerate(sounds)})
    files = {str(n): sounds[name] for n, name in enumerate(sounds)}
    return zipped({"collection.anki2": database.serialize(), "media": media, **files})


def test_a_large_deck_keeps_every_word_and_reading():
    words = [word for level in range(1, 7) for word in hsk_words(level)][:5000]
    items = read_list(deck([(word.simplified, word.pinyin, word.meaning) for word in words]))
    assert {word.meaning for word in words[::50]} <= {item.meaning for item in items}
    assert 4995 <= len(items) <= 5000
    assert not any(item.problem for item in items)


def test_a_workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ["Week 1"], [], ["No.", "Hanzi", "English"], [1, "书", "book"], [2, "五", 5]:
        book.active.append(row)
    book.save(file)
    assert read(file.getvalue()) == [("书", "book"), ("五", "5")]


def test_what_cannot_be_read_is_refused_quickly_with_its_cause():
    endless = "VIEW notes AS WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM r)"
    endless += " SELECT id, 1 AS mid, '' AS flds FROM r"
    large = bytearray(zipped({"collection.anki2": b"x"}))
    size_at = large.index(b"PK\x01\x02") + 24
    large[size_at : size_at + 4] = (2**30).to_bytes(4, "little")
    for data, cause in [
        ("苹果,apple".encode("gbk"), "UTF-8"),
        (bytes(large), "too large"),
        (zipped({"collection.anki21b": zstd.compress(bytes(300 << 20), 1)}), "too large"),
        (zipped({"collection.anki2": b"not a database, whatever its name says"}), "damaged"),
        (deck([], schema=endless), "damaged"),
        (deck([("书", "book")])[:-30], "cut short"),
        (zipped({"a.txt": "书"}), "neither"),
        ("书\n" * 30_000, "too long"),
        (Path("words.csv"), "text or bytes"),
    ]:
        began = time.process_time()
        with pytest.raises(InputError, match=cause):
            read_list(data)
        assert time.process_time() - began < 10


PIECES = [*'书长學 \t\n,;"()[]/#-:。a1<>?', "shū", "book", "拼音", "word", "zhang3"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_items_that_can_be_said(text):
    for item in read_list(text):
        assert item.problem or parse_prompt(item.prompt)
