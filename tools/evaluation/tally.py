"""Counting outcomes and printing them."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from tools.tables import show_table


class Tally:
    """Lists of outcomes by (row, column), printed as a Markdown table of mean percentages."""

    def __init__(self) -> None:
        self.cells: dict[tuple[str, str], list[float]] = defaultdict(list)

    def add(self, row: str, columns: Iterable[str], outcome: float) -> None:
        for column in columns:
            self.cells[row, column].append(outcome)

    def show(self, title: str, intervals: bool = False) -> None:
        rows = list(dict.fromkeys(row for row, _ in self.cells))
        columns = list(dict.fromkeys(column for _, column in self.cells))
        table = [
            [row, *(_share(self.cells.get((row, column), []), intervals) for column in columns)]
            for row in rows
        ]
        show_table([title, *columns], table)


def _share(outcomes: list[float], interval: bool) -> str:
    if not outcomes:
        return ""
    share, count = float(np.mean(outcomes)), len(outcomes)
    if not interval:
        return f"{100 * share:.1f}%"
    # Wilson's 95% interval, which holds for small counts and shares near 0 or 1.
    z2 = 1.96**2 / count
    reach = math.sqrt(z2 * share * (1 - share) + z2 * z2 / 4)
    low, high = (100 * (share + z2 / 2 + sign * reach) / (1 + z2) for sign in (-1, 1))
    return f"{100 * share:.1f}% ({abs(low):.0f} to {high:.0f}, n = {count})"
