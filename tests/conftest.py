import os
from pathlib import Path

import pytest
from hypothesis import settings

import sisheng

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True)
settings.load_profile("quick")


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
def careful_engine():
    return sisheng.Engine(second_hearing=True)
