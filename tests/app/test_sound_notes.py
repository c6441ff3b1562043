"""Notes on consonants and vowels, in the app."""

from playwright.sync_api import expect


def test_a_wrong_sound_is_marked_played_tracked_and_can_be_switched_off(learner):
    learner.type_phrase("科")
    learner.say("ge1")
    assert learner.verdicts() == ["correct"]
    expect(learner.summary).to_have_text("Tone right; 1 sound to mend")
    expect(learner[".cell mark"]).to_have_text("k")
    expect(learner[".sound-note"]).to_contain_text("puff of air")
    aim = learner.hear(lambda: learner.click("Aim: kē"))
    heard = learner.hear(lambda: learner.click("Heard: gē"))
    assert len(aim[0]) > len(heard[0])

    learner.go("progress")
    expect(learner["#sound-slips li"]).to_contain_text("Meant k, said g · 1 of 1")
    expect(learner["#totals"]).to_contain_text("Tones right lately100%")
    learner.click("Drill")
    expect(learner["#choice"]).to_have_value("aspiration")
    expect(learner.cells).to_have_count(2)

    learner.type_phrase("科")
    learner.check_file("ge1")
    learner.choose_setting("Zhuyin")
    expect(learner[".cell mark"]).to_have_text("ㄎ")
    learner.go("settings")
    learner["[name=sounds]"].uncheck()
    learner.go("practice")
    expect(learner.summary).to_have_text("Right")
    expect(learner[".cell mark, .sound-note"]).to_have_count(0)
