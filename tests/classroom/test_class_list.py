import csv
import io
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sisheng.classroom.class_list import read_class_list
from sisheng.classroom.recordings import open_recordings
from sisheng.errors import InputError

ROWS = [("王 明.wav", "你好，世界", "王明"), ("anna.m4a", "ni3 hao3, ma; a", "Anna, B.")]
HEADER = ("file", "prompt", "student")


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "late").mkdir()
    zoe = unicodedata.normalize("NFD", "late/Zoë.MP3")
    for name in "王 明.wav", "anna.m4a", "._anna.m4a", "recording.wav", "late/recording.wav", zoe:
        (folder / name).touch()
    with open_recordings(folder) as recordings:
        return recordings


def entries(recordings, content):
    path = recordings.find("anna").path.with_name("list.csv")
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_class_list(path, recordings).entries


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("title", [[], [["Week 3; recordings, words", "", ""], ["", "", ""], []]])
def test_lists_as_spreadsheets_save_them(recordings, tmp_path, delimiter, encoding, title):
    with (tmp_path / "saved").open("w", encoding=encoding, newline="") as file:
        rows = [*title, HEADER, ROWS[0], ["", "", ""], HEADER, ROWS[1], []]
        csv.writer(file, delimiter=delimiter).writerows(rows)
    found = entries(recordings, (tmp_path / "saved").read_bytes())
    assert [(each.file, each.prompt, each.student) for each in found] == ROWS
    assert [(each.row - len(title), each.problem) for each in found] == [(2, ""), (5, "")]


@pytest.mark.parametrize(
    "text",
    [
        "anna.m4a,你好",
        "你好\tanna.m4a\r",
        "Week 3\n\n;anna.m4a;你好;",
        "Datei;Satz\nanna.m4a;你好",
        "sep=;\nNo.;Pinyin;Prompt;File name\n1;nihao;你好;anna.m4a",
        ' Recording date , RECORDING , Words \n3 May , anna.m4a , "你好"',
        "序号,文件名,内容\n1,anna.m4a,你好",
        *(f"录音文件,{heading}\nanna.m4a,你好" for heading in ("汉字", "课文", "生词", "朗读内容")),
    ],
)
def test_columns_are_found_in_any_order_with_or_without_headings(recordings, text):
    (entry,) = entries(recordings, text)
    assert (entry.file, entry.prompt, entry.problem) == ("anna.m4a", "你好", "")


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("file,prompt\nanna.m4a,你好".encode("gbk"), 'as "CSV UTF-8"'),
        (b"PK\x03\x04\x14\x00\x06\x00", "cut short"),
        ("", "needs a row of headings"),
        ("Anna,anna.m4a,你好", "needs a row of headings"),
        ("file,prompt\n,\n", "lists no recordings"),
    ],
)
def test_an_unreadable_list_says_what_to_do(recordings, content, advice):
    with pytest.raises(InputError, match=advice):
        entries(recordings, content)


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("anna.m4a,你好,世界", "in quotes"),
        ("anna.m4a", "prompt is blank"),
        (",你好", "No recording"),
        ("anna.m4a,??", "CSV UTF-8"),
    ],
)
def test_a_doubtful_row_is_never_guessed_at(recordings, row, problem):
    bad, good = entries(recordings, f"file,prompt\n{row}\n王 明,好")
    assert problem in bad.problem
    assert not good.problem


def test_rows_above_the_first_recording_that_exists_are_kept(recordings):
    found = entries(recordings, "Week 3\nName,Text\nAbsent,好\nAnna,好")
    assert [each.file for each in found] == ["Absent", "Anna"]


def test_a_first_row_whose_file_is_absent_is_not_taken_for_headings(recordings):
    assert [each.is_missing for each in entries(recordings, "gone,好\nanna,好")] == [True, False]


@pytest.mark.parametrize(
    ("headings", "people", "names"),
    [
        ("First name,Last name", ["Wei,Li", "Wei,Wang"], ["Wei Li", "Wei Wang"]),
        ("Surname,Name", ["Li,Wei", "Wang,Wei"], ["Wei Li", "Wei Wang"]),
        ("姓,名", ["李,伟", "王,伟"], ["李伟", "王伟"]),
        ("学生姓名,学号", ["李伟,1", "李伟,2"], ["李伟 (1)", "李伟 (2)"]),
        ("Student ID,Student name", ["1,Wei", "1,Wei"], ["Wei", "Wei"]),
    ],
)
def test_students_are_told_apart(recordings, headings, people, names):
    lines = [f"file,prompt,{headings}", *(f"anna,好,{person}" for person in people)]
    assert [each.student for each in entries(recordings, "\n".join(lines))] == names


def test_an_unclosed_quote_swallows_no_row(recordings):
    found = entries(recordings, 'file,prompt\nanna,"你好\nanna,好\nanna,谢谢\n')
    assert [each.prompt for each in found] == ["你好", "好", "谢谢"]


def test_a_workbook_is_a_list(recordings):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in HEADER, *ROWS:
        book.active.append(row)
    book.save(file)
    found = entries(recordings, file.getvalue())
    assert [(each.file, each.prompt, each.student) for each in found] == ROWS


def test_recordings_are_found_by_the_names_that_people_type(recordings):
    for name in "zoë", "Zoë.mp3", "late\\zoë.mp3", "./late/Zoë":
        assert recordings.find(name).name.suffix == ".MP3"
    assert str(recordings.find("recording.wav").name) == "recording.wav"
    assert len(recordings.audio) == 5
    with pytest.raises(InputError, match="could be"):
        recordings.find("recording")
    with pytest.raises(InputError, match="no recording named"):
        recordings.find("../anna.m4a")


@given(st.lists(st.sampled_from([*HEADER, *ROWS[0], *',;\t"\n\r ', "anna"])).map("".join))
def test_any_text_gives_entries_or_a_refusal(recordings, text):
    try:
        assert all(
            each.problem or (each.file and each.prompt) for each in entries(recordings, text)
        )
    except InputError as error:
        assert "list.csv" in str(error)
