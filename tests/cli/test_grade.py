import csv
import io
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright

from sisheng.classroom.grade_table import write_grade_table
from sisheng.classroom.grading import Grade
from sisheng.classroom.submissions import Submission
from tests.server.talk import program

MARKUP = "<img src=x onerror=document.write(1)>"
LIST = f"""Week 3;;
;;
Student;File;Prompt
王明;王 明;妈麻马骂
=1+1;anna.wav;mā má mǎ mà
{MARKUP};ben.wav;马
Cleo;cut.wav;马
Dev;gone.wav;马
Eve;ben.wav;hello
"""


@pytest.fixture
def folder(record, tmp_path):
    record("class/王 明.wav", "ma1 ma2 ma3 ma4")
    record("class/anna.wav", "ma4 ma2 ma4 ma4")
    whole = record("class/ben.wav", "ma4").read_bytes()
    (tmp_path / "class/cut.wav").write_bytes(whole[:9000])
    (tmp_path / "class/forgotten.wav").write_bytes(whole)
    (tmp_path / "list.csv").write_text(LIST, "utf-8-sig")
    return "class", "list.csv"


def test_a_class_is_graded_the_same_on_one_core_or_two(cli, folder):
    status, out, err = cli("grade", *folder, "--workers", 2)
    table = Path("grades.csv").read_text("utf-8")
    rows = list(csv.DictReader(io.StringIO(table.removeprefix("\ufeff")), delimiter=";"))
    assert table.startswith("\ufeff")
    assert [row["percent_correct"] for row in rows] == ["100", "50", "0", "", "", ""]
    assert (rows[1]["student"], rows[1]["heard"]) == ("'=1+1", "mà má mà mà")
    for number, cause in (7, "cut short"), (8, "no recording named gone.wav"), (9, "hello"):
        assert cause in rows[number - 4]["problem"]
        assert f"row {number}: {rows[number - 4]['problem']}" in err
    assert status == 1
    assert out.startswith("Graded 3 of 6 recordings; wrote grades.csv and grades.html.\n")
    assert "6/6" in err
    assert "not in the list: forgotten.wav" in err

    assert "grades.csv exists" in cli("grade", *folder).refusal
    cli("grade", *folder, "--workers", 1, "--force")
    assert Path("grades.csv").read_text("utf-8") == table


def test_a_clean_class_exits_with_0_and_the_list_is_never_overwritten(cli, folder):
    Path("list.csv").write_text("ben.wav,骂\n", "utf-8")
    assert "is an input" in cli("grade", *folder, "--csv", "list.csv", "--force").refusal
    assert "is not a folder" in cli("grade", "absent", "list.csv").refusal
    assert cli("grade", *folder).status == 0


def test_missing_work_shows_and_counts(cli, folder):
    lines = "Anna,ben,骂", "Anna,ben,马", "Ben,ben,骂", "Ben,gone,马", "Cleo,ben,骂", "Dev,cut,骂"
    Path("list.csv").write_text("\n".join(["student,file,prompt", *lines, "Dev,ben,马"]), "utf-8")
    cli("grade", *folder)
    assert Path("grades-totals.csv").read_text("utf-8-sig").splitlines() == [
        "student,percent,assigned,missing,to_check,骂,马",
        "Anna,50,2,0,0,100,0",
        "Ben,50,2,1,0,100,missing",
        "Cleo,50,2,1,0,100,missing",
        "Dev,0,2,0,1,not graded,0",
    ]


def test_a_zip_or_a_folder_is_graded_without_a_list(cli, record):
    record("in/Anna Lee_11_assignsubmission_file_/1.wav", "ma1 ma3")
    record("in/Ben_12_assignsubmission_file_/a.wav", "ma1 ma4")
    shutil.make_archive("in", "zip", "in")
    assert "--prompt" in cli("grade", "in.zip").refusal
    assert "Give one of" in cli("grade", "in", "--prompt", "好", "--assignment", "a").refusal
    assert "neither" in cli("grade", "in", "--assignment", "a" * 999).refusal
    Path("words.txt").write_text("Lesson 1\n妈马\tmother horse\n", "utf-8")
    for asked in ("in.zip", "--prompt", "妈马"), ("in", "--assignment", "words.txt"):
        assert cli("grade", *asked, "--force").status == 0
        rows = Path("grades-totals.csv").read_text("utf-8").splitlines()
        assert rows[1:] == ["Anna Lee,100,1,0,0,100", "Ben,50,1,0,0,50"]
    assert cli("list", "words.txt").out == "妈马\tmā mǎ\tmother horse\n"


def test_the_report_and_the_students_pages_in_a_browser(cli, folder, tmp_path):
    cli("grade", *folder, "--workers", 1)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 800})
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "grades.html").as_uri())
        expect(page.get_by_role("button", name="Recording")).to_have_count(3)
        assert all(url.startswith(tmp_path.as_uri()) for url in requests)
        assert page.locator("img").count() == 0
        names = [text.split(" row")[0] for text in page.locator("article h3").all_inner_texts()]
        assert names == ["Cleo", "Dev", "Eve", MARKUP, "=1+1", "王明"]  # doubtful first
        commonest = page.locator("#errors tbody tr").first.inner_text()
        assert commonest.split()[:7] == ["tone", "3", "tone", "4", "2", "of", "3"]
        assert page.locator("li.wrong").count() == 3
        widths = page.locator("path.heard").evaluate_all("all => all.map(p => p.getBBox().width)")
        assert len(widths) == 9
        assert min(widths) > 30
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        with page.expect_download() as download:
            page.get_by_role("button", name="Export the totals").click()
        assert download.value.path().read_bytes() == Path("grades-totals.csv").read_bytes()

        shutil.rmtree("grades-files")
        page.reload()
        expect(page.locator("#trouble")).to_contain_text("keep it beside this report")

        own = tmp_path / "grades-students/=1+1.html"
        page.goto(own.as_uri())
        expect(page.locator("#hints li")).to_have_count(2)
        expect(page.locator(".row button")).to_have_text(
            ["▶ Recording", "▶ Corrected", "▶ Model (synthetic)"]
        )
        assert page.locator("select").count() == 0
        assert not any(
            name in own.read_text("utf-8") for name in ("王明", "ben.wav", str(tmp_path))
        )


@given(
    text=st.text("=+-@＝ \t\r\n,;\"'a1", max_size=8),
    written=st.sampled_from(",;"),
    read=st.sampled_from(",;\t"),
)
def test_no_cell_becomes_a_formula_whatever_the_spreadsheets_delimiter(
    tmp_path_factory, text, written, read
):
    path = tmp_path_factory.getbasetemp() / "formulas.csv"
    write_grade_table(path, [Grade(Submission(text, text, (text,)), problem=text)], written)
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=read) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in cells)


def test_a_swapped_sound_is_reported_and_costs_nothing(cli, record, tmp_path):
    record("class/Anna.wav", "xi1")
    assert cli("grade", "class", "--prompt", "诗").status == 0
    (row,) = csv.DictReader(Path("grades.csv").read_text("utf-8-sig").splitlines())
    assert (row["percent_correct"], row["sounds"]) == ("100", "诗 shī: x for sh")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        for name in "grades.html", "grades-students/Anna.html":
            page.goto((tmp_path / name).as_uri())
            expect(page.locator("article")).to_contain_text(
                "Sound in 诗 shī. Your sh sounded like x"
            )
