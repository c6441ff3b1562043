"""Several worker processes on one listening socket; a dead one is replaced."""

import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from sisheng.errors import SishengError
from sisheng.server.metrics import Metrics, shared_table
from sisheng.server.refusals import logger
from sisheng.server.settings import Settings

POLL_S = 0.2
# A worker that cannot start must not be started again as fast as it dies.
MIN_LIFE_S = 1.0


def _work(
    settings: Settings, listener: socket.socket, table: Any, index: int, report: Connection
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C while loading is for the supervisor
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    from sisheng.server.service import serve

    try:
        serve(settings, listener, Metrics(table, index), lambda: report.send(None))
    except SishengError as error:
        report.send(error)


def _stop_when_orphaned() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


class _Worker:
    def __init__(self, settings: Settings, listener: socket.socket, table: Any, index: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._reports, report = context.Pipe(duplex=False)
        self.process: BaseProcess = context.Process(
            target=_work, args=(settings, listener, table, index, report)
        )
        self.process.start()
        self.started_at = time.monotonic()
        report.close()

    def wait_until_ready(self) -> None:
        try:
            error = self._reports.recv()
        except EOFError:
            error = SishengError("A worker died while starting.")
        if error:
            raise error


def supervise(settings: Settings, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Run the workers until SIGTERM or SIGINT, pass that on, and wait for them."""
    table = shared_table(settings.workers)
    workers = [_Worker(settings, listener, table, index) for index in range(settings.workers)]
    stopping = threading.Event()

    def stop(number: int, _: object = None) -> None:
        stopping.set()
        for worker in workers:
            if worker.process.pid and worker.process.is_alive():
                os.kill(worker.process.pid, number)

    try:
        for worker in workers:
            worker.wait_until_ready()
        signal.signal(signal.SIGTERM, stop)
        signal.signal(signal.SIGINT, stop)
        on_ready()
        while not stopping.is_set():
            for index, worker in enumerate(workers):
                code = worker.process.exitcode
                aged = time.monotonic() > worker.started_at + MIN_LIFE_S
                if code is not None and aged and not stopping.is_set():
                    logger.warning("Worker %d ended with status %d; replacing it.", index, code)
                    Metrics(table, index).note_death()
                    workers[index] = _Worker(settings, listener, table, index)
            time.sleep(POLL_S)
    finally:
        # While any process holds the listener, new clients would queue and not go elsewhere.
        listener.close()
        stop(signal.SIGTERM)
        for worker in workers:
            worker.process.join()
