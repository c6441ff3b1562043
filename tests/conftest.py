import os
import subprocess
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

import sisheng
from tests.server.talk import ROOT, program

FIRST_RELEASE = "8c9ca10"

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def no_downloads(tmp_path_factory):
    """No test sees the user's own recordings, or reaches their source."""
    os.environ["SISHENG_RECORDINGS"] = str(tmp_path_factory.mktemp("recordings"))
    os.environ["SISHENG_RECORDINGS_MIRROR"] = "no-such-scheme:"


@pytest.fixture(scope="session", autouse=True)
def engine():
    """Made before any test, so that no command or server in one has to compile."""
    return sisheng.Engine()


@pytest.fixture(scope="session")
def shared():
    """The reference folder beside the checkout, with the corpus and the qTA cases."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference material in ../shared")
    return folder


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter.stats.get("skipped"):
        reporter.write_line("CI must run every test, and some were skipped.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def live_engine():
    return sisheng.Engine(second_hearing=False)


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    parts = "README.md docs examples client_demo package.json tests/server/javascript_client.mjs"
    archive = [program("git"), "archive", "-o", folder / "all.tar", FIRST_RELEASE, *parts.split()]
    if subprocess.run(archive, cwd=ROOT, capture_output=True).returncode:
        pytest.skip("needs the project's git history")
    with tarfile.open(folder / "all.tar") as tar:
        tar.extractall(folder, filter="data")
    return folder
