"""Hand-ins and plain recordings find their students and items."""

import base64
import json
import zipfile
import zlib
from pathlib import Path, PurePosixPath

import pytest

from sisheng.audio.files import read_audio
from sisheng.classroom.assignment import Asked, Assignment, assignment_in
from sisheng.classroom.gathering import gather
from sisheng.classroom.recordings import Handed, Recordings, open_recordings
from sisheng.errors import InputError

ITEMS = "你好", "谢谢"
SAMPLE = Path(__file__).with_name("hand-in-v1.sisheng")


def gathered(files, items=ITEMS):
    files = files if isinstance(files, dict) else dict.fromkeys(files, b"")
    handed = [Handed(PurePosixPath(name), lambda d=data: d) for name, data in files.items()]
    return gather(Recordings(handed), items and Assignment("", "mainland", (*map(Asked, items),)))


def hand_in(**changes):
    return json.dumps({**json.loads(SAMPLE.read_bytes()), **changes}).encode()


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["anna.m4a", "student 2.wav"], ["anna", "student 2"]),
        (["wk/leeanna_1234_98765_a.m4a", "wk/wuben_LATE_77123_98766_a.m4a"], ["leeanna", "wuben"]),
        (["liwei_111_901_a.m4a", "liwei_222_902_a.m4a"], ["liwei (111)", "liwei (222)"]),
        (
            ["Anna Lee_12_assignsubmission_file/a.m4a", "王明_13_assignsubmission_file_a.m4a"],
            ["Anna Lee", "王明"],
        ),
        (["HW/Memo - Anna Lee.m4a", "HW/Memo 3 - Ben Wu(1).m4a"], ["Anna Lee", "Ben Wu"]),
        (["Anna Lee - Week 1.m4a", "Ben Wu - Week 1.m4a"], ["Anna Lee", "Ben Wu"]),
        (["c/Anna/a.wav", "c/Ben/more/a.wav", "__MACOSX/c/._a.wav"], ["Anna", "Ben"]),
    ],
)
def test_students_are_named_by_their_files(names, students):
    assert [one.student for one in gathered(names, ["你好"]).entries] == students


@pytest.mark.parametrize(
    "names",
    [
        ["anna_1.wav", "anna_2.wav", "ben 2.wav"],
        ["01 anna.wav", "02 anna.wav", "02 ben.wav"],
        ["anna 你好.wav", "anna 谢谢.wav", "ben谢谢.wav"],
        ["anna - 1.wav", "anna - 2.wav", "ben - 2.wav"],
        ["1 - anna.wav", "2 - anna.wav", "2 - ben.wav"],
        ["anna/Memo 9.m4a", "anna/Memo 10.m4a", "ben/谢谢.m4a"],
        ["anna/Memo.m4a", "anna/Memo 2.m4a", "ben/2.m4a"],
    ],
)
def test_recordings_find_their_items(names):
    found = gathered(names)
    pairs = [("anna", "你好"), ("anna", "谢谢"), ("ben", "谢谢")]
    assert [one.file for one in found.entries] == names
    assert [(one.student, one.prompt) for one in found.entries] == pairs
    assert [(one.student, one.prompt) for one in found.missing] == [("ben", "你好")]


def test_one_recording_is_the_whole_list_and_others_are_not_guessed_at():
    found = gathered(
        ["a/x.wav", "b/x.wav", "b/y.wav", "b/z.wav", "Cleo_1_assignsubmission_file/a.pdf"]
    )
    assert found.entries[0].items == ITEMS
    assert all("which item" in one.problem for one in found.entries[1:])
    assert "Cleo" in {one.student for one in found.missing}


def test_a_hand_in_of_version_1_opens():
    found = gathered({"a.sisheng": SAMPLE.read_bytes()}, None)
    [entry], [missing] = found.entries, found.missing
    assert (entry.student, entry.prompt, missing.prompt) == ("Anna", "谢谢", "你好")
    assert (found.assignment.title, found.assignment.region) == ("Week 1", "taiwan")
    samples, rate = read_audio(entry.recording.open())
    assert ((samples * 32768).tolist(), rate) == ([1, -2, 3], 48000)


def test_a_hand_in_cannot_set_its_own_task_or_stand_for_another_student():
    easier = {"title": "", "region": "mainland", "items": [{"prompt": "啊"}] * 2}
    files = {"a.sisheng": hand_in(), "b.sisheng": hand_in()}
    files["Cleo_7_assignsubmission_file_c.sisheng"] = hand_in(assignment=easier)
    files |= {"Dev - 1.sisheng": hand_in()[:-9], "Eve - 1.sisheng": hand_in(version=2)}
    problems = {one.student: one.problem for one in gathered(files, None).entries}
    assert problems.pop("Anna (a.sisheng)") == problems.pop("Anna (b.sisheng)") == ""
    for student, words in ("Cleo", "not in the assignment"), ("Dev", "cut short"), ("Eve", "newer"):
        assert words in problems[student]


@pytest.mark.parametrize(
    ("data", "words"),
    [(b'{"version": 2}', "newer"), (b"[", "damaged"), (b" " * 10**8, "damaged")],
    ids=len,
)
def test_a_bad_link_is_refused(data, words):
    with pytest.raises(InputError, match=words):
        assignment_in(f"#assignment={base64.urlsafe_b64encode(zlib.compress(data, 1)).decode()}")


@pytest.mark.parametrize("name", ["../a.wav", "/a.wav", "b/../../a.wav", "..\\a.wav", "C:/a.wav"])
def test_a_path_that_leaves_the_folder_is_refused(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo(name), b"")
    with pytest.raises(InputError, match="leaves its folder"), open_recordings(tmp_path / "a.zip"):
        pass


def test_a_zip_that_unpacks_too_large_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.wav", b"")
        archive.filelist[0].file_size = 1 << 40
    with pytest.raises(InputError, match="too large"), open_recordings(tmp_path / "a.zip"):
        pass
