"""A teacher's list of recordings and prompts, as a spreadsheet saves it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from sisheng.archives import ZIP_MARK
from sisheng.classroom.recordings import Recordings, has_audio_suffix
from sisheng.classroom.students import told_apart
from sisheng.classroom.submissions import Submission
from sisheng.errors import InputError, PromptError
from sisheng.mandarin import parse_prompt
from sisheng.sheets import HOW_TO_SAVE, Line, decode_text, delimited, workbook

# For each column, the headings in order of preference. One word of a longer heading is enough, and
# so is the end of a Chinese one. A column takes the first role that fits.
HEADINGS = {
    "file": "file filename recording audio path 文件 文件名 文件名称 录音 音频 檔案 檔名 錄音 音檔",
    "prompt": "prompt text sentence phrase word hanzi chinese characters vocabulary pinyin"
    " 内容 內容 文本 句子 课文 課文 词语 詞語 生词 生詞 单词 單詞 词汇 詞彙 汉字 漢字 中文"
    " 题目 題目 提示 拼音",
    "id": "studentid email 学号 學號",
    "last": "last lastname surname family 姓 姓氏",
    "first": "first firstname given forename 名",
    "student": "student learner pupil name 姓名 学生 學生 名字",
}


@dataclass(frozen=True)
class ClassList:
    entries: list[Submission]
    delimiter: str


def read_class_list(path: Path, recordings: Recordings) -> ClassList:
    """Columns are known by their headings or, where there are only two, by naming recordings."""
    data = path.read_bytes()
    if data.startswith(ZIP_MARK):
        tables = {",": workbook(data, str(path))}
    else:
        text = decode_text(data, str(path))
        tables = {delimiter: delimited(text, delimiter) for delimiter in ",;\t"}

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
    headers = [i for i in range(first) if _headed_columns(rows[i].cells)]
    if headers:
        header, rows = rows[headers[-1]].cells, rows[headers[-1] + 1 :]
        columns, width = _headed_columns(header), len(header)
        rows = [row for row in rows if row.cells != header]  # repeated on each printed page
    else:
        used = sorted({i for _, cells in rows[first:] for i, cell in enumerate(cells) if cell})
        if len(used) != 2:
            raise InputError(
                f'{path} needs a row of headings that names a "file" and a "prompt" column.'
            )
        if not is_file(_cell(rows[first], used[0])):
            used.reverse()
        columns, width = dict(zip(("file", "prompt"), used, strict=True)), max(used) + 1
        # Above the first recording that exists, a row with something to say names a missing one.
        above = [row for row in rows[:first] if all(_cell(row, i) for i in used)]
        rows = [row for row in above if _is_prompt(_cell(row, used[1]))] + rows[first:]
    if not rows:
        raise InputError(f"{path} lists no recordings under its headings.")
    people = [_person(row, columns) for row in rows]
    names = told_apart(people)
    entries = [
        _entry(row, columns, width, names[person], recordings)
        for row, person in zip(rows, people, strict=True)
    ]
    return ClassList(entries, delimiter)


def _cell(row: Line, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def _is_prompt(cell: str) -> bool:
    try:
        return bool(parse_prompt(cell))
    except PromptError:
        return False


def _headed_columns(cells: list[str]) -> dict[str, int]:
    """The columns that a row of headings names; none if it is some other row."""
    words = [re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", c).casefold()) for c in cells]
    words = [["studentid"] if found == ["student", "id"] else found for found in words]
    columns: dict[str, int] = {}
    for role, headings in HEADINGS.items():
        matches = [
            (len(found), rank, i)
            for rank, heading in enumerate(headings.split())
            for i, found in enumerate(words)
            if i not in columns.values() and any(_fits(word, heading) for word in found)
        ]
        if matches:
            columns[role] = min(matches)[-1]
    return columns if {"file", "prompt"} <= set(columns) else {}


def _fits(word: str, heading: str) -> bool:
    is_chinese_word = len(heading) > 1 and not heading.isascii()
    return word.endswith(heading) if is_chinese_word else word in (heading, f"{heading}s")


def _person(row: Line, columns: dict[str, int]) -> tuple[str, str]:
    """The name, and what tells namesakes apart."""
    whole, first, last, number = (
        _cell(row, columns.get(role)) for role in ("student", "first", "last", "id")
    )
    first = first or ("" if last in whole else whole)
    parts = f"{first} {last}".strip() if (first + last)[:1] < "\u3400" else last + first
    name = parts if first and last else whole or parts
    return " ".join(name.split()) or number, number


def _entry(
    row: Line, columns: dict[str, int], width: int, student: str, recordings: Recordings
) -> Submission:
    file, prompt = (_cell(row, columns[role]) for role in ("file", "prompt"))
    recording, problem = None, ""
    try:
        recording = recordings.find(file)
    except InputError as error:
        problem = str(error) if file else "No recording is named."
    if any(row.cells[width:]):
        problem = "It has more cells than headings; put a prompt that has commas in quotes."
    elif not prompt:
        problem = "The prompt is blank."
    elif re.fullmatch(r"\?[?\W]*", prompt):  # what Excel's plain CSV makes of hanzi
        problem = f"The prompt has turned into question marks; {HOW_TO_SAVE}."
    items = (" ".join(prompt.split()),) if prompt else ()
    return Submission(student, file, items, recording, problem, row.number, file not in recordings)
