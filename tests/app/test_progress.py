"""Progress is kept, shown, exported and merged, and is never lost."""

import json

from playwright.sync_api import expect

from tests.app.learner import FIXTURE, RATE, attempt, wav
from tests.recordings import say

DAY_MS = 86_400_000
TABLES = ["attempts", "clips", "texts", "readings"]


def test_version_1_opens_and_exports_unchanged(learner):
    learner.import_file(FIXTURE.read_bytes())
    expect(learner.notice).to_contain_text("Imported 7 attempts, 1 clip, 1 text and 1 reading.")
    expect(learner["[data-pair='3-3']"]).to_have_text("50% of 2")
    expect(learner["[data-pair='1-2']"]).to_have_text("100% of 1")
    expect(learner["[data-pair='3-4']"]).to_have_text("–")
    expect(learner["#confusions li"]).to_have_text(["Meant tone 3, said tone 21 of 3"])
    expect(learner["#trend b"]).to_have_text(["75%", "100%"])
    assert learner.export() == json.loads(FIXTURE.read_bytes())

    learner["[data-pair='1-2']"].click()
    expect(learner["#choice"]).to_have_value("1-2")
    learner.click("My texts")
    expect(learner["#meaning"]).to_have_text("apple")
    learner.type_phrase("长")
    expect(learner[".spoken"]).to_have_text("zhǎng")
    learner.type_phrase("妈")
    expect(learner["#model-source"]).to_contain_text("your clip")


def test_what_the_first_releases_app_stored_opens_whole(visit, app_server, first_release):
    learner = visit(first=True)
    page, files = learner.page, first_release / "client_demo"

    def old_app(route):
        path = files / (route.request.url.removeprefix(app_server.url) or "index.html")
        route.fulfill(path=path) if path.is_file() else route.fallback()

    page.goto(f"{app_server.url}healthz")
    page.evaluate("""() => new Promise((done) => {
      localStorage.clear();
      indexedDB.deleteDatabase("sisheng").onsuccess = done;
    })""")
    page.context.grant_permissions(["local-network-access"])  # a routed page is from nowhere
    page.route("**/*", old_app)
    page.goto(app_server.url)
    expect(learner["#melody"]).to_be_visible()
    learner.paste_text("大家 - everyone\n很长")
    learner.say("da4 jia4")
    learner.give_file("#import-model", "teacher.wav", wav(say("da4 jia1", RATE, speaker=5)))
    expect(learner["#play-model"]).to_be_visible()
    learner.click("Next")
    learner.cells.nth(1).click()
    learner.click("zhǎng")
    expect(learner[".spoken"]).to_have_text(["hén", "zhǎng"])
    learner.choose_setting("Traditional")
    stored = learner.export()
    assert [len(stored[table]) for table in TABLES] == [1, 1, 1, 1]

    page.unroute("**/*")
    page.goto(app_server.url)
    expect(learner["#today"]).to_be_visible()
    assert learner.export() == stored
    learner.go("practice")
    expect(learner[".cell .written"]).to_have_text(["很", "長"])
    expect(learner[".spoken"]).to_have_text(["hén", "zhǎng"])
    learner.click("My texts")
    expect(learner["#model-source"]).to_contain_text("your clip")

    elsewhere = visit()
    elsewhere.import_file(json.dumps(stored).encode())
    expect(elsewhere.notice).to_contain_text("Imported")
    assert elsewhere.export() == stored


def test_a_reload_keeps_the_item_the_voice_and_the_progress(learner):
    learner.type_phrase("中国")
    learner.say("zhong1 guo4")
    learner.go("progress")
    expect(learner["[data-pair='1-2']"]).to_have_text("0% of 1")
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
