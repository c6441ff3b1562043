import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.app.learner import RATE, RETURNING, WATCH_PLAYBACK, Learner, wav
from tests.recordings import say
from tests.server.process import Server
from tools.bench.browser import launch

PATIENCE_MS = 60_000


# Playwright's event loop must be gone before other folders' asyncio tests run.
@pytest.fixture(scope="module")
def playwright():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def microphone(tmp_path_factory):
    return tmp_path_factory.mktemp("microphone") / "speech.wav"


@pytest.fixture(scope="module")
def browser(playwright, microphone):
    with launch(playwright, microphone) as browser:
        yield browser


@pytest.fixture(scope="session")
def app_server(tmp_path_factory):
    clips = tmp_path_factory.mktemp("clips")
    (clips / "學習.wav").write_bytes(wav(say("xue2 xi2", RATE, speaker=5)))
    named = {"ma1ma": "ma1 ma1", "ba4ba0": "ba4 ba4", "lü4": "lv4", "bu2yao4": "bu2 yao4"}
    for name, pinyin in named.items():
        (clips / f"{name}.wav").write_bytes(wav(say(pinyin, RATE)))
    with Server("--clips", clips) as server:
        yield server


@pytest.fixture
def visit(browser, app_server, microphone):
    """Opens the app, at Practise unless it is the `first` visit.

    Any script error, policy violation or outside request fails the test.
    """
    contexts, faults = [], []

    def visit(url=app_server.url, *, beside=None, script="", first=False, **options):
        if not beside:
            contexts.append(browser.new_context(**{"permissions": ["microphone"], **options}))
            contexts[-1].set_default_timeout(PATIENCE_MS)
            contexts[-1].add_init_script(("" if first else RETURNING) + WATCH_PLAYBACK + script)
        page = (beside.page.context if beside else contexts[-1]).new_page()
        origin = url.split("#")[0]
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda sent: origin[:-1] in sent.url or faults.append(sent.url))
        page.on("console", lambda line: is_fault(line) and faults.append(line.text))
        page.goto(url)
        learner = Learner(page, microphone)
        expect(learner["#begin"] if first else learner.cells.first).to_be_visible()
        return learner

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def is_fault(line):
    """The browser also logs each failed connection, which some tests cause on purpose."""
    network = line.text.startswith(("Failed to load resource", "WebSocket connection"))
    return line.type == "error" and not network


@pytest.fixture
def learner(visit):
    return visit()
