"""Every screen passes axe-core and fits its window, and no bar covers what is to be read."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.app.learner import FIXTURE

AXE = Path(__file__).resolve().parents[2] / "node_modules/axe-core/axe.min.js"
# The selectors that a bar lies over, or that lie outside the window.
COVERED = """(selector) => [...document.querySelectorAll(selector)].filter((one) => {
  const {left, right, top, bottom, width, height} = one.getBoundingClientRect();
  const at = (y) => one.contains(document.elementFromPoint((left + right) / 2, y));
  return width && !(at(top + height / 4) && at(bottom - height / 4));
}).map((one) => one.textContent)"""
LARGE_TEXT = """addEventListener("DOMContentLoaded", () => {
  document.documentElement.style.fontSize = "200%";
});"""


def screens(learner):
    """Goes to each screen, and yields its name and what must be in sight."""
    yield "welcome", "#begin"
    learner.click("Start")
    expect(learner["#key-model"]).to_be_visible()
    yield "lesson", ".cell .written, .spoken, #speak"
    for _ in range(4):
        learner["#next"].click()
    expect(learner[".quiz-choices button"].first).to_be_enabled()
    yield "pick", "#guide-quiz .quiz-choices button"
    for _ in range(4):
        learner["#guide-quiz .quiz-skip"].click()
    for _ in range(5):
        learner["#next"].click()
    yield "summary", "#finish"
    learner.click("Back to the path")
    yield "learn", "#today"
    learner.go("practice")
    expect(learner.cells).to_have_count(2)
    yield "practice", ".cell .written, .spoken, #speak, #listen"
    learner.type_phrase("他想去中国看长城。")
    learner.check_file("ta1 xiang3 qu4 zhong1 guo4 kang4 chang2")
    assert {"correct", "wrong", "missed"} <= set(learner.verdicts())
    assert all(learner[".cell .verdict"].all_inner_texts())
    yield "result", "#hints li:first-child p"
    learner.cells.nth(6).click()
    expect(learner["#detail"]).to_be_focused()
    yield "syllable", ".cell[aria-expanded=true] .plot"
    learner.click("My texts")
    yield "editor", "#text"
    learner.go("ear")
    learner["#ear-pairs"].check()
    expect(learner["#ear-quiz .quiz-choices button"].first).to_be_enabled()
    yield "ear", "#ear-quiz .quiz-choices button"
    learner.import_file(FIXTURE.read_bytes())
    expect(learner.notice).to_contain_text("Imported")
    learner.click("Dismiss")
    expect(learner["#review"]).to_be_visible()
    yield "progress", "#none"
    learner.go("settings")
    yield "settings", "#none"


@pytest.mark.parametrize(
    ("width", "height", "scheme", "text"),
    [
        (390, 664, "light", "usual"),
        (1280, 844, "dark", "usual"),
        (667, 331, "dark", "usual"),
        (375, 553, "dark", "usual"),
        (320, 568, "light", "usual"),
        (390, 664, "light", "large"),
    ],
)
def test_every_screen_fits_and_is_accessible(visit, width, height, scheme, text):
    """Set SCREENSHOTS to a folder, to look at them."""
    if not AXE.exists():
        pytest.skip("needs axe-core: run `npm ci`")
    options = {"viewport": {"width": width, "height": height}, "color_scheme": scheme}
    script = LARGE_TEXT if text == "large" else ""
    learner = visit(first=True, script=script, reduced_motion="reduce", **options)
    page, faults = learner.page, []
    page.evaluate(AXE.read_text(encoding="utf-8"))
    for name, in_sight in screens(learner):
        if folder := os.environ.get("SCREENSHOTS"):
            path = Path(folder, f"{width}-{text}-{name}.png")
            for look in "light", "dark":
                page.emulate_media(color_scheme=look)
                page.screenshot(
                    path=path.with_stem(f"{look}-{path.stem}"), full_page="#none" in in_sight
                )
            page.emulate_media(color_scheme=scheme)
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((name, "too wide"))
        if text == "usual":
            faults += [(name, "covered", one) for one in page.evaluate(COVERED, in_sight)]
        if text == "usual" and height > 600:
            found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            faults += [(name, rule["id"], rule["nodes"][0]["html"]) for rule in found]
    assert not faults, "\n".join(map(str, faults))


def test_a_microphone_can_be_chosen_and_tested(learner):
    learner.will_say("ma1 ma1 ma1 ma1")
    learner.go("settings")
    expect(learner["#microphone option"].nth(2)).to_be_attached()
    [chosen] = learner["#microphone"].select_option(index=2)
    learner.wait_until(
        "/0\\.[5-9]/.test(document.querySelector('#settings .meter i').style.transform)"
    )
    assert learner.call("store/settings", "setting", "microphone") == chosen

    learner.call("store/settings", "saveSetting", "microphone", "unplugged")
    learner.go("practice")
    learner.say("ni2 hao3")
    expect(learner.notice).to_contain_text("the default one is in use")
