"""Who may talk to the server: the checks of Host, Origin and token."""

import hmac
import socket
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from starlette.datastructures import Headers

from sisheng.addresses import as_address, is_loopback
from sisheng.errors import InputError
from sisheng.server.refusals import RefusalError
from sisheng.server.settings import Settings

_DEFAULT_PORTS = {"http": 80, "https": 443}

Origin = tuple[str, str, int | None]


def _split(url: str) -> Origin | None:
    """Scheme, host and port as a browser would send them; None for what has no host."""
    with suppress(ValueError):
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        if parts.scheme and host and "*" not in host:
            return parts.scheme, host, parts.port or _DEFAULT_PORTS.get(parts.scheme)
    return None


def _origin(url: str) -> Origin:
    if origin := _split(url):
        return origin
    raise InputError(
        f"--allow-origin needs one site's address, such as https://a.org, not {url!r}."
    )


def _as_sent(origin: Origin) -> str:
    scheme, host, port = origin
    name = f"[{host}]" if ":" in host else host
    return f"{scheme}://{name}" + (f":{port}" if port != _DEFAULT_PORTS.get(scheme) else "")


def is_public(settings: Settings) -> bool:
    """Whether others can reach the server: on its own address, or by a proxy that it has named."""
    hosts = [settings.host, *(_origin(url)[1] for url in settings.allow_origins)]
    return not all(map(is_loopback, hosts))


def _single(headers: Headers, name: str) -> str:
    return ", ".join(headers.getlist(name))  # a repeated header then matches nothing


class Access:
    def __init__(self, settings: Settings, any_host: bool = False) -> None:
        if is_public(settings) and not settings.token:
            raise InputError("A server that others can reach needs a token.")
        if not all("!" <= character <= "~" for character in settings.token or ""):
            raise InputError("A token may hold only ASCII letters, digits and punctuation.")
        self._token, self._any_host = settings.token, any_host
        named = set(map(_origin, settings.allow_origins))
        self.origins = set(map(_as_sent, named))
        self._any_address = not is_loopback(settings.host)
        self._names = {settings.host.lower(), *(host for _, host, _ in named)}
        if self._any_address:
            self._names |= {socket.gethostname().lower() + end for end in ("", ".local")}

    def check_host(self, headers: Headers) -> None:
        """Refuse a site that has pointed its own name at us."""
        _, name, _ = _split(f"http://{_single(headers, 'Host')}") or ("", "", None)
        # Only a name can be rebound, so any address that reaches a public server is its own.
        ours = is_loopback(name) or name in self._names or (self._any_address and as_address(name))
        if not (ours or self._holds_token(headers)):
            message = "The server does not go by this name: add its address with --allow-origin."
            raise RefusalError("forbidden", message)

    def check(self, headers: Headers, needs_token: bool) -> None:
        """Refuse other sites' pages, and those without the token."""
        if not self._any_host:
            self.check_host(headers)
        if origin := _single(headers, "Origin"):
            allowed = origin in self.origins or _same_site(origin, _single(headers, "Host"))
        else:
            # Another site's <script> or <audio> sends no Origin. Its links may lead here.
            foreign = _single(headers, "Sec-Fetch-Site") in ("cross-site", "same-site")
            allowed = not foreign or _single(headers, "Sec-Fetch-Mode") == "navigate"
        if not allowed:
            message = "Pages of this site may not use the server: name it with --allow-origin."
            raise RefusalError("forbidden", message)
        if needs_token and self._token and not self._holds_token(headers):
            raise RefusalError("unauthorized", "The server's token is missing or wrong.")

    def _holds_token(self, headers: Headers) -> bool:
        scheme, _, credentials = _single(headers, "Authorization").partition(" ")
        offers = [credentials.strip()] if scheme.lower() == "bearer" else []
        for offer in map(str.strip, _single(headers, "Sec-WebSocket-Protocol").split(",")):
            offers += [offer, unquote(offer.removeprefix("token."))]
        token = (self._token or "").encode()
        return bool(token) and any(hmac.compare_digest(each.encode(), token) for each in offers)


def _same_site(origin: str, host: str) -> bool:
    """Whether a page came from this server. A proxy may have taken off TLS, so any scheme does."""
    if not ((page := _split(origin)) and (ours := _split(f"{page[0]}://{host}"))):
        return False
    return page == ours or (is_loopback(page[1]) and is_loopback(ours[1]) and page[2] == ours[2])
