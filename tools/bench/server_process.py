"""A real `sisheng serve` process on a free loopback port, for benchmarks and tests."""

import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from typing import Any, Self

import psutil


class Server:
    """Ready once constructed, if `wait`. `banner` is its first line; `log` its standard error."""

    def __init__(
        self,
        *options: object,
        port: int = 0,
        wait: bool = True,
        python: object = sys.executable,
        **popen: Any,
    ) -> None:
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115 (closed on exit)
        command = [python, "-m", "sisheng", "serve", "--no-open", "--port", port, *options]
        self.process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.PIPE, stderr=self._log, text=True, **popen
        )
        if wait:
            self._read_banner()

    def _read_banner(self) -> None:
        assert self.process.stdout
        self.banner = self.process.stdout.readline()
        found = re.search(r"(https?)://\S+:(\d+)/", self.banner)
        if not found:
            self.process.wait()
            raise RuntimeError(f"The server did not start: {self.log}")
        self.port = int(found[2])
        self.url = f"{found[1]}://127.0.0.1:{self.port}/"
        self.stream_url = f"ws{self.url[4:]}v1/stream"

    @property
    def log(self) -> str:
        self._log.seek(0)
        return self._log.read()

    def family(self) -> list[psutil.Process]:
        """The server's process and all that it started."""
        with suppress(psutil.NoSuchProcess):
            if self.process.poll() is None:
                head = psutil.Process(self.process.pid)
                return [head, *head.children(recursive=True)]
        return []

    def cpu_s(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.family())

    def memory_mb(self) -> float:
        """Resident memory, shared libraries included."""
        return sum(process.memory_info().rss for process in self.family()) / 1e6

    def stop(self) -> int:
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return self.process.wait(60)

    def kill(self) -> None:
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        assert self.process.stdout
        self.process.stdout.close()
        self._log.close()
