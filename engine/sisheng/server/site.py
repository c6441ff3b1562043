"""Everything that is plain HTTP: the app's files, word lists, clips, health and metrics."""

import asyncio
import unicodedata
from http import HTTPStatus
from pathlib import Path
from urllib.parse import unquote

import msgspec
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from sisheng.paths import data_folder
from sisheng.protocol import STREAM_PATH
from sisheng.server import jobs
from sisheng.server.access import Access
from sisheng.server.metrics import Metrics
from sisheng.server.refusals import HttpError
from sisheng.server.sidecar import Sidecar

JSON = "application/json"
# Spelled out, since `mimetypes` follows the system, and on Windows may call a script plain text.
APP_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".json": JSON,
    ".webmanifest": "application/manifest+json",
}
CLIP_TYPES = {
    ".wav": "audio/wav",
    ".flac": "audio/flac",
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".webm": "audio/webm",
}
MAX_CLIP_BYTES = 8 * 2**20
WORD_LISTS = {f"/v1/words/{level}": level for level in range(1, 8)}
SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; media-src 'self' blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-cache",
    "Vary": "Origin",
}


def _files(folder: Path, types: dict[str, str]) -> list[Path]:
    """A folder's files of these types, without hidden ones. Requests only ever pick from these."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in types
        and not any(part[0] == "." for part in path.relative_to(folder).parts)
        and path.is_file()
    ]


def _not_found() -> HttpError:
    return HttpError("not_found", "There is nothing at this address.", HTTPStatus.NOT_FOUND)


class Site:
    def __init__(
        self, clips: Path | None, access: Access, metrics: Metrics, sidecar: Sidecar
    ) -> None:
        self._access = access
        self._metrics = metrics
        self._sidecar = sidecar
        app = data_folder("client_demo")
        self._app = {f"/{p.relative_to(app).as_posix()}": p for p in _files(app, APP_TYPES)}
        self._app["/"] = app / "index.html"
        # macOS saves the tone marks of a name as separate characters.
        self._clips = {
            unicodedata.normalize("NFC", path.stem): path
            for path in (_files(clips, CLIP_TYPES) if clips else [])
            if path.stem.isprintable()
        }
        self._words: dict[int, bytes] = {}

    async def answer(self, request: Request, path: str) -> Response:
        if request.method == "OPTIONS":
            response = self._response(request, HTTPStatus.OK, b"", JSON)
            response.headers["Access-Control-Allow-Headers"] = "Authorization"
            return response
        if request.method not in ("GET", "HEAD"):
            raise HttpError("bad_method", "Use GET here.", HTTPStatus.METHOD_NOT_ALLOWED)
        return self._response(request, HTTPStatus.OK, *await self._content(request, unquote(path)))

    def refuse(self, request: Request, error: HttpError) -> Response:
        body = msgspec.json.encode({"code": error.code, "message": str(error)})
        response = self._response(request, error.status, body, JSON)
        match error.status:
            case HTTPStatus.UNAUTHORIZED:
                response.headers["WWW-Authenticate"] = "Bearer"
            case HTTPStatus.METHOD_NOT_ALLOWED:
                response.headers["Allow"] = "GET, HEAD, OPTIONS"
            case HTTPStatus.SERVICE_UNAVAILABLE:
                response.headers["Retry-After"] = "5"
        return response

    async def _content(self, request: Request, path: str) -> tuple[bytes, str]:
        if path in self._app:
            return await _read(self._app[path], APP_TYPES)
        if path == "/healthz":
            return b"ok\n", "text/plain"
        if not (path.startswith("/v1/") or path == "/metrics"):
            raise _not_found()
        self._access.check_token(request.headers)
        if path == "/metrics":
            return self._metrics.text().encode(), "text/plain; version=0.0.4"
        if path == STREAM_PATH:
            return b"A WebSocket may connect here.\n", "text/plain"
        if level := WORD_LISTS.get(path):
            if level not in self._words:
                self._words[level] = await self._sidecar.run(jobs.words, level)
            return self._words[level], JSON
        if path == "/v1/clips":
            return msgspec.json.encode(list(self._clips)), JSON
        if clip := self._clips.get(unicodedata.normalize("NFC", path.removeprefix("/v1/clips/"))):
            return await _read(clip, CLIP_TYPES)
        raise _not_found()

    def _response(self, request: Request, status: HTTPStatus, body: bytes, kind: str) -> Response:
        headers = Headers(SAFETY_HEADERS)
        headers["Content-Type"] = kind
        headers["Content-Length"] = str(len(body))
        headers["Connection"] = "close"
        if origin := self._access.named_origin(request.headers):
            headers["Access-Control-Allow-Origin"] = origin
        return Response(status, status.phrase, headers, b"" if request.method == "HEAD" else body)


async def _read(path: Path, types: dict[str, str]) -> tuple[bytes, str]:
    def read() -> bytes:
        if path.stat().st_size > MAX_CLIP_BYTES:
            message = f"This file is over {MAX_CLIP_BYTES >> 20} MB, which is too big for a clip."
            raise HttpError("too_big", message, HTTPStatus.FORBIDDEN)
        return path.read_bytes()

    try:
        return await asyncio.to_thread(read), types[path.suffix.lower()]
    except OSError:
        raise _not_found() from None
