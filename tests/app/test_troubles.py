"""What goes wrong gets one clear sentence, and the app carries on."""

import html
import os
import re
import shutil
import time

from playwright.sync_api import expect

from sisheng.compiling import INSTALL_NAME, cache_folder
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
    learner["#phrase"].fill(markup + "ni7")
    learner.click("Use it")
    expect(learner["#refusal q"]).to_have_text(markup + "ni7")
    learner.paste_text(f"你好\t{html.escape(markup)}")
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
    learner.click("Speak")
    expect(learner.notice).to_contain_text("The server cannot be reached")

    with Server(port=first.port):
        expect(learner["#connection"]).to_contain_text("Reconnected")
        expect(learner.notice).to_be_empty()
        learner.type_phrase("骂")
        learner.say("ma4")
        assert learner.verdicts() == ["correct"]
        assert len(learner.export()["attempts"]) == 1


def test_stop_works_when_the_server_hangs(visit):
    with Server() as server:
        learner = visit(server.url)
        learner.type_phrase("妈妈骂马")
        learner.will_say(say("ma1 ma1 ma4 ma3", RATE, gap=3))
        learner.click("Speak")
        expect(learner.cells.first).to_have_attribute("data-verdict", "correct")
        server.family()[0].suspend()
        learner.click("Stop")
        expect(learner.notice).to_contain_text("The server is not answering")
        expect(learner["#speak"]).to_have_text("Speak")


def test_a_token_leaves_the_address_and_outlives_a_wrong_link(visit):
    with Server("--token", "open+sesame&100%") as server:
        learner = visit(f"{server.url}#token=open+sesame&100%")
        assert "sesame" not in learner.page.url
        learner = visit(f"{server.url}#token=wrong", beside=learner)
        learner.click("HSK words")
        expect(learner["#meaning"]).not_to_have_text("hello")
        expect(learner.cells.first).to_be_visible()


def test_the_page_asks_for_a_token(browser):
    with Server("--token", "a+b") as server, browser.new_page() as page:
        page.goto(f"{server.url}#practice")
        page.get_by_label("Paste the token").fill("a b")
        page.keyboard.press("Enter")
        expect(page.get_by_text("The last one was not right")).to_be_visible()
        page.get_by_label("Paste the token").fill(f" {server.url}#token=a%2Bb ")
        page.get_by_role("button", name="Connect").click()
        expect(page.locator(".cell").first).to_be_visible()
        expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_first_start_says_that_it_compiles_and_the_page_shows_it(browser, tmp_path):
    with (
        Server(env=without_engine_mark(tmp_path), wait=False) as server,
        browser.new_page() as page,
    ):
        while not (link := re.search(r"Compiling.* (http\S+)", server.log)):
            assert server.process.poll() is None
            time.sleep(0.1)
        page.goto(f"{link[1]}#practice")
        expect(page.locator("#connection")).to_contain_text("Compiling for this computer")
        assert page.request.get(f"{link[1]}healthz").status == 503
        (tmp_path / "go on").touch()
        expect(page.locator("#connection")).to_contain_text("Ready.")
        expect(page.locator(".cell").first).to_be_visible()
        assert "is ready at" in server.process.stdout.readline()


def without_engine_mark(folder):
    """An environment in which the engine seems uncompiled, and compiling waits for `go on`."""
    copy = folder / "sisheng" / INSTALL_NAME / cache_folder().name
    shutil.copytree(cache_folder(), copy, ignore=shutil.ignore_patterns("engine-*"))
    (folder / "sitecustomize.py").write_text(
        "import os, sys, time\n"
        f"while '-c' in sys.orig_argv and not os.path.exists({str(folder / 'go on')!r}):\n"
        "    time.sleep(0.1)\n"
    )
    return os.environ | {"SISHENG_CACHE_DIR": str(folder), "PYTHONPATH": str(folder)}


def test_practice_goes_on_without_storage(visit, app_server):
    learner = visit(f"{app_server.url}#practice", script=NO_STORAGE)
    expect(learner.notice).to_contain_text("Progress cannot be saved")
    learner.check_file("ni2 hao3")
    assert learner.verdicts() == ["correct", "correct"]
