"""The listening socket, its TLS, and the address to tell people."""

import errno
import os
import socket
import ssl
import sys
from contextlib import suppress

from sisheng.errors import InputError
from sisheng.server.settings import Settings

BACKLOG = 1024


def listen(host: str, port: int) -> socket.socket:
    try:
        # IPv4 sorts first, which is what most clients take "localhost" to mean.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"{host} is not an address or a known host name.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is already in use: stop what uses it, or choose another with --port."
            ) from None
        cause = os.strerror(error.errno or 0).lower()
        raise InputError(f"Cannot listen on {host} port {port}: {cause}.") from None


def allow_many_sockets() -> None:
    """Lift the soft limit on open files, which is 256 on macOS and often 1024 on Linux."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS calls its hard limit infinite, yet refuses more than 10240.
        wanted = 10240 if hard == resource.RLIM_INFINITY else hard
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def tls_context(settings: Settings) -> ssl.SSLContext | None:
    if settings.tls_cert is None:
        if settings.tls_key:
            raise InputError("--tls-key needs --tls-cert.")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # Without a password OpenSSL would ask the terminal, once for each worker.
        context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except OSError:
        raise InputError(
            f"TLS needs a PEM certificate in {settings.tls_cert} and its unencrypted key in "
            f"{settings.tls_key or 'the same file or --tls-key'}."
        ) from None
    return context


def url(settings: Settings, host: str, port: int) -> str:
    scheme = "https" if settings.tls_cert else "http"
    return f"{scheme}://[{host}]:{port}/" if ":" in host else f"{scheme}://{host}:{port}/"
