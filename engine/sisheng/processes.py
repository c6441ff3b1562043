"""Work in the background. A child process neither outlives its parent nor stops before it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

_NICENESS = 10


def when_orphaned(act: Callable[[], object]) -> None:
    """In a child process, call `act` on another thread once the parent has gone."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            act()

    threading.Thread(target=watch, daemon=True).start()


def background_thread() -> ThreadPoolExecutor:
    """One thread. It yields the core on Linux, where a thread has a priority of its own."""
    lower = (lambda: os.nice(_NICENESS)) if sys.platform == "linux" else None
    return ThreadPoolExecutor(1, initializer=lower)


def background_process() -> ProcessPoolExecutor:
    """One process, which yields the core to its parent."""
    # A fork would copy the locks that other threads hold.
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle_in)


def _settle_in() -> None:
    # A terminal or a service manager signals the whole group, and the parent decides what follows.
    # Leaving the session instead would give us a share of the core that no niceness lowers.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    when_orphaned(lambda: os._exit(1))
