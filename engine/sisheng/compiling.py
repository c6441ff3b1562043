"""Compiled kernels, and where they are kept between starts.

numba checks only a kernel's own file before it reuses a compiled copy, though the copy holds the
callees and constants of other files too. So the cache's folder is named for all of those sources.
"""

import atexit
import hashlib
import logging
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from llvmlite.binding import get_host_cpu_name
from numba.core import event
from platformdirs import user_cache_path

from sisheng.errors import COMPILING
from sisheng.storage import write_whole

_PACKAGE = Path(__file__).resolve().parent
INSTALL_NAME = hashlib.sha256(os.fsencode(_PACKAGE)).hexdigest()[:8]
"""Outside the package, each install has a folder of its own."""
_DECORATOR = re.compile(rb"^@(kernel|compiled)\b", re.MULTILINE)
_IMPORT = re.compile(rb"^from sisheng\.([\w.]+) import (\([^)]*|.*)", re.MULTILINE)


def kernel[Function: Callable[..., Any]](**options: Any) -> Callable[[Function], Function]:
    """`numba.njit` with these options, cached in our folder."""

    def decorate(function: Function) -> Function:
        # numba reads the setting as it decorates, so the host program's own kernels keep theirs.
        config: Any = numba.config
        theirs, config.CACHE_DIR = config.CACHE_DIR, str(cache_folder())
        try:
            return cast("Function", numba.njit(cache=True, **options)(function))
        finally:
            config.CACHE_DIR = theirs

    return decorate


def source_digest(package: Path) -> str:
    """Of each module that has kernels, and of all that it imports from the package."""
    sources = {path: path.read_bytes() for path in package.rglob("*.py")}
    found = [path for path, text in sources.items() if _DECORATOR.search(text)]
    for path in found:
        for module, names in _IMPORT.findall(sources[path]):
            stem = package.joinpath(*module.decode().split("."))
            named = [stem, *(stem / name for name in re.findall(r"\w+", names.decode()))]
            found += {each.with_suffix(".py") for each in named} & sources.keys() - set(found)
    return hashlib.sha256(b"".join(sources[path] for path in sorted(set(found)))).hexdigest()[:16]


@cache
def cache_folder() -> Path:
    """The first place that can be written. It starts with what was compiled into the install."""
    family = f"kernels-{sys.implementation.cache_tag}"
    name = f"{family}-{numba.__version__}-{source_digest(_PACKAGE)}"
    installed = _PACKAGE / "__pycache__" / name
    ours = Path("sisheng", INSTALL_NAME, name)
    chosen = os.environ.get("SISHENG_CACHE_DIR") or os.environ.get("NUMBA_CACHE_DIR")
    places = [*([chosen / ours] if chosen else []), installed, user_cache_path() / ours]
    folder = next(filter(_is_writable, places), None) or _temporary_folder() / ours
    for outdated in set(folder.parent.glob(f"{family}-*")) - {folder}:
        shutil.rmtree(outdated, ignore_errors=True)
    if folder != installed and not any(folder.glob("*")):
        # Not `copytree`, which would carry over an install's read-only modes.
        for path in filter(Path.is_file, installed.rglob("*")):
            copy = folder / path.relative_to(installed)
            with suppress(OSError):  # what cannot be copied is compiled
                copy.parent.mkdir(parents=True, exist_ok=True)
                write_whole(copy, path.read_bytes())
    return folder


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


def _temporary_folder() -> Path:
    """Private, since a cached kernel is code. Processes that this one starts share it."""
    folder = os.environ["SISHENG_CACHE_DIR"] = tempfile.mkdtemp(prefix="sisheng-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def engine_mark() -> Path:
    """A file that exists once the engine's kernels are compiled for this processor."""
    return cache_folder() / f"engine-{get_host_cpu_name()}"


class _Announcer(event.Listener):
    told = False

    def on_start(self, started: event.Event) -> None:
        if not self.told and started.data["dispatcher"].__module__.startswith("sisheng."):
            self.told = True
            logging.getLogger(__name__).info(COMPILING)

    def on_end(self, _: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
