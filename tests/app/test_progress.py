"""Progress is kept, shown, exported and merged, and is never lost."""

import json

from playwright.sync_api import expect

from tests.app.learner import FIXTURE, attempt

DAY_MS = 86_400_000
TABLES = ["attempts", "clips", "texts", "readings"]


def test_version_1_opens_and_exports_unchanged(learner):
    learner.import_file(FIXTURE.read_bytes())
    expect(learner.notice).to_contain_text("Imported 7 attempts, 1 clip, 1 text and 1 reading.")
    expect(learner["[data-pair='3-3']"]).to_have_text("50%")
    expect(learner["[data-pair='1-2']"]).to_have_text("100%")
    expect(learner["[data-pair='3-4']"]).to_have_text("–")
    expect(learner["#confusions li"]).to_have_text(["Meant tone 3, said tone 21 of 3"])
    expect(learner["#trend b"]).to_have_text(["75%", "100%"])
    assert learner.export() == json.loads(FIXTURE.read_bytes())

    # Not 2-3: that deck may draw 苹果, and the text below would then open on its second line.
    learner["[data-pair='1-2']"].click()
    expect(learner["#choice"]).to_have_value("1-2")
    learner.click("My texts")
    expect(learner["#meaning"]).to_have_text("apple")
    learner.type_phrase("长")
    expect(learner[".spoken"]).to_have_text("zhǎng")
    learner.type_phrase("妈")
    expect(learner["#play-model"]).to_be_visible()


def test_a_reload_keeps_the_item_the_voice_and_the_progress(learner):
    learner.type_phrase("中国")
    learner.say("zhong1 guo4")
    learner.go("progress")
    expect(learner["[data-pair='1-2']"]).to_have_text("0%")
    voice = learner.call("store/settings", "setting", "voice")
    assert voice["seconds"] > 0.1

    starts = []
    learner.page.on("websocket", lambda socket: socket.on("framesent", lambda x: starts.append(x)))
    learner.page.reload()
    expect(learner["#confusions"]).to_contain_text("Meant tone 2, said tone 4")
    learner.go("settings")
    learner["#strictness"].fill("1")
    learner.go("practice")
    expect(learner[".cell .written"]).to_have_text(["中", "国"])
    learner.say("zhong1 guo2")
    [start] = [json.loads(sent) for sent in starts if isinstance(sent, str) and '"start"' in sent]
    assert (start["voice"], start["strictness"]) == (voice, 1)

    learner.go("settings")
    learner.click("Reset for another speaker")
    expect(learner["#voice"]).to_contain_text("Not heard yet")


def test_two_tabs_and_an_import_add_up(visit):
    first = visit()
    second = visit(beside=first)
    second.say("ni2 hao3")
    first.say("ni2 hao3")
    second.import_file(FIXTURE.read_bytes())
    first.go("progress")
    for tab in (first, second):
        expect(tab["#totals dd"].first).to_have_text("8")
    saved = first.export()

    elsewhere = visit()
    elsewhere.import_file(json.dumps(saved, indent=2).replace("\n", "\r\n").encode("utf-8-sig"))
    expect(elsewhere.notice).to_contain_text("Imported 9 attempts")
    assert elsewhere.export() == saved


def test_a_bad_import_changes_nothing(learner):
    learner.import_file(FIXTURE.read_bytes())
    expect(learner.notice).to_contain_text("Imported")
    good = json.loads(FIXTURE.read_bytes())
    new = attempt("新", 1, [1], "correct")
    files = [
        (FIXTURE.read_text(encoding="utf-8")[:500], "cut short"),
        ("null", "not a sisheng export"),
        ({**good, "version": 3}, "newer sisheng"),
        ({**good, "attempts": [new, {**new, "id": "x", "syllables": [None]}]}, "entry 2"),
        ({**good, "attempts": [new], "clips": [{**good["clips"][0], "pcm": "?"}]}, "clips"),
        ({**good, "texts": None}, "texts is missing"),
        ({**good, **{table: [] for table in TABLES}}, "here already"),
        ({**good, "texts": [{**good["texts"][0], "text": "改"}]}, "here already"),
    ]
    for file, words in files:
        learner.click("Dismiss")
        learner.import_file((file if isinstance(file, str) else json.dumps(file)).encode())
        expect(learner.notice).to_contain_text(words)
    learner.page.reload()
    assert learner.export() == good


def draws(learner, items, attempts, now):
    return learner.page.evaluate(
        """async ([items, attempts, now]) => {
          const {nextItem} = await import("./app/decks/schedule.js");
          let seed = 1;
          const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
          const draw = () => nextItem(items, attempts, {shown: [], now, random}).prompt;
          return Array.from({length: 400}, draw);
        }""",
        [items, attempts, now],
    )


def test_the_next_item_favours_weak_pairs_and_due_reviews(learner):
    items = [{"prompt": "weak", "tones": [2, 3]}, {"prompt": "strong", "tones": [1, 1]}]
    history = [attempt("a", i, [2, 3], "wrong") for i in range(5)]
    history += [attempt("b", i, [1, 1], "correct") for i in range(5)]
    assert draws(learner, items, history, DAY_MS).count("weak") > 300

    items = [{"prompt": f"new {i}"} for i in range(100)] + [{"prompt": "old"}]
    once = [attempt("old", 0, [1], "correct")]
    twice = [*once, attempt("old", DAY_MS, [1], "correct")]
    retried = [*once, attempt("old", 5000, [1], "correct")]
    assert draws(learner, items, once, DAY_MS // 2).count("old") == 0
    assert draws(learner, items, once, DAY_MS).count("old") > 200
    assert draws(learner, items, retried, DAY_MS).count("old") > 200
    assert draws(learner, items, twice, 2 * DAY_MS).count("old") == 0
    assert draws(learner, items, twice, 5 * DAY_MS).count("old") > 200
