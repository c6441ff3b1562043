"""From settings to a running server: check them, listen, and say where."""

import os
import secrets
import socket
import threading
import webbrowser
from dataclasses import replace
from urllib.parse import quote

from sisheng.errors import InputError
from sisheng.server.access import is_loopback, parse_origin
from sisheng.server.listener import allow_many_sockets, listen, tls_context, url
from sisheng.server.metrics import Metrics, shared_table
from sisheng.server.settings import Settings


def launch(settings: Settings, open_browser: bool) -> None:
    """Serve until a signal. What is wrong with the settings is raised before the models load."""
    _check(settings)
    allow_many_sockets()
    # A worker is meant to use one core, and idle BLAS threads spin on the others.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with listen(settings.host, settings.port) as listener:
        address, port = listener.getsockname()[:2]
        made_token = not settings.token and not is_loopback(address)
        if made_token:
            settings = replace(settings, token=secrets.token_urlsafe(18))

        def announce() -> None:
            fragment = f"#token={quote(settings.token, safe='')}" if settings.token else ""
            everywhere = address in ("0.0.0.0", "::")
            here = url(settings, "localhost" if everywhere else settings.host, port)
            # Output often ends up in a log, so a token that the operator knows is left out.
            shown = fragment if made_token else fragment and "#token=YOUR_TOKEN"
            lines = [f"sisheng is ready at {here}{shown}"]
            if everywhere:
                there = url(settings, socket.gethostname(), port)
                lines.append(f"Other devices: {there}{shown} (or use this computer's address)")
            if not (is_loopback(address) or settings.tls_cert):
                lines.append("Their browsers offer the microphone only over HTTPS: see --tls-cert.")
            print("\n".join(lines), flush=True)
            if open_browser:
                # Some browsers do not return until they are closed.
                threading.Thread(
                    target=webbrowser.open, args=[here + fragment], daemon=True
                ).start()

        if settings.workers == 1:
            from sisheng.server.service import serve

            serve(settings, listener, Metrics(shared_table(1), 0), announce)
        else:
            from sisheng.server.supervisor import supervise

            supervise(settings, listener, announce)


def _check(settings: Settings) -> None:
    tls_context(settings)
    for origin in settings.allow_origins:
        parse_origin(origin)
    if settings.clips and not settings.clips.is_dir():
        raise InputError(f"--clips needs a folder, and {settings.clips} is not one.")
    if settings.token and not all("!" <= character <= "~" for character in settings.token):
        raise InputError("A token may hold only ASCII letters, digits and punctuation.")
