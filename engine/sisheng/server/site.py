"""The files that are served: the practice app, and the host's clips."""

import unicodedata
from contextlib import suppress
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.staticfiles import StaticFiles

from sisheng.errors import PromptError
from sisheng.mandarin import parse_prompt
from sisheng.paths import data_folder
from sisheng.server.refusals import RefusalError

# Spelled out, since `mimetypes` follows the system, and on Windows may call a script plain text.
APP_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
APP_TYPES |= {".svg": "image/svg+xml", ".png": "image/png", ".json": "application/json"}
CLIP_TYPES = {".wav": "audio/wav", ".flac": "audio/flac", ".mp3": "audio/mpeg", ".m4a": "audio/mp4"}
CLIP_TYPES |= {".ogg": "audio/ogg", ".opus": "audio/ogg", ".webm": "audio/webm"}
MAX_CLIP_BYTES = 8 * 2**20
# An installer may link each of the app's files to its own store.
_APP = StaticFiles(directory=data_folder("client_demo"), follow_symlink=True)


async def app_file(request: Request) -> Response:
    name = request.path_params["name"] or "index.html"
    if kind := APP_TYPES.get(Path(name).suffix):
        with suppress(HTTPException):
            response = await _APP.get_response(name, request.scope)
            response.headers["Content-Type"] = kind
            return response
    raise RefusalError("not_found", "There is nothing at this address.")


class Clips:
    """A folder's recordings, less hidden ones, by stem. The list is made at the start."""

    def __init__(self, folder: Path | None) -> None:
        self._root, self._files = Path(folder or "").resolve(), {}
        for path in filter(self._holds, sorted(self._root.rglob("*")) if folder else []):
            inner = f"/{path.relative_to(self._root).as_posix()}"
            if path.suffix.lower() in CLIP_TYPES and "/." not in inner and inner.isprintable():
                # macOS saves the tone marks of a name as separate characters.
                self._files[unicodedata.normalize("NFC", path.stem)] = path

    def _holds(self, path: Path) -> bool:
        """A link may not lead out of the folder, nor may a file that has since become one."""
        return path.is_file() and path.resolve().is_relative_to(self._root)

    def unreadable(self) -> list[str]:
        """The names that are no prompt, and so can be no item's."""
        names = []
        for name in self._files:
            try:
                parse_prompt(name.removeprefix("cmn-").replace("_", " "))
            except PromptError:
                names.append(name)
        return names

    async def answer(self, request: Request) -> Response:
        if not (name := request.path_params.get("name")):
            return JSONResponse(list(self._files))
        if not (
            (path := self._files.get(unicodedata.normalize("NFC", name))) and self._holds(path)
        ):
            raise RefusalError("not_found", "There is no such clip.")
        if path.stat().st_size > MAX_CLIP_BYTES:
            raise RefusalError("too_big", f"A clip may have {MAX_CLIP_BYTES >> 20} MB at most.")
        return FileResponse(path, media_type=CLIP_TYPES[path.suffix.lower()])
