"""The packed client, installed outside the checkout and used from the React example under Vite."""

import json
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import expect

import sisheng
from tests.app.learner import RATE, wav
from tests.recordings import say
from tests.server.process import Server
from tests.server.talk import ROOT, program
from tools.bench.browser import write_microphone

PAGE = """<meta charset="utf-8"><div></div><script type="module" src="/main.jsx"></script>"""
MAIN = """
import { createRoot } from "react-dom/client";
import { Client } from "sisheng";
import { Practice } from "./Practice.jsx";
window.Client = Client;
createRoot(document.querySelector("div")).render(<Practice prompt="妈马" />);
"""
TYPED = """
import { Client } from "sisheng";
import "sisheng/board";
const result = await new Client("http://localhost").check(new Blob(), { prompt: "好" });
document.createElement("sisheng-board").result = result;
// @ts-expect-error
result.score.toUpperCase();
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    if not (ROOT / "node_modules/vite").exists():
        pytest.skip("needs `npm ci`")
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    npm = [program("npm"), "--offline", "--no-audit", "--silent"]
    packed = subprocess.check_output([*npm, "pack", ROOT / "client_demo"], cwd=folder, text=True)
    subprocess.run([*npm, "install", f"./{packed.strip()}"], cwd=folder, check=True)
    for name in "react", "react-dom", "scheduler":
        shutil.copytree(ROOT / "node_modules" / name, folder / "node_modules" / name)
    files = {"index.html": PAGE, "main.jsx": MAIN, "typed.ts": TYPED}
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def tool(name):
    return ROOT / "node_modules/.bin" / name


@contextmanager
def vite(project, command, port):
    arguments = [tool("vite"), command, "--host", "127.0.0.1", "--port", str(port), "--strictPort"]
    with subprocess.Popen(arguments, cwd=project, stdin=subprocess.PIPE) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}"):
                    break
                time.sleep(0.1)
            yield
        finally:
            process.terminate()


def test_the_package_has_its_types_and_our_version(project):
    options = "--noEmit --strict --target es2023 --module es2022 --moduleResolution bundler"
    subprocess.run([tool("tsc"), *options.split(), "typed.ts"], cwd=project, check=True)
    installed = json.loads((project / "node_modules/sisheng/package.json").read_text())
    assert installed["version"] == sisheng.__version__


@pytest.mark.parametrize("command", ["dev", "preview"])
def test_the_react_example_scores_speech(project, browser, microphone, command):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = f"http://127.0.0.1:{port}"
    with Server("--allow-origin", site) as server:
        example = (ROOT / "examples/react/Practice.jsx").read_text("utf-8")
        (project / "Practice.jsx").write_text(example.replace("8765", str(server.port)), "utf-8")
        if command == "preview":
            subprocess.run([tool("vite"), "build"], cwd=project, check=True)
        said = say("ma1 ma4", RATE)
        write_microphone(microphone, said, RATE)
        with (
            vite(project, command, port),
            browser.new_context(permissions=["microphone"]) as context,
        ):
            page = context.new_page()
            page.goto(site)
            page.get_by_role("button", name="Say 妈马").click()
            expect(page.locator("output")).to_have_text("50%")
            expect(page.locator("sisheng-board [data-verdict=wrong] .written")).to_have_text("马")
            assert page.locator(".plot .contour").first.evaluate("p => p.getBBox().width") > 10

            page.evaluate(
                """async ([url, bytes]) => {
                  const file = new Blob([Uint8Array.from(bytes)]);
                  const board = document.body.appendChild(document.createElement("sisheng-board"));
                  board.result = await new Client(url).check(file, { prompt: "妈骂" });
                }""",
                [server.url, list(wav(said))],
            )
            uploaded = page.locator("body > sisheng-board")
            expect(uploaded.locator(".cell[data-verdict=correct]")).to_have_count(2)
