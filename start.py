"""Set up a clone in `.venv`, then open the app or run the tests. It needs only Python 3.11+.

python start.py [OPTION...]         `sisheng serve`, with these options
python start.py test [OPTION...]    pytest, with these options
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extras: str) -> None:
    """Install the project, unless that has been done since its requirements last changed."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    done = VENV / f"installed-{digest[:16]}"
    if done.exists():
        return
    print("Installing into .venv, which takes a minute or two...", flush=True)
    if not (VENV / "pyvenv.cfg").exists():
        venv.create(VENV, with_pip=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"], cwd=ROOT, check=True)
    done.touch()


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file must say so on an older Python)
        sys.exit("sisheng needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    try:
        set_up("[test]" if testing else "")
    except subprocess.CalledProcessError:
        sys.exit("The installation failed, for the reason above. Delete .venv to start afresh.")
    if testing:
        os.chdir(ROOT)
    module = ["pytest", *arguments[1:]] if testing else ["sisheng", "serve", *arguments]
    command = [str(PYTHON), "-m", *module]
    if os.name == "nt":  # where exec would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
