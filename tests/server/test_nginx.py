import socket
import ssl
import subprocess
from contextlib import AsyncExitStack, contextmanager, suppress
from types import SimpleNamespace

import pytest

from sisheng.client import ServerError, connect
from tests.server.process import Server
from tests.server.talk import PROMPT, ROOT, eventually, get, metric, pcm, program

BEARER = {"Authorization": "Bearer secret"}


@contextmanager
def nginx(folder, certificate, servers):
    """The documented configuration, with only its addresses and paths changed."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    site = (ROOT / "examples/nginx.conf").read_text()
    for documented, ours in {
        "127.0.0.1:8765": f"127.0.0.1:{servers[0].port}",
        "127.0.0.1:8766": f"127.0.0.1:{servers[1].port}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/sisheng": str(certificate[0].parent),
    }.items():
        assert documented in site
        site = site.replace(documented, ours)
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; pid pid; events {{}} http {{ access_log access.log; {paths}\n{site} }}"
    )
    command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
    with subprocess.Popen(command) as process:
        try:
            yield SimpleNamespace(port=port, url=f"https://127.0.0.1:{port}")
        finally:
            process.terminate()


async def test_nginx_spreads_clients_and_survives_a_killed_server(tmp_path, certificate):
    tls = ssl.create_default_context(cafile=certificate[0])
    options = ["--token", "secret", "--allow-origin", "https://tones.example.org"]

    def serves_the_page():
        with suppress(OSError):
            return get(proxy, "/", tls=tls, Host="tones.example.org").status == 200

    async def tones(client):
        result = await client.check(pcm(), sample_rate=16000, prompt=PROMPT)
        return [syllable.tone for syllable in result.syllables]

    async def join(count):
        clients = (connect(proxy.url, token="secret", tls=tls) for _ in range(count))
        return [await stack.enter_async_context(client) for client in clients]

    with (
        Server(*options) as first,
        Server(*options) as second,
        nginx(tmp_path, certificate, [first, second]) as proxy,
    ):
        await eventually(serves_the_page)
        assert get(proxy, "/", tls=tls, Host="rebound.example").status == 403
        async with AsyncExitStack() as stack:
            clients = await join(4)
            assert [metric(s, "connections", **BEARER) for s in (first, second)] == [[2], [2]]
            first.kill()
            outcomes = []
            for client in clients:
                try:
                    outcomes.append(await tones(client) == [4, 2, 3, 1])
                except ServerError as error:
                    outcomes.append(error.code)
            assert outcomes.count(True) == outcomes.count("disconnected") == 2
            for client in await join(3):
                assert await tones(client) == [4, 2, 3, 1]
        async with connect(f"{proxy.url}/#token=secret", tls=tls) as client:
            assert await tones(client) == [4, 2, 3, 1]
        with pytest.raises(ServerError, match="token"):
            async with connect(proxy.url, tls=tls):
                pass
    assert "secret" not in "".join(log.read_text() for log in tmp_path.glob("*.log"))
