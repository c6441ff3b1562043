"""Tables as people save them: delimited text, or an Excel workbook."""

import codecs
import csv
import io
import warnings
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from sisheng.archives import open_archive
from sisheng.errors import InputError

HOW_TO_SAVE = 'save it as UTF-8 text, or from the spreadsheet as "CSV UTF-8" or .xlsx'
MAX_WORKBOOK_MB = 50
MAX_ROWS, MAX_COLUMNS = 100_000, 100
_MOST_LINES_A_ROW = 100


class Line(NamedTuple):
    number: int  # from 1, as a spreadsheet shows it
    cells: list[str]


def decode_text(data: bytes, name: str) -> str:
    # Excel's only tab-separated form that keeps hanzi is UTF-16.
    marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if marked else "utf-8-sig")
    except ValueError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{name} is not a list in UTF-8 text; {HOW_TO_SAVE}.")
    return text


def delimited(text: str, delimiter: str) -> list[Line]:
    """The rows that hold something. A quote that is never closed swallows no later row."""
    lines, at = io.StringIO(text, newline="").readlines(), 0
    found: list[Line] = []
    while at < len(lines):
        ahead = lines[at : at + _MOST_LINES_A_ROW]
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, used = next(reader), reader.line_num
        except csv.Error:
            cells, used = [cell.strip().strip('"') for cell in ahead[0].split(delimiter)], 1
        found.append(Line(len(found) + 1, cells))
        at += used
    return _filled(found)


def workbook(data: bytes, name: str) -> list[Line]:
    """The rows of the sheet that was on show when it was saved."""
    import openpyxl  # Late: it takes a fifth of a second.

    with (
        open_archive(io.BytesIO(data), name, MAX_WORKBOOK_MB),
        warnings.catch_warnings(action="ignore"),
    ):
        try:
            sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).active
            sheet.reset_dimensions()  # some programs state them wrongly
            rows = list(
                islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), MAX_ROWS + 1)
            )
        except Exception as error:  # openpyxl's errors share no base class
            raise InputError(
                f"{name} is not a workbook that can be read; {HOW_TO_SAVE}."
            ) from error
    if any(map(any, rows[MAX_ROWS:])):
        raise InputError(f"{name} has more than {MAX_ROWS:,} rows.")
    width = max((n for row in rows for n, cell in enumerate(row, 1) if cell is not None), default=0)
    cells = (["" if cell is None else str(cell) for cell in row[:width]] for row in rows)
    return _filled([Line(number, its) for number, its in enumerate(cells, 1)])


def _filled(lines: Sequence[Line]) -> list[Line]:
    stripped = (Line(number, [cell.strip() for cell in cells]) for number, cells in lines)
    return [line for line in stripped if any(line.cells)]
