"""Speaking to the app, with real recordings as the microphone."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.app.learner import RATE, attempt, wav
from tests.recordings import say


def heard_tones(engine, sound, prompt):
    samples, rate = sound
    pause = np.zeros(rate // 2)
    session = engine.session(sample_rate=rate, prompt=prompt)
    session.feed(np.concatenate([pause, samples, pause]).astype(np.float32))
    return [syllable.tone for syllable in session.finish()[-1].syllables]


def test_one_click_on_a_first_visit_gives_live_feedback(learner):
    expect(learner[".cell .written"]).to_have_text(["你", "好"])
    expect(learner[".citation, .spoken"]).to_have_text(["nǐ", "ní", "hǎo"])
    expect(learner["#rules"]).to_contain_text("Before another third tone")
    expect(learner["footer"]).to_contain_text("tones alone")

    learner.will_say(say("ni2 hao3", RATE, gap=0.8))
    learner.page.evaluate("""() => {
      window.seen = new Set();
      new MutationObserver(() => {
        const [first, second] = document.querySelectorAll(".cell");
        const line = first.querySelector(".contour").getAttribute("d");
        if (line && !first.dataset.verdict) seen.add("pitch before its verdict");
        if (first.dataset.verdict && !second.dataset.verdict) seen.add("one verdict at a time");
        if (/scaleX\\(0\\.[5-9]/.test(document.querySelector(".meter i").style.transform))
          seen.add("level");
      }).observe(document.body, {subtree: true, attributes: true});
    }""")
    learner.click("Speak")
    learner.wait_for_result()

    assert learner.page.evaluate("seen.size") == 3, learner.page.evaluate("[...seen]")
    assert learner.verdicts() == ["correct", "correct"]
    expect(learner[".cell .verdict"]).to_have_text(["right", "right"])
    expect(learner["#announcement"]).to_contain_text("Both tones right")
    rising, low = learner.lines("contour")
    assert rising[-1] > min(rising) + 0.5
    assert np.mean(low) < np.mean(rising)
    assert all(learner.lines("target"))


def test_a_wrong_tone_is_explained_and_corrected(learner, engine):
    learner.type_phrase("中国")
    learner.say("zhong1 guo4")
    assert learner.verdicts() == ["correct", "wrong"]
    expect(learner.cells.nth(1)).to_have_accessible_name(
        re.compile("guó ?, tone 2, wrong, you said 4")
    )
    expect(learner["#hints"]).to_contain_text("You said tone 4")
    expect(learner["#announcement"]).to_contain_text("You said tone 4")

    yours = learner.hear(learner["#play-yours"].click)
    corrected = learner.hear(learner["#play-corrected"].click)
    assert heard_tones(engine, yours, "中国") == [1, 4]
    assert heard_tones(engine, corrected, "中国") == [1, 2]
    alone = learner.hear(lambda: learner.click("Corrected: 国"))
    assert len(alone[0]) < 0.6 * len(corrected[0])

    # A new attempt makes the server drop the audio, so the page has to send it again.
    learner["#hands-free"].check()
    expect(learner["body"]).to_have_attribute("data-phase", "listening")
    learner.click("Stop")
    learner["#slow"].check()
    slow = learner.hear(learner["#play-corrected"].click)
    assert len(slow[0]) > 1.3 * len(corrected[0])


def test_playback_is_never_graded(learner, engine):
    learner.type_phrase("mā mà")
    learner.will_say(np.zeros(RATE))
    learner.click("Speak")
    expect(learner["body"]).to_have_attribute("data-phase", "listening")
    samples, rate = learner.hear(lambda: learner.click("Listen"))
    assert len(samples) > 0.4 * rate
    assert learner.page.evaluate("played[0].phase") == "idle"

    learner["#slow"].check()
    learner.hear(lambda: learner.page.keyboard.press("Escape") or learner.click("Listen"))
    learner.click("Speak")
    learner.wait_until("document.body.dataset.phase === 'listening'")
    assert learner.page.evaluate("played.every(sound => sound.over)")
    assert learner.export()["attempts"] == []


def test_each_deck_can_be_practised(visit):
    """One item of each deck is due for review, and the fixed draw always takes a due item."""
    decks = [
        ("Single tones", "Tone 4", "大", "da4"),
        ("Tone pairs", "Tone 1 + tone 2", "中国", "zhong1 guo2"),
        ("Minimal pairs", None, "买，卖", "mai3 mai4"),
        ("HSK words", "HSK 1", "看", "kan4"),
        ("Sentences", "Level 1", "没问题。", "mei2 wen4 ti2"),
    ]
    learner = visit(script="Math.random = () => 0;")
    due = [attempt(item, 0, [1], "wrong") for _, _, item, _ in decks]
    learner.call("store/journal", "merge", {"attempts": due})
    for deck, choice, item, speech in decks:
        learner.click(deck)
        if choice:
            expect(learner["#choice"]).to_contain_text(choice)
        expect(learner["#board"]).to_contain_text(item[0])
        expect(learner["#meaning"]).to_have_text(re.compile("^(?!Say this)"))
        learner.say(speech)
        assert set(learner.verdicts()) == {"correct"}, deck
    said = learner.export()["attempts"][len(due) :]
    assert [each["item"] for each in said] == [item for _, _, item, _ in decks]


def test_free_speech_shows_the_tones_heard(learner):
    learner.click("Free speech")
    learner.will_say("zhong1 lai2 kan4")
    learner.click("Speak")
    expect(learner[".cell[data-verdict]"]).to_have_count(3)
    learner.click("Stop")
    expect(learner.summary).to_have_text("Heard 3 syllables")
    expect(learner[".cell[data-verdict] .written"]).to_have_text(["1", "2", "4"])


def test_hands_free_corrects_retries_and_goes_on(learner):
    learner.paste_text("大 - big\n书 - book\n茶 - tea")
    # The microphone stays open, so one file holds both tries, and room for the correction.
    learner.will_say(np.concatenate([say("da1", RATE, tail=8), say("da4", RATE)]))
    learner["#hands-free"].check()
    expect(learner.cells).to_have_attribute("data-verdict", "wrong")
    expect(learner["#meaning"]).to_have_text("book")
    expect(learner["body"]).to_have_attribute("data-phase", "listening")
    assert learner.verdicts() == [None]
    assert learner.page.evaluate("played.map(sound => sound.phase)") == ["idle"]
    learner.click("Stop")
    expect(learner["body"]).to_have_attribute("data-phase", "idle")
    attempts = learner.export()["attempts"]
    assert [attempt["syllables"][0]["verdict"] for attempt in attempts] == ["wrong", "correct"]


def test_the_keyboard_is_enough_and_a_new_item_wipes_the_result(learner):
    press = learner.page.keyboard.press
    press("/")
    learner.page.keyboard.type("ma1")
    press("Enter")
    expect(learner["#speak"]).to_be_focused()
    learner.will_say("ma4")
    press("Space")
    learner.wait_for_result()
    learner.hear(lambda: press("c"))

    press("n")
    assert not any(learner.verdicts())
    assert not any(learner.lines("contour"))
    assert learner["#feedback"].is_hidden()
    assert learner["#announcement"].text_content() == ""
    press("p")
    expect(learner[".cell .written"]).to_have_text(["mā"])
    assert learner.verdicts() == [None]


def test_changing_the_item_in_mid_attempt_leaves_nothing_behind(learner):
    learner.type_phrase("妈妈骂马")
    learner.will_say(say("ma1 ma1 ma4 ma3", RATE, gap=1))
    learner.click("Speak")
    expect(learner.cells.first).to_have_attribute("data-verdict", "correct")
    learner.type_phrase("今天天气")
    expect(learner["body"]).to_have_attribute("data-phase", "idle")
    assert learner.export()["attempts"] == []
    assert learner.verdicts() == [None] * 4
    assert not any(learner.lines("contour"))


def test_a_sentence_gets_its_phrase_curve_and_advice(learner):
    learner.type_phrase("明天他要去北京看电影。")
    speech = say("ming2 tian1 ta1 yao4 qu4 bei3 jing1 kan4 dian4 ying3", RATE, gap=0.5)
    learner.drop("halting.wav", wav(speech))
    expect(learner["#key-phrase"]).to_be_visible()
    assert sum(map(bool, learner.lines("phrase"))) >= 9
    expect(learner[".advice"].first).to_contain_text("Phrasing.")
    expect(learner["#announcement"]).to_contain_text("Phrasing.")


def test_the_board_follows_a_learner_who_goes_back_to_mend_a_word(learner):
    learner.type_phrase("去年买车")
    learner.will_say(say("qu4 nian2 mai4 che1 mai3 che1", RATE, gap=0.3))
    learner.click("Speak")
    expect(learner.cells.nth(2)).to_have_attribute("data-verdict", "wrong")
    learner.wait_for_result()
    assert learner.verdicts() == ["correct"] * 4
    expect(learner.summary).to_have_text("All 4 tones right")
