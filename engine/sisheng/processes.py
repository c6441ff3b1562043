"""Child processes that neither outlive their parent nor stop before it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor


def when_orphaned(act: Callable[[], object]) -> None:
    """In a child process, call `act` on another thread once the parent has gone."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            act()

    threading.Thread(target=watch, daemon=True).start()


def process_pool(size: int, niceness: int = 0) -> ProcessPoolExecutor:
    # A fork would copy the locks that other threads hold.
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _settle_in, (niceness,))


def _settle_in(niceness: int) -> None:
    # A terminal or a service manager signals the whole group, and the parent decides what follows.
    # Leaving the session instead would give us a share of the core that no niceness lowers.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    when_orphaned(lambda: os._exit(1))
