"""Every view passes axe-core and fits its window, on a phone and a laptop, light and dark."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.app.learner import FIXTURE

AXE = Path(__file__).resolve().parents[2] / "node_modules/axe-core/axe.min.js"


@pytest.mark.parametrize(("width", "scheme"), [(390, "light"), (1280, "dark")])
def test_every_view_is_accessible(visit, width, scheme):
    if not AXE.exists():
        pytest.skip("needs axe-core: run `npm ci`")
    size = {"width": width, "height": 844}
    learner = visit(viewport=size, color_scheme=scheme, reduced_motion="reduce")
    learner.page.evaluate(AXE.read_text(encoding="utf-8"))

    def audit():
        found = learner.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert [(rule["id"], rule["nodes"][0]["html"]) for rule in found] == []
        assert learner.page.evaluate("document.documentElement.scrollWidth") <= width

    audit()
    learner.type_phrase("他想去中国看长城。")
    learner.check_file("ta1 xiang3 qu4 zhong1 guo4 kan4 chang2")
    learner.cells.nth(6).click()
    expect(learner["#detail"]).to_be_focused()
    assert {"correct", "wrong", "missed"} <= set(learner.verdicts())
    assert all(learner[".cell .verdict"].all_inner_texts())
    audit()
    learner.click("My texts")
    audit()
    learner.go("ear")
    audit()
    learner.import_file(FIXTURE.read_bytes())
    expect(learner.notice).to_contain_text("Imported")
    audit()
    learner.go("settings")
    audit()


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
