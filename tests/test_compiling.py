"""Where compiled kernels are kept, on a copy of the package with one small kernel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sisheng

KERNEL = """
from sisheng.compiling import kernel
from sisheng.toy.constants import ANSWER

@kernel()
def answer():
    return ANSWER
"""
PROGRAM = """
import logging; logging.basicConfig(level="INFO", format="%(message)s")
import numba
from sisheng.toy.kernels import answer
print(answer(), sum(answer.stats.cache_hits.values()), bool(numba.config.CACHE_DIR))
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "site/sisheng"
    (folder / "toy").mkdir(parents=True)
    for name in "__init__", "compiling", "errors", "storage":
        shutil.copy(Path(sisheng.__file__).with_name(f"{name}.py"), folder)
    (folder / "toy/kernels.py").write_text(KERNEL)
    (folder / "toy/constants.py").write_text("ANSWER = 1\n")
    return folder


def start(package, home, as_user=()):
    """The kernel's answer, whether it came from the cache, and whether compiling was announced."""
    environment = {"PYTHONPATH": str(package.parent), "HOME": str(home), "PATH": os.environ["PATH"]}
    command = [*as_user, sys.executable, "-B", "-c", PROGRAM]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    answer, hits, hosts_folder_changed = done.stdout.split()
    assert hosts_folder_changed == "False"
    return int(answer), hits == "1", "Compiling" in done.stderr


def test_a_change_in_another_file_is_compiled_in(package, tmp_path):
    assert start(package, tmp_path) == (1, False, True)
    assert start(package, tmp_path) == (1, True, False)
    (package / "toy/constants.py").write_text("ANSWER = 2\n")
    assert start(package, tmp_path) == (2, False, True)
    assert len(list(package.glob("__pycache__/kernels-*"))) == 1
    (package / "toy/unrelated.py").write_text("OTHER = 3\n")
    assert start(package, tmp_path) == (2, True, False)


@pytest.mark.parametrize("compiled_ahead", [False, True])
@pytest.mark.parametrize("has_home", [False, True])
def test_an_install_that_cannot_be_written(package, tmp_path, compiled_ahead, has_home):
    if compiled_ahead:
        start(package, tmp_path)
    for path in [package, *package.rglob("*")]:
        path.chmod(0o555)
    # Without its capabilities, root is held to a file's mode like anyone else.
    as_user = ["setpriv", "--bounding-set=-all"] if os.geteuid() == 0 else []
    home = tmp_path if has_home else package / "no home"
    assert start(package, home, as_user) == (1, compiled_ahead, not compiled_ahead)
    assert start(package, home, as_user)[1] == (compiled_ahead or has_home)
