"""Notes on consonants and vowels, in the app."""

from playwright.sync_api import expect


def test_a_wrong_sound_is_marked_played_tracked_and_can_be_switched_off(learner):
    learner.type_phrase("诗")
    learner.say("xi1")
    assert learner.verdicts() == ["correct"]
    expect(learner.summary).to_have_text("Tone right; 1 sound to mend")
    expect(learner[".cell mark"]).to_have_text("sh")
    expect(learner[".sound-note"]).to_contain_text("lift the tip")
    aim = learner.hear(lambda: learner.click("Aim: shī"))
    heard = learner.hear(lambda: learner.click("Heard: xī"))
    assert aim[0] != heard[0]

    learner.go("progress")
    expect(learner["#sound-slips li"]).to_contain_text("Meant sh, said x · 1 of 1")
    expect(learner["#totals"]).to_contain_text("Tones right lately100%")
    learner.click("Drill")
    expect(learner["#choice"]).to_have_value("sibilants")
    expect(learner.cells).to_have_count(2)

    learner.type_phrase("诗")
    learner.check_file("xi1")
    learner.choose_setting("Zhuyin")
    expect(learner[".cell mark"]).to_have_text("ㄕ")
    learner.go("settings")
    learner["[name=sounds]"].uncheck()
    learner.go("practice")
    expect(learner.summary).to_have_text("Right")
    expect(learner[".cell mark, .sound-note"]).to_have_count(0)
