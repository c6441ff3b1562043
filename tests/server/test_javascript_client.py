import functools
import http.server
import subprocess
import threading

import pytest
import soundfile
from playwright.sync_api import expect, sync_playwright

from tests.recordings import say
from tests.server.process import Server
from tests.server.talk import PATIENCE_S, PROMPT, ROOT, SAID, pcm, program

VERDICTS = "0 4 correct\n1 2 correct\n2 4 wrong\n3 1 correct\n"


def test_the_node_example_runs(server):
    command = [program("node"), ROOT / "examples/feedback.mjs", server.url, PROMPT]
    output = subprocess.check_output(command, input=pcm("qu4 nian2 mai4 che1"), timeout=PATIENCE_S)
    assert output.decode() == VERDICTS


def test_attempts_requests_and_reconnection(tmp_path):
    drive_client(ROOT, tmp_path)


def drive_client(checkout, tmp_path):
    token = "a/(b)="
    say(SAID).tofile(tmp_path / "said")
    with Server("--token", token) as first:
        script = checkout / "tests/server/javascript_client.mjs"
        command = [program("node"), script, first.url, token, tmp_path / "said", PROMPT]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as client:
            try:
                assert client.stdout.readline() == "restart\n"
                first.kill()
                with Server("--token", token, "--idle-seconds", 1, port=first.port):
                    assert client.communicate(timeout=PATIENCE_S)[0] == "done\n"
            finally:
                client.kill()


@pytest.fixture
def embedded(tmp_path):
    """The browser example on a site of its own, with a recording as the microphone."""
    soundfile.write(
        tmp_path / "said.wav", say("qu4 nian2 mai4 che1", 48000, lead=1.5, tail=3), 48000
    )
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    origin = f"http://127.0.0.1:{site.server_port}"
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={tmp_path / 'said.wav'}%noloop",
    ]
    with site, Server("--allow-origin", origin) as server, sync_playwright() as playwright:
        example = (ROOT / "examples/feedback.html").read_text(encoding="utf-8")
        example = example.replace("127.0.0.1:8765", f"127.0.0.1:{server.port}")
        (tmp_path / "index.html").write_text(example, encoding="utf-8")
        page = playwright.chromium.launch(
            executable_path=program("chromium"), args=flags
        ).new_page()
        page.goto(origin)
        yield page, server
        site.shutdown()


def test_another_site_gets_verdicts_and_an_unplugged_microphone_gives_none(embedded):
    page, server = embedded
    page.click("button")
    expect(page.locator("pre")).to_have_text(VERDICTS, timeout=PATIENCE_S * 1000)
    outcome = page.evaluate(
        """async (url) => {
          const { connect, openMicrophone } = await import(url + "sisheng.js");
          const [client, microphone] = [await connect(url), await openMicrophone()];
          const attempt = client.listen(microphone, { prompt: "你好" });
          const seen = [];
          attempt.on("syllable", (event) => seen.push(event));
          await attempt.ready;
          microphone.track.dispatchEvent(new Event("ended"));
          const code = await attempt.result.catch((error) => error.code);
          await client.read("好");
          return [code, seen, microphone.settings.noiseSuppression];
        }""",
        server.url,
    )
    assert outcome == ["microphone_lost", [], False]
