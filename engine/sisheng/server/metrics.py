"""Counts that all workers share, and their Prometheus text."""

import multiprocessing
import os
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import psutil

from sisheng.server.refusals import logger

GAUGES = {
    "sockets": "Open TCP connections, for pages too.",
    "connections": "Open WebSocket connections.",
    "attempts": "Running attempts.",
}
COUNTERS = {
    "connections_total": "WebSocket connections accepted.",
    "attempts_total": "Attempts accepted.",
    "uploads_total": "Uploaded recordings checked.",
    "audio_seconds_total": "Audio analysed.",
    "pitch_dropped_total": "Pitch events not sent to slow readers.",
    "second_hearings_skipped_total": "Stretches that kept their live verdicts, for lack of time.",
    "errors_total": "Error events sent.",
    "denied_total": "Requests refused for their token, Origin or Host.",
    "unavailable_total": "Requests refused because the server was full or stopping.",
    "restarts_total": "Times that this worker died and was replaced.",
}
ROUND_BUCKETS_S = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.5, float("inf"))
_BUCKETS = [f"round_{index}" for index in range(len(ROUND_BUCKETS_S))]
_COLUMNS = {name: i for i, name in enumerate([*GAUGES, *COUNTERS, *_BUCKETS, "round_sum", "pid"])}


class MetricsTable:
    """Memory to hand to each worker. Counting needs no lock, since each row has one writer."""

    def __init__(self, workers: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._cells = context.RawArray("d", workers * len(_COLUMNS))
        self._lock = context.Lock() if workers > 1 else nullcontext()

    def claim(self) -> Metrics:
        """The row that no living process has."""
        with self._lock:
            pids = Metrics(self._cells, 0).each("pid")
            free = [not (pid and psutil.pid_exists(int(pid))) for pid in pids].index(True)
            metrics = Metrics(self._cells, free)
            if pids[free]:
                logger.warning("Worker %d has ended; replacing it.", free)
                metrics.add("restarts_total")
            for name in "pid", *GAUGES:
                metrics.add(name, (os.getpid() if name == "pid" else 0) - metrics.own(name))
        return metrics


class Metrics:
    """One worker's row of the table, and its view of the others."""

    def __init__(self, table: Any, worker: int) -> None:
        self._table = memoryview(table).cast("B").cast("d")
        self._row = self._table[worker * len(_COLUMNS) :]

    def add(self, name: str, amount: float = 1) -> None:
        self._row[_COLUMNS[name]] += amount

    def own(self, name: str) -> float:
        return self._row[_COLUMNS[name]]

    def each(self, name: str) -> list[float]:
        """The value for every worker."""
        return list(self._table[_COLUMNS[name] :: len(_COLUMNS)])

    def observe_round(self, duration_s: float) -> None:
        self.add(_BUCKETS[bisect_left(ROUND_BUCKETS_S, duration_s)])
        self.add("round_sum", duration_s)

    def text(self) -> str:
        return "\n".join(self._lines()) + "\n"

    def _lines(self) -> Iterator[str]:
        for kind, descriptions in (("gauge", GAUGES), ("counter", COUNTERS)):
            for name, description in descriptions.items():
                yield f"# HELP sisheng_{name} {description}"
                yield f"# TYPE sisheng_{name} {kind}"
                for worker, value in enumerate(self.each(name)):
                    yield f'sisheng_{name}{{worker="{worker}"}} {value:.15g}'
        yield "# HELP sisheng_round_seconds Time to give all waiting streams one turn."
        yield "# TYPE sisheng_round_seconds histogram"
        count = 0
        for name, bound_s in zip(_BUCKETS, ROUND_BUCKETS_S, strict=True):
            count += round(sum(self.each(name)))
            bound = str(bound_s).replace("inf", "+Inf")
            yield f'sisheng_round_seconds_bucket{{le="{bound}"}} {count}'
        yield f"sisheng_round_seconds_sum {sum(self.each('round_sum')):.6f}"
        yield f"sisheng_round_seconds_count {count}"
