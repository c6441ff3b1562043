"""The files that are served. A request only ever picks from lists made at the start."""

import unicodedata
from pathlib import Path

from starlette.responses import FileResponse

from sisheng.server.refusals import RefusalError

# Spelled out, since `mimetypes` follows the system, and on Windows may call a script plain text.
APP_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
APP_TYPES |= {".svg": "image/svg+xml", ".png": "image/png", ".json": "application/json"}
CLIP_TYPES = {".wav": "audio/wav", ".flac": "audio/flac", ".mp3": "audio/mpeg", ".m4a": "audio/mp4"}
CLIP_TYPES |= {".ogg": "audio/ogg", ".opus": "audio/ogg", ".webm": "audio/webm"}
MAX_FILE_BYTES = 8 * 2**20


class Folder:
    """A folder's files of these types, less hidden ones, by their path in it or else their stem."""

    def __init__(self, folder: Path | None, types: dict[str, str], by_stem: bool = False) -> None:
        self._root, self._types = Path(folder or "").resolve(), types
        self.files: dict[str, Path] = {}
        for path in sorted(self._root.rglob("*")) if folder else []:
            inner = path.relative_to(self._root).as_posix()
            listed = (
                path.suffix.lower() in types and "/." not in f"/{inner}" and inner.isprintable()
            )
            # An installer may link each of the app's files to its own store.
            if listed and (self._holds(path) or not by_stem):
                # macOS saves the tone marks of a name as separate characters.
                self.files[unicodedata.normalize("NFC", path.stem if by_stem else inner)] = path
        self._guarded = by_stem

    def _holds(self, path: Path) -> bool:
        """A link may not lead out of the folder, nor may a file that has since become one."""
        return path.is_file() and path.resolve().is_relative_to(self._root)

    def response(self, name: str) -> FileResponse:
        path = self.files.get(unicodedata.normalize("NFC", name))
        if not path or (self._guarded and not self._holds(path)):
            raise RefusalError("not_found", "There is nothing at this address.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise RefusalError("too_big", f"A clip may have {MAX_FILE_BYTES >> 20} MB at most.")
        return FileResponse(path, media_type=self._types[path.suffix.lower()])
