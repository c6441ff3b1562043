"""Set up a clone in `.venv`, then open the app or run the tests. It needs only Python.

python start.py [OPTION...]         `sisheng serve`, with these options
python start.py test [OPTION...]    pytest, with these options
"""

from __future__ import annotations  # so that an old Python gets as far as being told

import hashlib
import os
import platform
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _release(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".")[:2] if part.isdigit())


def obstacle() -> str | None:
    """Why some library of ours has no ready-made build here, if so. pip would try to compile it."""
    needed, found = (ROOT / ".python-version").read_text().strip(), platform.python_version()
    if _release(found) != _release(needed):
        return (
            f"sisheng needs Python {needed}, and this is {found}: "
            f"use `python{needed} start.py`, or `uv run --no-project start.py`, which fetches it."
        )
    if platform.python_implementation() != "CPython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "sisheng needs the usual CPython, not PyPy or a free-threaded build."
    system, build = platform.system(), sysconfig.get_platform()
    if system == "Darwin":
        if platform.machine() != "arm64":
            return "On a Mac, sisheng needs Apple silicon and a Python built for it, not for Intel."
        if _release(platform.mac_ver()[0]) < (14,):
            return f"sisheng needs macOS 14 or later, and this is {platform.mac_ver()[0]}."
    elif build not in ("linux-x86_64", "win-amd64"):
        return f"Outside macOS, sisheng needs 64-bit Linux or Windows on Intel or AMD, not {build}."
    elif system == "Linux" and _release(platform.libc_ver()[1]) < (2, 28):
        return "On Linux, sisheng needs glibc 2.28 or later, which Alpine and old releases lack."
    return None


def set_up(extras: str) -> None:
    """Install the project, unless that has been done since its requirements last changed."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    done = VENV / f"installed-{digest[:16]}"
    if done.exists():
        return
    print("Installing into .venv, which takes a minute or two...", flush=True)
    if not (VENV / "pyvenv.cfg").exists():
        venv.create(VENV, symlinks=os.name != "nt", with_pip=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"], cwd=ROOT, check=True)
    done.touch()


def main(arguments: list[str]) -> None:
    reason = obstacle()
    if reason:
        sys.exit(reason)
    testing = arguments[:1] == ["test"]
    try:
        set_up("[test]" if testing else "")
    except subprocess.CalledProcessError:
        sys.exit("The installation failed, for the reason above. Delete .venv to start afresh.")
    if testing:
        os.chdir(ROOT)
    module = ["pytest", *arguments[1:]] if testing else ["sisheng", "serve", *arguments]
    command = [str(PYTHON), "-m", *module]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # On Windows exec would return to the prompt at once. Ctrl-C is for the child, which needs time.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main(sys.argv[1:])
