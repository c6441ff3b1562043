"""The qTA fit's cost and speed beside TargetOptimizer's: `python -m tools.bench.qta CASES.jsonl`.

Each line of the file has a phrase (`times`, `f0_hz`, `boundaries`) with TargetOptimizer's `cost`
and its CPU time from one start (`cpu_s_one_start`), as recorded on a 2.4 GHz EPYC core.
"""

import argparse
import json
import time
import timeit
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from sisheng.arrays import Array
from sisheng.qta import fit
from sisheng.qta.kernel import fit_window

Case = dict[str, Any]


def cpu_s(job: Callable[[], object], number: int = 20) -> float:
    job()
    return min(timeit.repeat(job, timer=time.process_time, number=number, repeat=5)) / number


def joined(cases: list[Case], syllables: int) -> tuple[Array, Array, Array]:
    """One long phrase made of the cases end to end, all moved to one mean pitch."""
    times, f0_hz, boundaries = [], [], [0.0]
    for case in cycle(cases):
        shift_s = boundaries[-1] - case["boundaries"][0]
        times.append(np.array(case["times"]) + shift_s)
        f0_hz.append(np.array(case["f0_hz"]) * 200 / np.mean(case["f0_hz"]))
        boundaries += [boundary + shift_s for boundary in case["boundaries"][1:]]
        if len(boundaries) > syllables:
            break
    all_s = np.concatenate(times).round(6)
    kept = all_s <= boundaries[syllables]
    return all_s[kept], np.concatenate(f0_hz)[kept], np.array(boundaries[: syllables + 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    lines = parser.parse_args().cases.read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines]

    jobs = [partial(fit, case["times"], case["f0_hz"], case["boundaries"]) for case in cases]
    excess = [job().cost / case["cost"] - 1 for job, case in zip(jobs, cases, strict=True)]
    ours_s = np.array([cpu_s(job) for job in jobs])
    theirs_s = np.array([case["cpu_s_one_start"] for case in cases])
    print(f"Cost above TargetOptimizer's, worst of {len(cases)}: {max(excess):+.4%} (target 1%)")
    print(
        f"Median time: {np.median(ours_s) * 1e3:.3f} ms; TargetOptimizer from one start: "
        f"{np.median(theirs_s) * 1e3:.1f} ms; "
        f"median speed-up {np.median(theirs_s / ours_s):.0f} (target 100)"
    )

    for optimise in (False, True):
        # Both sizes are timed on the same 200 syllables, so that only the length differs.
        times, f0_hz, boundaries = joined(cases, 200)
        job = partial(fit, optimise_boundaries=optimise)
        long_s = cpu_s(partial(job, times, f0_hz, boundaries), 2)
        parts_s = []
        for first in range(0, 200, 20):
            part = boundaries[first : first + 21]
            kept = (times >= part[0]) & (times <= part[-1])
            parts_s.append(cpu_s(partial(job, times[kept], f0_hz[kept], part), 2))
        print(
            f"{'Optimised' if optimise else 'Fixed'} boundaries: "
            f"20 syllables {np.mean(parts_s) * 1e3:.2f} ms, 200 syllables {long_s * 1e3:.2f} ms; "
            f"ratio {long_s / np.mean(parts_s):.1f} (target 12)"
        )

    windows_s = []
    for first in range(198):
        part = boundaries[first : first + 4]
        kept = (times >= part[0]) & (times <= part[-1])
        window = partial(fit_window, times[kept], 12 * np.log2(f0_hz[kept]), part)
        windows_s.append(cpu_s(lambda window=window: window(np.zeros((3, 3)))))  # type: ignore[misc]
    print(f"Live window of three syllables, cold start: {np.mean(windows_s) * 1e6:.1f} µs")


if __name__ == "__main__":
    main()
