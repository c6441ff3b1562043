"""`sisheng serve --share`: phones on the same network, by way of a QR code.

The code leads to a guide, over plain HTTP on the network's address. The app is over HTTPS on the
next port, and stays at its usual address for this computer.
"""

import io
import re
import secrets
import socket
import threading
from contextlib import ExitStack
from dataclasses import replace
from ipaddress import ip_address
from pathlib import Path

import jinja2
import psutil
import segno
import uvicorn
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from platformdirs import user_data_path
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from sisheng.cli.hosting.certificate import authority_for
from sisheng.cli.hosting.doors import Doors, fragment
from sisheng.cli.hosting.sockets import bind, url
from sisheng.cli.hosting.worker import configure
from sisheng.errors import InputError
from sisheng.server.settings import Settings
from sisheng.storage import write_whole

_VIRTUAL = re.compile("docker|br-|bridge|veth|virbr|vm|vbox|virtual|u?tun|wg|tailscale", re.I)


def network_addresses() -> list[str]:
    """This computer's private IPv4 addresses, the likeliest to be its Wi-Fi or cable first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (bool(_VIRTUAL.match(name)), not each.address.startswith("192.168."), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET and ip_address(each.address).is_private
        if not each.address.startswith(("127.", "169.254."))
    ]
    return [address for *_, address in sorted(found)]


def open_shared(settings: Settings, stack: ExitStack) -> Doors:
    if settings.tls_cert:
        raise InputError("--share makes its own certificate: leave out it or --tls-cert.")
    others: list[str] = []
    if settings.host not in (Settings.host, "localhost", "0.0.0.0", "::"):
        address = settings.host
    elif found := network_addresses():
        address, *others = found
    else:
        raise InputError(
            "--share found no local network: join one, or give an address with --host."
        )
    local = stack.enter_context(bind(Settings.host, settings.port))
    port = local.getsockname()[1]
    guide = bind(address, port)
    address = guide.getsockname()[0]
    listener = stack.enter_context(bind(address, settings.port and port % 65535 + 1))

    folder = user_data_path("sisheng", appauthor=False) / "share"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    chain = folder / f"{address.replace(':', '-')}.pem"
    authority = authority_for(address, chain)
    token = settings.token or _kept_token(folder / "token")
    # The guide's script asks whether the app can be reached.
    origins = (*settings.allow_origins, url(False, address, port))
    settings = replace(settings, host=address, token=token, tls_cert=chain, allow_origins=origins)
    shared_url = url(True, address, listener.getsockname()[1])
    settings, app = replace(settings, shared_url=shared_url), _guide(authority, shared_url)
    config = configure(
        app, Settings(), lifespan="off", ws="none", http="h11", limit_concurrency=200
    )
    threading.Thread(target=uvicorn.Server(config).run, args=[[guide]], daemon=True).start()

    link, code = url(False, address, port) + fragment(settings), io.StringIO()
    # Drawn in explicit black and white, since a code in a dark theme's colours may not scan.
    segno.make(link, error="l", micro=False).terminal(code, compact=True, border=2)
    notes = [
        f"On a phone on the same network, scan this or open {link}",
        *(f"\x1b[97;40m{row}\x1b[0m" for row in code.getvalue().splitlines()),
        f"The certificate's SHA-256 fingerprint begins {_fingerprint(authority)[:23]}",
        *([f"If phones cannot reach that, try --host {' or '.join(others)}"] if others else []),
    ]
    return Doors(settings, listener, local, url(False, Settings.host, port), True, notes)


def _kept_token(path: Path) -> str:
    """The same at every start, so that phones' bookmarks go on working."""
    if not (path.exists() and path.read_bytes().strip()):
        write_whole(path, secrets.token_urlsafe(18).encode(), 0o600)
    return path.read_text().strip()


def _fingerprint(certificate: x509.Certificate) -> str:
    return certificate.fingerprint(hashes.SHA256()).hex(" ").upper()


def _guide(authority: x509.Certificate, app_url: str) -> Starlette:
    template = Path(__file__).with_name("guide.html").read_text(encoding="utf-8")
    page = jinja2.Template(template, autoescape=True).render(
        name=authority.subject.rfc4514_string().removeprefix("CN="),
        fingerprint=_fingerprint(authority),
        app_url=app_url,
    )
    der, fresh = authority.public_bytes(serialization.Encoding.DER), {"Cache-Control": "no-store"}
    return Starlette(
        routes=[
            Route("/", HTMLResponse(page, headers=fresh)),
            # Safari offers to install this type. Chrome on Android would hand it to an installer
            # that refuses authorities, so there it has to be saved as a file.
            Route("/sisheng.cer", Response(der, 200, fresh, "application/x-x509-ca-cert")),
            Route("/sisheng.crt", Response(der, 200, fresh, "application/octet-stream")),
        ]
    )
