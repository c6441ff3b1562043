"""What goes wrong gets one clear sentence, and the app carries on."""

from playwright.sync_api import expect

from tests.app.learner import RATE
from tests.recordings import say
from tests.server.process import Server

NO_DEVICE = """
navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotFoundError"));
"""
NO_STORAGE = """
for (const name of ["localStorage", "indexedDB"]) {
  Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError"); }});
}
"""


def test_a_refused_microphone(visit):
    learner = visit(permissions=[])
    learner.click("Speak")
    expect(learner.notice).to_contain_text("The microphone is blocked")
    learner.page.context.grant_permissions(["microphone"])
    learner.say("ni2 hao3")
    expect(learner.notice).to_be_empty()


def test_no_microphone(visit):
    learner = visit(script=NO_DEVICE)
    learner.click("Speak")
    expect(learner.notice).to_have_text("No microphone was found: plug one in and try again.")
    expect(learner["#speak"]).to_have_text("Speak")


def test_a_bad_prompt_is_refused_in_words(learner):
    learner.check_file("ni2 hao3")
    learner["#phrase"].fill("ni7 hao3")
    learner.click("Use it")
    expect(learner["#refusal [role=alert]"]).to_contain_text("ni7")
    expect(learner["#speak"]).to_be_disabled()
    expect(learner["#feedback"]).to_be_hidden()
    learner.type_phrase("ni3 hao3")
    expect(learner["#refusal"]).to_be_hidden()


def test_markup_stays_text(learner):
    markup = "<img src=x onerror=alert(1)><b>好</b>"
    learner["#phrase"].fill(markup)
    learner.click("Use it")
    expect(learner["#refusal q"]).to_have_text(markup)
    learner.paste_text(f"你好\t{markup}")
    expect(learner["#meaning"]).to_have_text(markup)
    expect(learner["main img, #meaning b, #refusal b"]).to_have_count(0)


def test_a_server_restart_in_mid_attempt(visit):
    with Server() as first:
        learner = visit(first.url)
        learner.type_phrase("妈妈骂马")
        learner.will_say(say("ma1 ma1 ma4 ma3", RATE, gap=2))
        learner.click("Speak")
        expect(learner.cells.first).to_have_attribute("data-verdict", "correct")
    expect(learner["#connection"]).to_contain_text("Reconnecting")
    expect(learner.notice).to_contain_text("that attempt was not graded")
    assert learner.verdicts() == [None] * 4

    with Server(port=first.port):
        expect(learner["#connection"]).to_contain_text("Reconnected")
        learner.type_phrase("骂")
        learner.say("ma4")
        assert learner.verdicts() == ["correct"]
        assert len(learner.export()["attempts"]) == 1


def test_a_token_leaves_the_address_and_survives_a_reload(visit):
    with Server("--token", "open-sesame-1234") as server:
        learner = visit(f"{server.url}#token=open-sesame-1234")
        assert "sesame" not in learner.page.url
        learner.page.reload()
        learner.click("HSK words")
        expect(learner["#meaning"]).not_to_have_text("hello")
        expect(learner.cells.first).to_be_visible()


def test_practice_goes_on_without_storage(visit):
    learner = visit(script=NO_STORAGE)
    expect(learner.notice).to_contain_text("Progress cannot be saved")
    learner.check_file("ni2 hao3")
    assert learner.verdicts() == ["correct", "correct"]
