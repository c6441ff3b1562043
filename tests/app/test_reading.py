"""How prompts are chosen, cut up and written."""

import itertools
from typing import get_args

import pytest
from playwright.sync_api import expect

from sisheng.events import Group, Voice
from sisheng.feedback.shapes import scale_of, shape_of
from sisheng.mandarin import describe, parse_prompt
from sisheng.mandarin.contrasts import rivals_of
from sisheng.mandarin.spelling import marked, zhuyin


def test_script_notation_and_region(learner):
    learner.type_phrase("学习垃圾")
    learner.choose_setting("Traditional")
    expect(learner[".cell .written"]).to_have_text(list("學習垃圾"))
    expect(learner[".spoken"]).to_have_text(["xué", "xí", "lā", "jī"])
    learner.choose_setting("Taiwan")
    expect(learner[".spoken"]).to_have_text(["xué", "xí", "lè", "sè"])
    learner.choose_setting("Zhuyin")
    expect(learner[".spoken"]).to_have_text(["ㄒㄩㄝˊ", "ㄒㄧˊ", "ㄌㄜˋ", "ㄙㄜˋ"])


def test_a_polyphones_reading_can_be_picked_and_is_remembered(learner):
    learner.type_phrase("很长")
    expect(learner[".spoken"]).to_have_text(["hěn", "cháng"])
    learner.cells.nth(1).click()
    learner.click("zhǎng")
    expect(learner[".spoken"]).to_have_text(["hén", "zhǎng"])
    learner.page.reload()
    expect(learner[".spoken"]).to_have_text(["hén", "zhǎng"])
    learner.cells.nth(1).click()
    learner.click("cháng")
    expect(learner[".spoken"]).to_have_text(["hěn", "cháng"])


def test_built_in_decks_agree_with_the_engine(learner):
    decks = learner.page.evaluate(
        """async () => {
          const files = ["words", "sentences", "changes", "dialogues", "sounds"];
          const modules = await Promise.all(files.map((name) => import(`./app/decks/${name}.js`)));
          const {DIALOGUES, CONTRASTS, ...plain} = Object.assign({}, ...modules);
          for (const [group, {items}] of Object.entries(CONTRASTS)) plain[group] = items;
          return {...plain, ...DIALOGUES};
        }"""
    )
    for item in itertools.chain(*decks.values()):
        syllables = parse_prompt(item["prompt"])
        written = [s.citation if s.sandhi == "third_tone" else s.spoken for s in syllables]
        assert written == item["tones"], item["prompt"]
    pairs = {tuple(item["tones"]) for item in decks["TONE_PAIRS"]}
    assert pairs == set(itertools.product([1, 2, 3, 4], [1, 2, 3, 4, 5]))
    for item in decks["MINIMAL_PAIRS"]:
        one, other = ([s.pinyin for s in parse_prompt(w)] for w in item["prompt"].split("，"))
        assert one == other, item["prompt"]
    for group in get_args(Group):
        for item in decks[group]:
            one, other = parse_prompt(item["prompt"])
            assert one.spoken == other.spoken
            assert (group, other.pinyin) in [(r.group, r.pinyin) for r in rivals_of(one.pinyin)]
    sentences = [item["prompt"] for name in decks if "SENTENCES" in name for item in decks[name]]
    assert len(set(sentences)) == len(sentences) >= 300


def test_the_picture_uses_the_engines_shapes_and_scale(learner):
    for case in itertools.product([1, 2, 3, 4, 5], [None, 1, 2, 3, 4, 5], [True, False]):
        assert learner.call("../board/shapes", "shapeOf", *case) == list(map(list, shape_of(*case)))
    for spread_st in (1, 3.9, 7):
        scale = learner.call("../board/shapes", "scaleOf", {"mean_st": 90, "spread_st": spread_st})
        assert tuple(scale.values()) == pytest.approx(scale_of(Voice(90, spread_st, 10)))


def test_tone_marks_agree_with_the_engine(learner):
    readings = describe("好，绿，六，贵，熊，学，二，哪儿，我，走，略")
    cases = [({"pinyin": r.pinyin, "zhuyin": r.zhuyin}, t) for r in readings for t in range(1, 6)]
    for notation, spell in [("pinyin", marked), ("zhuyin", zhuyin)]:
        learner.call("store/settings", "saveSetting", "notation", notation)
        for reading, tone in cases:
            written = learner.call("ui/tones", "soundOf", reading, tone)
            assert written == spell(reading["pinyin"], tone)
