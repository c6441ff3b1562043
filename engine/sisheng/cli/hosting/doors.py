"""Where a server listens, and the link that leads there."""

import secrets
import socket
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote

from sisheng.addresses import is_loopback
from sisheng.cli.hosting.sockets import bind, url
from sisheng.server.access import is_public
from sisheng.server.settings import Settings


class Doors(NamedTuple):
    settings: Settings
    listener: socket.socket
    local: socket.socket | None  # for this computer's browser, if the listener is for phones
    here: str
    shows_token: bool
    notes: list[str]


def open_doors(settings: Settings, stack: ExitStack) -> Doors:
    listener = stack.enter_context(bind(settings.host, settings.port))
    address, port = listener.getsockname()[:2]
    made_token = not settings.token and is_public(settings)
    if made_token:
        settings = replace(settings, token=secrets.token_urlsafe(18))
    # A browser keeps progress by address, so this computer always gets the same one.
    everywhere = address in ("0.0.0.0", "::")
    host = "127.0.0.1" if everywhere or address == "127.0.0.1" else settings.host
    notes = []
    if everywhere:
        there = url(settings.tls_cert, socket.gethostname(), port)
        notes.append(f"Other devices: {there}{fragment(settings) * made_token} (or by address)")
    if not (is_loopback(address) or settings.tls_cert):
        notes.append("Their browsers offer the microphone only over HTTPS: see --share.")
    if settings.token and not made_token:
        # Output often ends up in a log, so a token that the operator knows is left out.
        notes.append("The page asks for your token.")
    return Doors(settings, listener, None, url(settings.tls_cert, host, port), made_token, notes)


def fragment(settings: Settings) -> str:
    return f"#token={quote(settings.token, safe='')}" if settings.token else ""
