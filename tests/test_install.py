"""sisheng as users get it: by `start.py`, from a git URL, and as a wheel."""

import json
import os
import platform
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import soundfile

import start
from sisheng.client import connect
from tests.recordings import say
from tests.server.talk import get
from tools.bench.server_process import Server

ROOT = Path(__file__).resolve().parents[1]
UV = [sys.executable, "-m", "uv", "--offline", "--no-cache"]
BUILD_HERE = ["--no-build-isolation", "--python", sys.executable]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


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


def test_a_git_url_installs_the_models_and_the_app(repository, tmp_path):
    source = f"sisheng @ git+{repository.as_uri()}"
    run(*UV, "pip", "install", *BUILD_HERE, "--no-deps", "--target", tmp_path, source)
    for name in "exported_models/encoder.onnx", "client_demo/index.html", "cli/hosting/guide.html":
        assert (tmp_path / "sisheng" / name).is_file()


@pytest.mark.skipif(not os.environ.get("CI"), reason="downloads the dependencies, so needs CI=true")
@pytest.mark.parametrize("ahead", [False, True], ids=["first start", "compiled ahead"])
async def test_the_wheel_works_with_freshly_resolved_dependencies(ahead, repository, tmp_path):
    run(*UV, "build", *BUILD_HERE, "--out-dir", tmp_path, repository)  # by way of the sdist
    (wheel,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    python, sisheng = tmp_path / "venv/bin/python", tmp_path / "venv/bin/sisheng"
    run(python, "-m", "pip", "install", "--only-binary", ":all:", wheel)
    outside = {"cwd": tmp_path, "env": {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}}
    speech = say("ma1 ma4", 48000)

    if ahead:
        assert "Compiling" in run(sisheng, "compile", **outside).stderr
    with Server(python=python, **outside) as server:
        page = get(server, "/").body
        assert page == (ROOT / "client_demo/index.html").read_bytes()
        for name in re.findall(r'(?:src|href)="([\w/.]+\.(?:js|css))"', page.decode()):
            assert get(server, f"/{name}").status == 200
        async with connect(server.url) as client:
            result = await client.check(speech, sample_rate=48000, prompt="妈马", keep_audio=True)
            assert [each.verdict for each in result.syllables] == ["correct", "wrong"]
            assert (await client.correct()).changed == [False, True]
        assert server.stop() == 0
        assert [line[:9] for line in server.log.splitlines()] == ([] if ahead else ["Compiling"])

    (tmp_path / "class").mkdir()
    soundfile.write(tmp_path / "class/a.flac", speech, 48000)
    checked = run(sisheng, "check", "class/a.flac", "--prompt", "妈马", "--json", **outside)
    verdicts = [each["verdict"] for each in json.loads(checked.stdout)["syllables"]]
    assert (verdicts, checked.stderr) == (["correct", "wrong"], "")
    (tmp_path / "list.csv").write_text("file,prompt\na.flac,妈马\n", encoding="utf-8")
    run(sisheng, "grade", "class", "list.csv", **outside)
    assert ",a.flac,妈马,2,1,1,0,0,50," in (tmp_path / "grades.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("python", "system", "build", "release", "cause"),
    [
        ("3.14.0", "Linux", "linux-x86_64", "2.28", None),
        ("3.14.2", "Windows", "win-amd64", "", None),
        ("3.14.1", "Darwin", "macosx-10.13-arm64", "14.0", None),
        ("3.13.9", "Linux", "linux-x86_64", "2.36", "this is 3.13.9"),
        ("3.15.0", "Linux", "linux-x86_64", "2.36", "this is 3.15.0"),
        ("3.14.1", "Linux", "linux-aarch64", "2.36", "not linux-aarch64"),
        ("3.14.1", "Linux", "linux-x86_64", "", "Alpine"),
        ("3.14.1", "Windows", "win32", "", "not win32"),
        ("3.14.1", "Darwin", "macosx-10.13-x86_64", "15.1", "Apple silicon"),
        ("3.14.1", "Darwin", "macosx-10.13-arm64", "13.6.1", "this is 13.6.1"),
    ],
)
def test_start_names_what_is_not_supported(monkeypatch, python, system, build, release, cause):
    monkeypatch.setattr(platform, "python_version", lambda: python)
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: build.rpartition("-")[2])
    monkeypatch.setattr(platform, "mac_ver", lambda: (release,))
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc", release))
    monkeypatch.setattr(sysconfig, "get_platform", lambda: build)
    assert cause in start.obstacle() if cause else start.obstacle() is None
