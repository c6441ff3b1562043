"""A new learner's first days: the lesson, a step of the path, Today, the ear and shadowing."""

import json

import pytest
from playwright.sync_api import expect

from tests.app.learner import attempt
from tests.app.test_speaking import heard_tones

DAY_MS = 86_400_000
SEEDED = "let seed = 7; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;"
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


class Hands:
    """Works the page by touch, or by keys alone."""

    def __init__(self, learner, by_keys):
        self.learner, self.page, self.by_keys = learner, learner.page, by_keys

    def press(self, selector, key=None):
        control = self.learner[selector]
        expect(control).to_be_visible()
        if not self.by_keys:
            self.page.wait_for_timeout(500 * (selector == "#begin"))  # or it is half a double tap
            return control.tap()
        for _ in range(0 if key else 60):
            if control.evaluate("one => one === document.activeElement"):
                break
            self.page.keyboard.press("Tab")
        return self.page.keyboard.press(key or "Enter")

    def speak(self, pinyin):
        self.learner.will_say(pinyin)
        self.press("#speak", "Space")
        self.learner.wait_for_result()

    def go_through(self, speech):
        """To the summary. `speech` gives what to say for a card, if anything. Returns the cards."""
        learner, cards = self.learner, []
        expect(learner["#guide-view"]).to_be_visible()
        while (kind := learner["#guide-view"].get_attribute("data-kind")) != "done":
            label, said = learner["#guide-label"].text_content(), None
            if kind == "tell":
                self.press("#begin", "Space")
            elif kind == "pick":
                expect(learner["#guide-quiz .quiz-choices button"].first).to_be_enabled()
                self.press("#guide-quiz .quiz-choices > :first-child", "1")
                if "That was" in learner["#guide-quiz .cue"].text_content():
                    self.press("#guide-quiz .quiz-play", "Space")
            else:
                said = learner.readings()
                if kind != "listen" and (words := speech(label, said)):
                    self.speak(words)
                self.press("#next", "n")
            cards.append((kind, label, said))
            expect(learner["#guide-progress"], str(cards)).to_have_js_property("value", len(cards))
        return cards


def only(count):
    """Says the first few cards rightly."""
    left = list(range(count))
    return lambda _, pinyin: left and [left.pop(), pinyin][1]


def a_day_passes(learner):
    learner.page.evaluate(f"Date.now = ((now) => () => now() + {DAY_MS})(Date.now)")
    learner.go("ear")
    learner.go("learn")


@pytest.mark.parametrize("by_keys", [False, True], ids=["phone", "keyboard"])
def test_the_lesson_a_step_and_two_days(visit, by_keys):
    learner = visit(first=True, script=SEEDED, **({} if by_keys else PHONE))
    hands = Hands(learner, by_keys)
    cards = hands.go_through(lambda label, pinyin: label != "Say" and pinyin)
    assert [said for kind, _, said in cards if kind == "say"][:4] == ["ma1", "ma2", "ma3", "ma4"]
    assert learner.page.evaluate("played.length") >= 5
    expect(learner["#outcome-totals"]).to_contain_text("Heard right1 of 4")
    assert learner.call("store/settings", "setting", "voice")["seconds"] >= 1.5
    hands.press("#finish", "Space")

    step = "#path section:first-child li:first-child button"
    before = int(learner[f"{step} small:text('of 10')"].text_content().split()[0])
    assert before >= 3
    hands.press(step)
    expect(learner["#guide-text"]).to_contain_text("Every syllable has a tune")
    cards = hands.go_through(only(2))
    assert [kind for kind, _, _ in cards] == ["tell", *["listen"] * 3, *["pick"] * 4, *["say"] * 6]
    hands.press("#finish", "Space")
    expect(learner[f"{step} small"]).not_to_have_text(f"{before} of 10 right")

    a_day_passes(learner)
    expect(learner["#today-note"]).to_contain_text("items due")
    hands.press("#today")
    wrongly = {"ma1": "ma4", "ma4": "ma4"}
    cards = hands.go_through(lambda label, pinyin: label == "Due" and wrongly.get(pinyin))
    assert {("recall", "Due", "ma1"), ("recall", "Due", "ma4")} < set(cards)
    assert {"Pick", "New"} < {label for _, label, _ in cards}
    expect(learner["#outcome-totals"]).to_contain_text("Said right1 of 2")
    expect(learner["#outcome-missed li"]).to_have_text(["妈māmother"])
    hands.press("#finish", "Space")

    a_day_passes(learner)
    hands.press("#today")
    due = [said for _, label, said in hands.go_through(only(0)) if label == "Due"]
    assert "ma1" in due
    assert "ma4" not in due


def test_the_lesson_can_be_skipped_and_does_not_come_back(visit):
    learner = visit(first=True)
    learner.page.reload()
    learner.click("Skip the lesson")
    expect(learner["#today"]).to_be_visible()
    learner.page.goto(learner.page.url.replace("#learn", ""))
    expect(learner["#today"]).to_be_visible()
    learner.click("The first lesson")
    learner.click("Start")
    learner.go("practice")
    expect(learner[".cell .written"]).to_have_text(["你", "好"])


def plan_for_today(learner, attempts, texts=()):
    learner.call("store/journal", "merge", {"attempts": attempts, "texts": list(texts)})
    return [(c["label"], c["item"]) for c in learner.call("course/plans", "today")["cards"]]


def test_today_draws_on_every_deck_and_text_but_not_on_what_is_gone(learner):
    text = {"id": "t", "time": 1, "text": "猫咪", "items": [{"prompt": "猫咪", "meaning": "puss"}]}
    tried = ["猫咪", "米饭", "经济", "没问题。", "删掉的课文"]
    attempts = [attempt(item, n, [3, 4], "wrong") for n, item in enumerate(tried)]
    attempts += [{**attempt("打的字", 9, [3, 4], "wrong"), "typed": True}]
    cards = plan_for_today(learner, attempts, [text])
    due = [item for label, item in cards if label == "Due"]
    assert [item["prompt"] for item in due] == [*tried[:4], "打的字"]
    assert all(item["meaning"] for item in due)
    assert [item["tones"] for label, item in cards if label == "Weak pair"] == [[3, 4]]
    learner.go("progress")
    expect(learner["#totals dd"].last).to_have_text("5")
    expect(learner["#due li"].first).to_have_text("猫咪māo mīpuss")


def test_today_stays_short_however_much_is_due(learner):
    words = learner.page.evaluate("fetch('v1/words/3').then((answer) => answer.json())")
    cards = plan_for_today(learner, [attempt(w["prompt"], 0, [1], "wrong") for w in words])
    assert 10 <= sum(label == "Due" for label, _ in cards) <= 15
    assert len(cards) <= 25


def test_progress_shows_how_a_pair_has_moved(learner):
    verdicts = ["wrong"] * 3 + ["correct"] * 4 + ["wrong"]
    attempts = [attempt("美国", n, [3, 2], verdict) for n, verdict in enumerate(verdicts)]
    learner.call("store/journal", "merge", {"attempts": attempts})
    learner.go("progress")
    expect(learner["#moves li"]).to_have_text(["Tone 3 + tone 225% of 4 → 75% of 4"])


def test_the_ear_needs_no_microphone_and_scores_only_what_was_heard(visit, engine):
    learner = visit(permissions=[], script=SEEDED)
    learner.go("ear")
    choices, pitches = learner["#ear-quiz .quiz-choices button"], set()
    question = learner.hear(lambda: learner.click("Start"))
    learner.page.keyboard.press("Escape")
    if not choices.first.is_enabled():  # a slow machine may have played it all by now
        learner.page.keyboard.press("1")
        assert "right" not in learner["#ear-score"].text_content()
    learner["#ear-view [data-setting=slow]"].check()
    assert len(learner.hear(lambda: learner.click("Again"))[0]) > 1.2 * len(question[0])
    [tone] = heard_tones(engine, question, f"{learner['#ear-quiz .quiz-word'].text_content()}1")
    choices.nth(tone % 4).click()
    expect(learner["#ear-quiz .cue"]).to_contain_text(f"That was tone {tone}")
    expect(learner["#ear-score"]).to_have_text("0 of 1 right")

    def note_voice(message):
        if isinstance(message, str) and '"say"' in message:
            pitches.add((json.loads(message)["voice"] or {}).get("mean_st"))

    learner.page.on("websocket", lambda socket: socket.on("framesent", note_voice))
    learner.page.reload()
    learner["#ear-pairs"].check()
    for _ in range(8):
        learner.hear(learner["#ear-quiz .quiz-skip"].click)
    assert len(pitches - {None}) >= 3
    expect(learner.notice).to_be_empty()


def test_the_ear_asks_most_about_what_is_mixed_up(visit):
    learner = visit(script=SEEDED)
    mixed = [attempt("麻", n, [2], "wrong") for n in range(10)]
    learner.call("store/journal", "merge", {"attempts": mixed})
    tones = learner.page.evaluate("""async () => {
      const {weakItem, LONE_SYLLABLES} = await import("./app/ear/questions.js");
      return Array.from({length: 200}, () => weakItem(LONE_SYLLABLES).tones[0]);
    }""")
    assert tones.count(2) > 100
    assert set(tones) == {1, 2, 3, 4}


def test_shadowing_plays_the_model_then_listens_then_shows_both(learner, engine):
    learner.paste_text("大家 - everyone\n中国 - China")
    learner["#shadow"].check()
    learner.will_say("da4 jia1")
    model = learner.hear(learner["#hands-free"].check)
    learner.wait_for_result()
    assert all(learner.lines("model"))
    assert all(learner.lines("contour"))
    assert heard_tones(engine, model, "大家") == [4, 1]
    expect(learner["#key-model"]).to_have_text("Synthetic model")
    expect(learner["#meaning"]).to_have_text("China")
    learner.wait_until("played.length === 2 && document.body.dataset.phase === 'listening'")
    assert learner.page.evaluate("played.map((one) => one.phase)") == ["idle", "idle"]
