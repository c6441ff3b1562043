"""The edit distance between two sequences."""

from collections.abc import Callable, Iterable, Sequence


def edit_distance[A, B](
    first: Iterable[A], second: Sequence[B], swap_cost: Callable[[A, B], int]
) -> int:
    """An insertion or a deletion costs 1, and setting two items side by side `swap_cost`."""
    row = list(range(len(second) + 1))
    for a in first:
        above, row = row, [row[0] + 1]
        for j, b in enumerate(second):
            row.append(min(above[j] + swap_cost(a, b), above[j + 1] + 1, row[j] + 1))
    return row[-1]
