"""The listening sockets, and their TLS."""

import errno
import os
import socket
import ssl
import sys
from contextlib import suppress

from sisheng.errors import InputError
from sisheng.server.settings import Settings


def bind(host: str, port: int) -> socket.socket:
    try:
        # IPv4 sorts first, which is what most clients take "localhost" to mean.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        both = host == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server(address, family=family, backlog=1024, dualstack_ipv6=both)
    except socket.gaierror, UnicodeError:
        raise InputError(f"{host} is not an address or a known host name.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is already in use: stop what uses it, or choose another with --port."
            ) from None
        cause = os.strerror(error.errno or 0).lower()
        raise InputError(f"Cannot listen on {host} port {port}: {cause}.") from None
    # Accepted sockets inherit this. asyncio's own loop would leave it off for such a listener.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def allow_many_sockets() -> None:
    """Lift the soft limit on open files, which is 256 on macOS and often 1024 on Linux."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS calls its hard limit infinite, yet refuses more than 10240.
        wanted = 10240 if hard == resource.RLIM_INFINITY else hard
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def check_tls(settings: Settings) -> None:
    if settings.tls_key and not settings.tls_cert:
        raise InputError("--tls-key needs --tls-cert.")
    try:
        if settings.tls_cert:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            # Without a password OpenSSL would ask the terminal, once for each worker.
            context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except OSError:
        raise InputError(
            f"TLS needs a PEM certificate in {settings.tls_cert} and its unencrypted key in "
            f"{settings.tls_key or 'the same file or --tls-key'}."
        ) from None


def url(secure: object, host: str, port: int) -> str:
    return f"http{'s' if secure else ''}://{f'[{host}]' if ':' in host else host}:{port}/"
