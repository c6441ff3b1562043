"""A wheel and a git URL, each installed outside the checkout, serve the app and check a file.

Only sisheng itself is installed. Its dependencies are this environment's, so no network is needed.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
import soundfile

import sisheng
from tests.recordings import say
from tools.bench.server_process import Server

ROOT = Path(__file__).resolve().parents[1]
UV = [sys.executable, "-m", "uv", "--offline", "--no-cache"]
BUILD_HERE = ["--no-build-isolation", "--python", sys.executable]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    run("git", "init", folder)
    git = "git", "--git-dir", folder / ".git", "-c", "user.name=Test", "-c", "user.email=t@test"
    run(*git, "add", ".", cwd=ROOT)
    run(*git, "commit", "--no-gpg-sign", "--message", "Snapshot", cwd=ROOT)
    run(*git, "checkout", ".", cwd=folder)
    return folder


def lend_compiled_code(package):
    """Spare the installed copy its first compilation. numba goes by the source's time stamp."""
    ours = Path(sisheng.__file__).parent
    for source in package.rglob("*.py"):
        twin = ours / source.relative_to(package)
        shutil.copystat(twin, source)
        for compiled in twin.parent.glob(f"__pycache__/{twin.stem}.*.nb[ic]"):
            (source.parent / "__pycache__").mkdir(exist_ok=True)
            shutil.copy(compiled, source.parent / "__pycache__")


@pytest.mark.parametrize("road", ["wheel", "git"])
def test_an_installed_copy_serves_the_app_and_checks_a_file(road, repository, engine, tmp_path):
    source = f"sisheng @ git+{repository.as_uri()}"
    if road == "wheel":
        run(*UV, "build", *BUILD_HERE, "--out-dir", tmp_path, repository)  # by way of the sdist
        (source,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    run(*UV, "pip", "install", *BUILD_HERE, "--no-deps", "--target", site, source)
    lend_compiled_code(site / "sisheng")
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}

    where = (
        "import sisheng.paths as p; print(*map(p.data_folder, ['exported_models', 'client_demo']))"
    )
    assert run(sys.executable, "-c", where, **outside).count(str(site / "sisheng")) == 2
    assert (site / "sisheng/classroom/class_report.html").is_file()

    soundfile.write(tmp_path / "a.wav", say("ma1 ma4"), 16000)
    line = run(site / "bin/sisheng", "check", "a.wav", "--prompt", "妈马", "--json", **outside)
    assert [each["verdict"] for each in json.loads(line)["syllables"]] == ["correct", "wrong"]

    with Server(**outside) as server:
        fetch = build_opener(ProxyHandler({})).open
        page = fetch(server.url).read()
        assert page == (ROOT / "client_demo/index.html").read_bytes()
        for name in re.findall(r'(?:src|href)="([\w/.]+\.(?:js|css))"', page.decode()):
            assert fetch(server.url + name.lstrip("/")).read()
