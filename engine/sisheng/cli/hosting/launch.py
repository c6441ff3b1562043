"""From settings to a running server: check them, listen, and say where."""

import multiprocessing
import os
import signal
import sys
import threading
import webbrowser
from contextlib import ExitStack
from pathlib import Path

import uvicorn
from uvicorn.supervisors import Multiprocess

from sisheng.cli.hosting.doors import Doors, fragment, open_doors
from sisheng.cli.hosting.sockets import allow_many_sockets, check_tls
from sisheng.cli.hosting.worker import STOP_SIGNALS, Worker, configure
from sisheng.cli.terminal import complain
from sisheng.errors import COMPILING, InputError, SishengError
from sisheng.server.access import Access
from sisheng.server.metrics import MetricsTable
from sisheng.server.settings import Settings


def launch(settings: Settings, open_browser: bool, share: bool) -> None:
    """Serve until a signal. What is wrong with the settings is raised before the models load."""
    check_tls(settings)
    if settings.clips and not settings.clips.is_dir():
        raise InputError(f"--clips needs a folder, and {settings.clips} is not one.")
    if settings.clips:
        _name_useless_clips(settings.clips)
    allow_many_sockets()
    with ExitStack() as stack:
        if share:
            from sisheng.cli.hosting.share import open_shared

            doors = open_shared(settings, stack)
        else:
            doors = open_doors(settings, stack)
        Access(doors.settings)
        _serve(doors, open_browser)


def _name_useless_clips(folder: Path) -> None:
    from sisheng.server.site import Clips

    if names := Clips(folder).unreadable():
        listed = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
        complain(f"Clips that are not named in hanzi or toned pinyin will not be used: {listed}.")


class _Workers(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        """While we hold a worker's end of its pipe, a health check cannot notice its death."""
        for process in self.processes:
            process.child_conn.close()
        super().keep_subprocess_alive()

    def handle_int(self) -> None:
        """Pass Ctrl-C on as itself: the SIGTERM that follows would give attempts their grace."""
        for child in multiprocessing.active_children() if os.name == "posix" else []:
            os.kill(child.pid or 0, signal.SIGINT)
        super().handle_int()


def _serve(doors: Doors, open_browser: bool) -> None:
    settings, failures = doors.settings, []
    news = multiprocessing.get_context("spawn").SimpleQueue()
    link = doors.here + fragment(settings)
    shown = link if doors.shows_token else doors.here
    # Some browsers do not return until they are closed.
    browser = threading.Thread(target=webbrowser.open, args=[link], daemon=True)

    def announce() -> None:
        heard: list[str] = []
        for word in iter(news.get, None):
            heard.append(word)
            if word not in ("compiling", "ready"):
                failures.append(word)
                return signal.raise_signal(signal.SIGINT)
            if word == "ready" and heard.count(word) == settings.workers:
                print(f"sisheng is ready at {shown}", *doors.notes, sep="\n", flush=True)
            elif heard == ["compiling"]:
                print(f"{COMPILING} You can open {shown} now.", file=sys.stderr, flush=True)
            if open_browser and not browser.ident:
                browser.start()
        return None

    worker = Worker(settings, MetricsTable(settings.workers), news, doors.local)
    config = configure(worker, settings, factory=True)
    for number in STOP_SIGNALS:  # uvicorn raises the signal again once it has stopped
        signal.signal(number, lambda *_: None)
    threading.Thread(target=announce, daemon=True).start()
    if settings.workers == 1:
        uvicorn.Server(config).run([doors.listener])
    else:
        _Workers(config, [doors.listener]).run()
    if failures:
        raise SishengError(failures[0])
