"""Double clicks, second thoughts, the keyboard's focus, and odd browsers."""

import json
import re

import numpy as np
from playwright.sync_api import expect

from tests.app.learner import FIXTURE, RATE, attempt, wav
from tests.recordings import say


def meanings(learner, count):
    seen = [learner["#meaning"].text_content()]
    for _ in range(count - 1):
        learner.click("Next")
        expect(learner["#meaning"]).not_to_have_text(seen[-1])
        seen.append(learner["#meaning"].text_content())
    return " ".join(seen)


def test_a_text_keeps_its_order_and_its_due_lines_come_in_between(learner):
    learner.paste_text("大 - big\n书 - book\n茶 - tea\n水 - water\n猫 - cat\n狗 - dog")
    assert meanings(learner, 7) == "big book tea water cat dog big"
    learner.call("store/journal", "merge", {"attempts": [attempt("狗", 0, [3], "wrong")]})
    learner.click("Single tones")
    learner.click("My texts")
    expect(learner["#meaning"]).to_have_text("big")
    assert meanings(learner, 4) == "big dog book tea"


def test_a_text_can_be_renamed_and_edited_and_keeps_its_readings(learner):
    learner.paste_text("很长")
    expect(learner["#speak"]).to_be_focused()
    learner.cells.nth(1).click()
    learner.click("zhǎng")
    expect(learner[".spoken"].nth(1)).to_have_text("zhǎng")
    learner.click("Edit")
    expect(learner["#text"]).to_have_value("很长")
    learner.page.keyboard.press("Escape")
    expect(learner["#speak"]).to_be_focused()
    learner.click("Edit")
    learner["#text"].fill("很长\n学习")
    learner["#text-title"].fill("<b>Week 1")
    expect(learner["#preview-summary"]).to_have_text("2 items.")
    learner["#save-text"].dblclick()
    expect(learner["#choice option"]).to_have_text(["<b>Week 1", "New text…"])
    expect(learner[".spoken"].nth(1)).to_have_text("zhǎng")
    assert [text["text"] for text in learner.export()["texts"]] == ["很长\n学习"]


def test_a_double_click_deletes_one_text_and_it_stays_gone(learner):
    learner.paste_text("苹果")
    learner["#choice"].select_option("new")
    learner["#text"].fill("香蕉")
    learner.click("Save and practise")
    learner.click("Edit")
    learner["#delete-text"].dblclick()
    expect(learner["#choice option"]).to_have_text(["苹果", "New text…"])
    learner.click("Edit")
    learner.click("Delete")
    expect(learner.notice).to_contain_text("deleted")
    expect(learner["#delete-text"]).to_be_hidden()
    expect(learner["#choice"]).not_to_contain_text("苹果")  # the notice may be the first deletion's
    learner.page.reload()
    expect(learner[".cell .written"]).to_have_text(["你", "好"])


def test_menus_and_cards_follow_the_script_and_notation(learner):
    learner.paste_text("长头发")
    learner.choose_setting("Traditional")
    learner.choose_setting("Zhuyin")
    expect(learner["#choice option"].first).to_have_text("長頭髮")
    expect(learner["[data-deck=pairs] .hanzi"]).to_have_text("雙")
    learner.cells.first.click()
    expect(learner["#detail .row button"].first).to_have_text("ㄓㄤˇ")


def test_choosing_a_syllable_plays_it_and_escape_closes_its_card(learner):
    whole = learner.hear(learner["#listen"].click)
    alone = learner.hear(learner.cells.first.click)
    assert 0.2 * len(whole[0]) < len(alone[0]) < 0.6 * len(whole[0])
    learner.page.keyboard.press("Escape")
    expect(learner["#detail"]).to_be_hidden()
    expect(learner.cells.first).to_be_focused()


def test_space_speaks_after_a_deck_is_chosen_by_keyboard(learner):
    learner["[data-deck=singles]"].press("Enter")
    expect(learner["#speak"]).to_be_focused()


def test_silence_leaves_the_last_result(learner):
    learner.say("ni2 hao3")
    verdicts = learner.verdicts()
    learner.will_say(np.zeros(RATE))
    learner.click("Speak")
    expect(learner["body"]).to_have_attribute("data-phase", "listening")
    learner.click("Stop")
    assert learner.verdicts() == verdicts != [None, None]
    learner["#hands-free"].check()
    expect(learner.notice).to_contain_text("Nothing was heard", timeout=90_000)
    assert learner.verdicts() == verdicts
    assert len(learner.hear(learner["#play-yours"].click)[0]) > 0.4 * RATE


def test_only_the_item_becomes_its_model_and_remove_removes_all(learner):
    learner.type_phrase("大家")
    learner.give_file("#import-model", "other.wav", wav(say("zhong1 guo2", RATE)))
    expect(learner.notice).to_contain_text("was not kept")
    for count, speaker in enumerate([3, 5], 1):
        learner.give_file("#import-model", "it.wav", wav(say("da4 jia1", RATE, speaker=speaker)))
        while len(learner.call("store/journal", "clipsOf", "大家")) < count:
            learner.page.wait_for_timeout(50)
    learner.click("Remove")
    expect(learner["#model-source"]).to_contain_text("synthetic")
    expect(learner["#import-model"]).to_be_focused()


def test_a_hosts_clips_are_found_however_their_pinyin_is_typed(learner):
    for phrase in "妈妈", "爸爸", "绿", "不要":
        learner.type_phrase(phrase)
        expect(learner["#model-source"]).to_contain_text("server’s recording")


def test_a_dropped_export_is_imported_and_a_dropped_recording_shows_that_it_is_read(learner):
    learner.page.evaluate("""() => {
      window.notices = [];
      const slot = document.getElementById("notice");
      new MutationObserver(() => notices.push(slot.textContent)).observe(slot, {childList: true});
    }""")
    learner.drop("said.wav", wav(say("ni2 hao3", RATE)))
    learner.wait_for_result()
    assert "Checking “said.wav”…" in learner.page.evaluate("notices")
    expect(learner.notice).to_be_empty()
    learner.drop("backup.json", FIXTURE.read_bytes())
    expect(learner.notice).to_contain_text("Imported 7 attempts")
    assert learner.export() == json.loads(FIXTURE.read_bytes())


LIKE_SAFARI = """
navigator.audioSession = {type: "auto"};
navigator.storage.persist = async () => (window.persisted = true);
const replaceSync = CSSStyleSheet.prototype.replaceSync;
CSSStyleSheet.prototype.replaceSync = function (text) {
  replaceSync.call(this, text.replaceAll("light-dark(", "unknown("));
};
"""


def test_what_safari_needs(visit):
    learner = visit(script=LIKE_SAFARI)

    def unknown(route):
        answer = route.fetch()
        route.fulfill(response=answer, body=answer.text().replace("light-dark(", "unknown("))

    learner.page.route("**/*.css", unknown)
    learner.page.reload()
    learner.hear(learner["#listen"].click)
    assert learner.page.evaluate("navigator.audioSession.type") == "playback"
    learner.say("ni2 hao3")
    assert learner.page.evaluate("navigator.audioSession.type") == "play-and-record"
    learner.wait_until("window.persisted")
    for selector, name in (".plot .contour", "stroke"), ("#speak", "background-color"):
        expect(learner[selector].first).to_have_css(name, re.compile(r"rgb\("))


def test_capture_at_384_khz(visit):
    script = """AudioContext = class extends AudioContext {
      constructor(options) { super({...options, sampleRate: 384000}); }
    };"""
    learner = visit(script=script)
    learner.type_phrase("中国")
    learner.say("zhong1 guo4")
    assert learner.verdicts() == ["correct", "wrong"]


def test_no_output_device(visit):
    learner = visit(script="AudioContext.prototype.resume = () => new Promise(() => {});")
    learner.click("Speak")
    expect(learner.notice).to_contain_text("connect headphones or a speaker")
    expect(learner["#speak"]).to_have_text("Speak")
