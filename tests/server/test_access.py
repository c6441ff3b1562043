import json
import re
import ssl
from urllib.parse import quote

import pytest
from starlette.datastructures import Headers
from websockets.exceptions import InvalidStatus

from sisheng.server.access import Access
from sisheng.server.refusals import RefusalError
from sisheng.server.settings import Settings
from tests.server.process import Server
from tests.server.talk import PROMPT, attempt, column, connect, get, nothing_more, pcm

TOKEN = "s3cret/(Token)+="
BEARER = {"Authorization": f"Bearer {TOKEN}"}
FRIEND = "https://school.example"
UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "c2lzaGVuZyB0ZXN0IGtleQ==",
    "Sec-WebSocket-Version": "13",
}


@pytest.fixture(scope="module")
def guarded():
    with Server("--token", TOKEN, "--allow-origin", "HTTPS://School.example:443/tones/") as running:
        yield running
        running.stop()
        said = running.banner + running.process.stdout.read() + running.log
        assert "s3cret" not in said
        assert "#token" not in said


def test_only_loopback_is_served_by_default(server):
    listening = [c for c in server.family()[0].net_connections() if c.status == "LISTEN"]
    assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://localhost.other.example:PORT"},
        {"Host": "rebound.example:PORT"},
        {"Host": "rebound.example:PORT", "Origin": "http://rebound.example:PORT"},
        {"Host": "127.0.0.1.rebound.example:PORT"},
        {"Host": ""},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
    ],
)
def test_other_sites_are_refused_on_every_path(server, headers):
    headers = {name: value.replace("PORT", str(server.port)) for name, value in headers.items()}
    assert get(server, "/v1/stream", **UPGRADE, **headers).status == 403
    for path in ["/", "/sisheng.js", "/v1/clips", "/metrics"]:
        response = get(server, path, **headers)
        assert response.status == 403
        assert "--allow-origin" in json.loads(response.body)["message"]


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "[::1]"])
def test_our_own_page_is_admitted_by_each_loopback_name(server, name):
    host = f"{name}:{server.port}"
    assert get(server, "/v1/stream", Origin=f"http://{host}", **UPGRADE).status == 101
    assert get(server, "/v1/stream", Host=host, Origin=f"http://{host}", **UPGRADE).status == 101


def test_a_link_from_another_site_opens_the_app(server):
    assert get(server, "/", Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="navigate").status == 200


def test_a_named_origin_is_admitted_with_cors(guarded):
    assert get(guarded, "/v1/stream", Origin=FRIEND, **UPGRADE, **BEARER).status == 101
    assert get(guarded, "/v1/stream", Origin=FRIEND + ":8443", **UPGRADE, **BEARER).status == 403
    asked = {"Access-Control-Request-Method": "GET"}
    preflight = get(guarded, "/v1/clips", "OPTIONS", Origin=FRIEND, **asked)
    assert preflight.headers["Access-Control-Allow-Origin"] == FRIEND
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    assert get(guarded, "/", Origin=FRIEND).headers["Access-Control-Allow-Origin"] == FRIEND
    assert "Access-Control-Allow-Origin" not in get(guarded, "/").headers


@pytest.mark.parametrize(
    "options",
    [
        {"additional_headers": BEARER},
        {"subprotocols": ["sisheng", f"token.{quote(TOKEN, safe='')}"]},
    ],
)
async def test_the_token_travels_as_a_header_or_a_subprotocol(guarded, options):
    async with connect(guarded, **options) as socket:
        assert socket.subprotocol in (None, "sisheng")
        assert await nothing_more(socket)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"additional_headers": {"Authorization": f"Bearer {TOKEN[:-1]}"}},
        {"additional_headers": {"Authorization": "Bearer é"}},
        {"subprotocols": ["sisheng", "token."]},
    ],
)
async def test_a_missing_or_wrong_token_is_refused(guarded, options):
    with pytest.raises(InvalidStatus) as refused:
        await connect(guarded, **options)
    assert refused.value.response.status_code == 401


def test_data_needs_the_token_and_the_page_does_not(guarded):
    for path in ["/v1/words/1", "/v1/clips", "/v1/clips/a", "/metrics"]:
        assert get(guarded, f"{path}?token={quote(TOKEN)}").status == 401
    assert get(guarded, "/metrics", **BEARER).status == 200
    assert get(guarded, "/").status == get(guarded, "/healthz").status == 200


def test_a_public_server_goes_by_any_address_but_not_by_any_name():
    access = Access(Settings(host="0.0.0.0", token=TOKEN))
    access.check(Headers({"Host": "192.0.2.7:8765", "Origin": "https://192.0.2.7:8765"}), False)
    access.check(Headers({"Host": "service-name", **BEARER}), False)
    with pytest.raises(RefusalError):
        access.check(
            Headers({"Host": "rebound.example", "Origin": "http://rebound.example"}), False
        )


def test_a_public_origin_gets_a_token_made_and_a_local_one_does_not():
    with Server("--allow-origin", FRIEND) as proxied:
        token = re.search(r"#token=(\S+)", proxied.banner)[1]
        for host in "school.example", "127.0.0.1":  # a proxy may pass on either
            assert get(proxied, "/v1/stream", Host=host, **UPGRADE).status == 401
            assert get(proxied, "/metrics", Host=host).status == 401
        assert get(proxied, "/metrics", Authorization=f"Bearer {token}").status == 200
    with Server("--allow-origin", "http://localhost:8000") as local:
        assert get(local, "/metrics").status == 200


def test_other_programs_cookies_are_no_obstacle(server):
    cookies = {"Cookie": "a=" + "b" * 50_000}
    assert get(server, "/", **cookies).status == 200
    assert get(server, "/v1/stream", **UPGRADE, **cookies).status == 101


async def test_a_public_server_makes_a_token_and_speaks_tls(certificate):
    cert, key = certificate
    tls = ssl.create_default_context(cafile=cert)
    with Server("--host", "0.0.0.0", "--tls-cert", cert, "--tls-key", key) as public:
        token = re.fullmatch(r".* https://127.0.0.1:\d+/#token=([\w-]{20,})\n", public.banner)[1]
        with pytest.raises(OSError):
            get(public, "/")
        assert get(public, "/", tls=tls).status == 200
        assert get(public, "/v1/stream", tls=tls, **UPGRADE).status == 401
        async with connect(public, ssl=tls, subprotocols=[token]) as socket:
            assert column((await attempt(socket, pcm(), prompt=PROMPT))[-1], "tone") == [4, 2, 3, 1]
        assert socket.close_code == 1000
        assert (public.stop(), public.log) == (0, "")
