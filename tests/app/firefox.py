"""The system's Firefox over WebDriver BiDi. Playwright drives only a build of its own."""

import itertools
import json
import re
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.server.talk import PATIENCE_S, program

PREFERENCES = {
    "media.navigator.permission.disabled": True,
    "network.proxy.type": 1,  # a proxy that is not there keeps all but loopback on this computer
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": 1,
    "network.proxy.socks_remote_dns": True,
}


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, itertools.count(), []
        self.command("session.new", capabilities={})
        self.command("session.subscribe", events=["log.entryAdded"])
        self._tab = self.command("browsingContext.create", type="tab")["context"]

    def command(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(PATIENCE_S)))["type"] == "event":
            if answer["params"]["level"] == "error":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.command("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        """As if the user had just clicked, so that the page may make sound."""
        options = {"target": {"context": self._tab}, "awaitPromise": False, "userActivation": True}
        answer = self.command(
            "script.evaluate", expression=f"JSON.stringify({expression})", **options
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"].get("value", "null"))

    def wait_until(self, expression):
        deadline = time.monotonic() + PATIENCE_S
        while not self.evaluate(expression):
            assert time.monotonic() < deadline, self.evaluate("document.body.innerText")
            time.sleep(0.05)


@contextmanager
def firefox(folder, environment):
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (folder / "user.js").write_text("".join(lines))
    command = [
        program("firefox-esr"),
        "--headless",
        "--profile",
        folder,
        "--remote-debugging-port=0",
    ]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            command, env=environment | {"HOME": str(folder)}, stdout=log, stderr=log
        ) as run,
    ):
        try:
            while not (address := re.search(r"(ws://\S+)\n", (folder / "log").read_text())):
                assert run.poll() is None
                time.sleep(0.1)
            with connect(f"{address[1]}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            run.terminate()
