"""Who may talk to the server: the checks of Host, Origin and token."""

import hmac
import ipaddress
import socket
from collections.abc import Sequence
from http import HTTPStatus
from urllib.parse import unquote, urlsplit

from websockets.datastructures import Headers
from websockets.typing import Subprotocol

from sisheng.errors import InputError
from sisheng.server.refusals import HttpError
from sisheng.server.settings import Settings

SUBPROTOCOL = Subprotocol("sisheng")
_DEFAULT_PORTS = {"http": 80, "https": 443}

Origin = tuple[str, str, int | None]


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _split(url: str) -> Origin | None:
    """Scheme, host and port as a browser would send them; None for what has no host."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        port = parts.port or _DEFAULT_PORTS.get(parts.scheme)
    except ValueError:
        return None
    return (parts.scheme, host, port) if parts.scheme and host and "*" not in host else None


def parse_origin(url: str) -> Origin:
    """The origin of a page's address, as given to --allow-origin."""
    origin = _split(url)
    if origin is None:
        raise InputError(
            f"--allow-origin needs one site's address, such as https://example.org, not {url!r}."
        )
    return origin


def choose_subprotocol(offers: Sequence[Subprotocol]) -> Subprotocol | None:
    """Browsers drop a connection unless one of their offers, perhaps the bare token, is chosen."""
    return SUBPROTOCOL if SUBPROTOCOL in offers else next(iter(offers), None)


def _single(headers: Headers, name: str) -> str:
    # A repeated header then matches nothing.
    return ", ".join(headers.get_all(name))


class Access:
    def __init__(self, settings: Settings) -> None:
        self._token = settings.token
        self._origins = {parse_origin(url) for url in settings.allow_origins}
        self._public = not is_loopback(settings.host)
        self._names = {settings.host.lower(), *(host for _, host, _ in self._origins)}
        if self._public:
            name = socket.gethostname().lower()
            self._names |= {name, f"{name}.local"}

    def named_origin(self, headers: Headers) -> str | None:
        """The request's Origin, if --allow-origin names it."""
        origin = _single(headers, "Origin")
        return origin if _split(origin) in self._origins else None

    def check_site(self, headers: Headers) -> None:
        """Refuse other sites' pages, also when they have pointed their own name at us."""
        host = _single(headers, "Host")
        if not (self._is_our_host(host) or self._holds_token(headers)):
            raise HttpError(
                "forbidden",
                "The server does not go by this name: add its address with --allow-origin.",
                HTTPStatus.FORBIDDEN,
            )
        if "Origin" in headers:
            allowed = self.named_origin(headers) or _same_site(_single(headers, "Origin"), host)
        else:
            # Another site's <script> or <audio> sends no Origin. Its links may lead here.
            foreign = _single(headers, "Sec-Fetch-Site") in ("cross-site", "same-site")
            allowed = not foreign or _single(headers, "Sec-Fetch-Mode") == "navigate"
        if not allowed:
            raise HttpError(
                "forbidden",
                "Pages of this site may not use the server: name it with --allow-origin.",
                HTTPStatus.FORBIDDEN,
            )

    def check_token(self, headers: Headers) -> None:
        if self._token and not self._holds_token(headers):
            raise HttpError(
                "unauthorized",
                "The token is missing or wrong: use the whole link that came with the server.",
                HTTPStatus.UNAUTHORIZED,
            )

    def _is_our_host(self, host: str) -> bool:
        _, name, _ = _split(f"http://{host}") or ("", "", None)
        # Only a name can be rebound, so any address that reaches a public server is its own.
        return is_loopback(name) or name in self._names or bool(self._public and _address(name))

    def _holds_token(self, headers: Headers) -> bool:
        if not self._token:
            return False
        scheme, _, credentials = _single(headers, "Authorization").partition(" ")
        offers = [credentials.strip()] if scheme.lower() == "bearer" else []
        for offer in map(str.strip, _single(headers, "Sec-WebSocket-Protocol").split(",")):
            offers += [offer, unquote(offer.removeprefix("token."))]
        return any(hmac.compare_digest(offer.encode(), self._token.encode()) for offer in offers)


def _same_site(origin: str, host: str) -> bool:
    """Whether a page came from this server. A proxy may have taken off TLS, so any scheme does."""
    page = _split(origin)
    ours = page and _split(f"{page[0]}://{host}")
    if not (page and ours):
        return False
    return page == ours or (is_loopback(page[1]) and is_loopback(ours[1]) and page[2] == ours[2])
