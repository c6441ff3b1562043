"""Printing Markdown tables, whole or a row at a time."""

from collections.abc import Iterable, Sequence


def show_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def show_header(*columns: str) -> None:
    show_row(*columns)
    print("|---" * len(columns) + "|")


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    show_header(*header)
    for row in rows:
        show_row(*row)
    print(flush=True)
