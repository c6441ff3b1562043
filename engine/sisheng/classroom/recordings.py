"""The recordings in a folder, found by the names that people type for them."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from sisheng.errors import InputError

AUDIO_SUFFIX = re.compile(
    r"\.(wav|flac|mp3|m4a|mp4|mov|aac|ogg|oga|opus|webm|aiff?|caf|amr|3gp|wma)$", re.IGNORECASE
)


def has_audio_suffix(name: str) -> bool:
    return bool(AUDIO_SUFFIX.search(name))


class Recordings:
    """A name may differ in case, and may leave out its extension or its subfolder."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder.")
        self.folder = folder
        self.paths: list[Path] = []
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for path in sorted(folder.rglob("*")):
            inside = path.relative_to(folder)
            # Hidden files include the "._" twins that macOS leaves on a memory stick.
            if has_audio_suffix(path.name) and not any(p.startswith(".") for p in inside.parts):
                self.paths.append(path)
                names = path.absolute(), inside, inside.with_suffix(""), path.name, path.stem
                for key in {_key(str(name)) for name in names}:
                    self._by_name[key].append(path)

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._by_name

    def find(self, name: str) -> Path:
        found = self._by_name.get(_key(name), [])
        found = [path for path in found if path == self.folder / name] or found
        if not found:
            raise InputError(f"There is no recording named {name} in the folder.")
        if len(found) > 1:
            choices = " or ".join(str(path.relative_to(self.folder)) for path in found[:3])
            raise InputError(f"{name} could be {choices}; write the name in full.")
        return found[0]


def _key(name: str) -> str:
    # macOS stores accented letters in pieces, and Windows users type backslashes.
    return unicodedata.normalize("NFKC", name).casefold().replace("\\", "/").removeprefix("./")
