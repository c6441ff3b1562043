"""Dropped files, and native models: imported, recorded or served."""

import os

import numpy as np
from playwright.sync_api import expect

from tests.app.learner import RATE, wav
from tests.cli.encoders import FORMS
from tests.recordings import say
from tests.server.process import Server
from tests.source import Source, mp3


def test_dropped_files_of_any_common_form_give_the_same_verdicts(learner, tmp_path):
    learner.type_phrase("中国")
    for name in [
        "王 小明：第一课.WAV",
        "telephone.wav",
        "left silent.wav",
        "inverted.wav",
        "lossless.flac",
        "editor.mp3",
        "voice memo.m4a",
        "opus.ogg",
        "no duration.webm",
    ]:
        rate, save = FORMS[name]
        save(tmp_path / name, say("zhong1 guo4", rate), rate)
        learner.drop(name, (tmp_path / name).read_bytes())
        expect(learner.summary).to_be_visible()
        assert learner.verdicts() == ["correct", "wrong"], name
    assert learner.export()["attempts"] == []


def test_a_file_that_cannot_be_graded_says_why(learner):
    for name, contents, words in [
        ("empty.wav", b"", "is not a recording"),
        ("<b>notes.wav", b"some text", "is not a recording"),
        ("lecture.wav", wav(np.zeros(301 * 3000), 3000), "is longer than 300 seconds"),
    ]:
        learner.drop(name, contents)
        expect(learner.notice).to_contain_text(f"“{name}” {words}")
    learner.drop("quiet.wav", wav(np.zeros(RATE)))
    expect(learner.summary).to_have_text("Nothing was heard")
    expect(learner["#replay"]).to_be_hidden()


def test_a_served_clip_is_found_by_either_script(learner):
    learner.type_phrase("学习")
    expect(learner["#model-source"]).to_contain_text("server’s recording")
    assert all(line[-1] > min(line) for line in learner.lines("model"))
    samples, rate = learner.hear(learner["#listen"].click)
    assert len(samples) > 0.3 * rate
    learner.type_phrase("学校")
    expect(learner["#model-source"]).to_contain_text("synthetic")
    assert not any(learner.lines("model"))


def test_an_imported_model_lies_over_the_learners_contour_and_is_kept(learner):
    learner.type_phrase("大家")
    learner.give_file("#import-model", "teacher.wav", wav(say("da4 jia1", RATE, speaker=5)))
    expect(learner["#key-model"]).to_be_visible()
    learner.page.reload()
    expect(learner["#key-model"]).to_be_visible()
    learner.check_file("da4 jia1")
    # The woman's model and the man's try meet on the five-level scale.
    model, own = (np.median(learner.lines(kind)[1]) for kind in ("model", "contour"))
    assert abs(model - own) < 2

    learner.click("Remove")
    expect(learner["#model-source"]).to_contain_text("synthetic")
    learner.click("Undo")
    expect(learner["#model-source"]).to_contain_text("your clip")


def test_a_recorded_model_is_not_taken_for_the_learner(learner):
    learner.type_phrase("大家")
    learner.will_say(say("da4 jia1", RATE, speaker=5))
    learner.click("Record")
    expect(learner["#model-source"]).to_contain_text("your clip")
    assert learner.call("store/settings", "setting", "voice") is None
    saved = learner.export()
    assert ([clip["item"] for clip in saved["clips"]], saved["attempts"]) == (["大家"], [])


def test_native_recordings_come_on_one_click_and_only_with_the_items_reading(visit, tmp_path):
    words = {"大家": mp3("da4 jia1"), "中国": mp3("zhong4 guo4")}
    with Source(words, {"da4": mp3("da4")}) as source:
        where = {"SISHENG_RECORDINGS": str(tmp_path), "SISHENG_RECORDINGS_MIRROR": source.url}
        with Server(env=os.environ | where) as server:
            learner = visit(server.url)
            learner.type_phrase("大家")
            expect(learner["#model-source"]).to_contain_text("synthetic")
            learner["#offer-natives"].click()
            expect(learner["#natives-offer"]).to_contain_text("108 MB, under the licence CC BY-SA")
            assert source.asked == []
            source.troubles = {"中国.mp3": 429}
            learner.click("Download")
            expect(learner["#natives-state"]).to_contain_text("refused")
            source.troubles = {}
            learner.click("Try again")
            expect(learner["#natives-state"]).to_contain_text("They are here")
            learner.go("practice")
            expect(learner["#model-source"]).to_contain_text("Yue Tan")
            for phrase, voice in ("中国", "synthetic"), ("大", "Chen Wang"), ("小", "synthetic"):
                learner.type_phrase(phrase)
                expect(learner["#model-source"]).to_contain_text(voice)
