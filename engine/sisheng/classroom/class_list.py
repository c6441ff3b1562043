"""A teacher's list of recordings and prompts, as a spreadsheet saves it."""

import codecs
import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from sisheng.classroom.recordings import Recordings, has_audio_suffix
from sisheng.errors import InputError

# For each column, the headings in order of preference. One word of a longer heading is enough.
HEADINGS = {
    "file": "file filename recording audio path 文件 文件名 录音 音频 录音文件 檔案 檔名 錄音 音檔",
    "prompt": "prompt text sentence phrase word hanzi chinese characters pinyin"
    " 内容 內容 文本 句子 词语 詞語 题目 題目 提示 拼音",
    "student": "student learner pupil name 姓名 学生 學生 名字",
}
HOW_TO_SAVE = 'save it from the spreadsheet as "CSV UTF-8"'

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Submission:
    row: int  # as the spreadsheet numbers it
    file: str
    prompt: str
    student: str
    problem: str = ""


@dataclass(frozen=True)
class ClassList:
    entries: list[Submission]
    delimiter: str


def read_class_list(path: Path, recordings: Recordings) -> ClassList:
    """Columns are known by their headings or, where there are only two, by naming recordings."""
    data = path.read_bytes()
    try:
        # Excel's only tab-separated form that keeps hanzi is UTF-16.
        text = data.decode("utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig")
        if "\0" in text:
            raise ValueError("not text")
        tables = {delimiter: _rows(text, delimiter) for delimiter in ",;\t"}
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path} is not a list in UTF-8 text; {HOW_TO_SAVE}.") from error

    def is_file(cell: str) -> bool:
        return has_audio_suffix(cell) or cell in recordings

    def is_entry(cells: list[str]) -> bool:
        # The heading "Recording" is not the file recording.wav.
        return any(map(has_audio_suffix if _headed_columns(cells) else is_file, cells))

    def merit(delimiter: str) -> int:
        return sum(
            bool(_headed_columns(cells)) or (sum(map(bool, cells)) > 1 and is_entry(cells))
            for _, cells in tables[delimiter]
        )

    delimiter = max(tables, key=merit)
    rows = tables[delimiter]
    first = next((i for i, (_, cells) in enumerate(rows) if is_entry(cells)), len(rows))
    headers = [i for i in range(first) if _headed_columns(rows[i][1])]
    if headers:
        header, rows = rows[headers[-1]][1], rows[headers[-1] + 1 :]
        columns, width = _headed_columns(header), len(header)
        rows = [row for row in rows if row[1] != header]  # repeated on each printed page
    else:
        used = sorted({i for _, cells in rows[first:] for i, cell in enumerate(cells) if cell})
        if len(used) != 2:
            raise InputError(
                f'{path} needs a row of headings that names a "file" and a "prompt" column.'
            )
        if not is_file(dict(enumerate(rows[first][1])).get(used[0], "")):
            used.reverse()
        columns, width = dict(zip(("file", "prompt"), used, strict=True)), max(used) + 1
        # Of the full rows above, the first holds headings and the rest name missing recordings.
        above = [row for row in rows[:first] if sum(map(bool, row[1])) > 1]
        rows = above[1:] + rows[first:]
    if not rows:
        raise InputError(f"{path} lists no recordings under its headings.")
    return ClassList([_entry(row, columns, width) for row in rows], delimiter)


def _rows(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = [(number, [cell.strip() for cell in cells]) for number, cells in enumerate(reader, 1)]
    return [row for row in rows if any(row[1])]


def _headed_columns(cells: list[str]) -> dict[str, int]:
    """The columns that a row of headings names; none if it is some other row."""
    words = [re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", c).casefold()) for c in cells]
    columns: dict[str, int] = {}
    for role, headings in HEADINGS.items():
        matches = [
            (len(found), rank, i)
            for rank, heading in enumerate(headings.split())
            for i, found in enumerate(words)
            if (heading in found or f"{heading}s" in found) and i not in columns.values()
        ]
        if matches:
            columns[role] = min(matches)[-1]
    return columns if {"file", "prompt"} <= set(columns) else {}


def _entry(row: Row, columns: dict[str, int], width: int) -> Submission:
    number, cells = row
    by_column = dict(enumerate(cells))
    file, prompt, student = (by_column.get(columns.get(role, -1), "") for role in HEADINGS)
    problem = ""
    if any(cells[width:]):
        problem = "It has more cells than headings; put a prompt that has commas in quotes."
    elif not file:
        problem = "No recording is named."
    elif not prompt:
        problem = "The prompt is blank."
    elif re.fullmatch(r"\?[?\W]*", prompt):  # what Excel's plain CSV makes of hanzi
        problem = f"The prompt has turned into question marks; {HOW_TO_SAVE}."
    return Submission(number, file, " ".join(prompt.split()), student, problem)
