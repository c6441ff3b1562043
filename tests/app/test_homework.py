"""From an assignment's link to the teacher's totals."""

import csv
import json
import subprocess
import sys

from playwright.sync_api import expect

from sisheng.classroom.assignment import assignment_in
from tests.app.learner import WATCH_PLAYBACK
from tests.server.process import Server

TITLE = "Week <b>1</b>"


def link_for(teacher, text):
    teacher.click("My texts")
    teacher["#text"].fill(text)
    teacher.click("Make an assignment")
    expect(teacher["#assign-code svg"]).to_be_visible()
    first = teacher["#assign-link"].input_value()
    teacher["#assign-title"].fill(TITLE)
    teacher.wait_until(f"!['', {first!r}].includes(document.querySelector('#assign-link').value)")
    return teacher["#assign-link"].input_value()


def saved(page, name, path):
    with page.expect_download() as download:
        page.get_by_role("button", name=name, exact=True).first.click()
    download.value.save_as(path)
    return path


def rows(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))[1:]


def test_from_a_link_to_the_totals(visit, browser, tmp_path):
    link = link_for(visit(), "妈 mother\n买马 buy a horse")
    assert assignment_in(link).title == TITLE
    (tmp_path / "class").mkdir()

    anna = visit(link)
    anna.say("ma4")
    expect(anna["#homework-items li"].first).to_have_text("妈0%")
    anna.say("ma1")
    anna.click("Hand in this take instead")
    expect(anna["#homework-items li"].first).to_have_text("妈100%")
    anna.click("Next")
    anna.say("mai2 ma4")
    expect(anna["#homework-title"]).to_have_text(f"{TITLE}: 2 of 2 recorded")
    anna.page.reload()
    expect(anna["#homework-title"]).to_have_text(f"{TITLE}: 2 of 2 recorded")
    ben = visit(link)
    ben.say("ma1")
    for student, name in (anna, "Anna"), (ben, "=Ben"):
        student["#student"].fill(name)
        file = saved(student.page, "Save the hand-in file", tmp_path / f"class/{name}.sisheng")
        assert json.loads(file.read_bytes())["version"] == 1
    expect(ben.notice).to_contain_text("1 item missing")

    command = [sys.executable, "-m", "sisheng", "grade", "class", "--assignment", link]
    subprocess.run(command, cwd=tmp_path, check=True)
    written = tmp_path / "grades-totals.csv"
    bens = ["'=Ben", "50", "2", "1", "0", "100", "missing"]
    assert rows(written) == [bens, ["Anna", "75", "2", "0", "0", "100", "50"]]

    with browser.new_context() as context:
        context.add_init_script(WATCH_PLAYBACK)
        page = context.new_page()
        page.goto((tmp_path / "grades.html").as_uri())
        expect(page.locator("h1")).to_have_text(f"Tone report: {TITLE}")
        assert saved(page, "Export the totals", tmp_path / "a").read_bytes() == written.read_bytes()
        page.get_by_role("button", name="Play 马").click()
        page.wait_for_function("() => played.length && played[0].over")
        page.get_by_label("Verdict on 马").select_option("correct")
        page.reload()
        expect(page.locator("#totals tr", has_text="Anna")).to_contain_text("100%")
        annas = ["Anna", "100", "2", "0", "0", "100", "100"]
        assert rows(saved(page, "Export the totals", tmp_path / "b")) == [bens, annas]

        page.locator("#totals tr", has_text="=Ben").evaluate("row => row.remove()")
        own = saved(page, "Save", tmp_path / "own.html")
        copy = saved(page, "Save the report", tmp_path / "copy.html")
    with browser.new_page() as page:
        page.goto(own.as_uri())
        expect(page.locator("#total")).to_have_text("Your total: 100%.")
        expect(page.get_by_role("button", name="Recording")).to_have_count(2)
        assert "=Ben" not in own.read_text("utf-8")
        page.goto(copy.as_uri())
        expect(page.locator(".overruled")).to_have_count(1)


def test_a_link_carries_the_token_and_a_cut_one_says_so(visit):
    with Server("--token", "a/b") as server:
        link = link_for(visit(f"{server.url}#token=a%2Fb"), "妈")
        student = visit(link)
        student.say("ma1")
        expect(student["#homework-title"]).to_contain_text("1 of 1")
        assert "token" not in student.page.url
        student.page.goto(link.split("#token")[0][:-12])
        expect(student.notice).to_contain_text("cut short")
