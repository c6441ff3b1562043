"""The rule for output files: nothing is overwritten unasked, and an input never is."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from sisheng.errors import InputError

Force = Annotated[bool, typer.Option("--force", help="Overwrite output files that exist.")]


def claim(outputs: Iterable[Path | None], inputs: Iterable[Path | None], force: bool) -> None:
    """Refuse, before any work is done, outputs that cannot or must not be written."""
    sources = {_identity(path) for path in inputs if path and path.exists()}
    claimed = set()
    for path in filter(None, outputs):
        if path.resolve() in claimed:
            raise InputError(f"{path} is named for two outputs; give each its own name.")
        claimed.add(path.resolve())
        if path.is_dir():
            raise InputError(f"{path} is a folder; give the name of a file to write.")
        if not path.parent.is_dir():
            raise InputError(f"{path} cannot be written, as there is no folder {path.parent}.")
        if path.exists():
            if _identity(path) in sources:
                raise InputError(f"{path} is an input; give the output another name.")
            if not force:
                raise InputError(f"{path} exists; give another name, or --force to overwrite it.")
        # A file is replaced by a new one in its folder; a device or a pipe is written as it is.
        needed = [path] if path.exists() else []
        if path.is_file() or not path.exists():
            needed.append(path.resolve().parent)
        if not all(os.access(each, os.W_OK) for each in needed):
            raise InputError(f"{path} cannot be written, for lack of permission.")


def claim_folders(folders: Iterable[Path], force: bool) -> None:
    """The same for folders to write files in. Other files in them are left alone."""
    for folder in folders:
        if folder.exists() and not (force and folder.is_dir()):
            advice = "or --force to write into it" if folder.is_dir() else "or move it"
            raise InputError(f"{folder} exists; give the report another name, {advice}.")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
