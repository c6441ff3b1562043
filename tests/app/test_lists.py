"""The learner's own texts and word lists."""

import json

from playwright.sync_api import expect

from tests.app.learner import FIXTURE, RATE, attempt, wav
from tests.mandarin.test_lists import deck
from tests.recordings import say

SECOND_FIXTURE = FIXTURE.with_name("progress-v2.json")


def test_a_text_is_previewed_then_read_in_order_and_can_be_deleted(learner):
    learner.click("My texts")
    learner["#text"].fill("我很忙。你呢？\n好ni7")
    expect(learner["#preview-summary"]).to_have_text("2 items. 1 line cannot be used.")
    expect(learner["#preview li"].first).to_contain_text("Line 2")
    assert learner.export()["texts"] == []
    learner.go("practice")
    learner.click("Save and practise")
    expect(learner.cells).to_have_count(3)
    learner.click("Next")
    expect(learner[".cell .written"]).to_have_text(["你", "呢？"])
    learner.click("Edit")
    learner.click("Delete")
    expect(learner["#text"]).to_be_visible()
    learner.click("Undo")
    expect(learner["#stage"]).to_be_visible()


def test_a_reading_belongs_to_its_item(learner):
    learner.paste_text("长\tzhǎng\tto grow\n长\tcháng\tlong")
    expect(learner[".spoken"]).to_have_text(["zhǎng"])
    learner.click("Next")
    expect(learner[".spoken"]).to_have_text(["cháng"])
    learner.type_phrase("很长")
    learner.cells.nth(1).click()
    learner.click("zhǎng")
    expect(learner[".spoken"]).to_have_text(["hén", "zhǎng"])
    learner.click("My texts")
    learner["#choice"].select_option(index=learner["#choice option"].count() - 1)
    learner["#text"].fill("很长")
    learner.click("Save and practise")
    expect(learner[".spoken"]).to_have_text(["hěn", "cháng"])


def test_a_cards_own_sound_is_its_model(learner):
    learner.click("My texts")
    cards = deck([["妈", "mother", "[sound:ma.wav]"]], {"ma.wav": wav(say("ma1", RATE))})
    learner.give_file("#open-list", "words.apkg", cards)
    expect(learner["#preview"]).to_contain_text("with sound")
    learner.click("Save and practise")
    expect(learner["#model-source"]).to_contain_text("your clip")
    samples, rate = learner.hear(learner["#listen"].click)
    assert len(samples) > 0.2 * rate
    assert learner.export()["version"] == 2


def test_version_2_opens_and_exports_unchanged(learner):
    learner.import_file(SECOND_FIXTURE.read_bytes())
    expect(learner.notice).to_contain_text("Imported")
    assert learner.export() == json.loads(SECOND_FIXTURE.read_bytes())
    learner.go("practice")
    learner.click("My texts")
    expect(learner[".spoken"]).to_have_text(["zhǎng"])


def test_a_text_of_version_1_keeps_its_history(learner):
    old = {**json.loads(FIXTURE.read_bytes()), "attempts": [attempt("长", 1, [2], "correct")]}
    old["texts"], old["readings"] = [{"id": "t", "time": 1, "text": "长\tzhǎng\tto grow"}], []
    learner.import_file(json.dumps(old).encode())
    learner.go("practice")
    learner.click("My texts")
    expect(learner[".spoken"]).to_have_text(["zhǎng"])
    learner.say(say("zhang3", RATE, speaker=5))  # the man says it in creak, with little pitch
    learner.go("progress")
    expect(learner["#totals dd"].first).to_have_text("2")
    assert [one["item"] for one in learner.export()["attempts"]] == ["长", "长"]
