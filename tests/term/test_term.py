"""From release to exported grades."""

import csv
import os
import shutil
import sys
import time

import nbformat
import pytest

from readback.course import exchange
from readback.course.folder import Course
from readback.files import CLUTTER
from readback.plugins import collect
from tests.support import notebooks
from tests.support.courses import (
    configure,
    nbgrader,
    needs_exchange,
    open_gradebook,
    submit,
    totals,
)
from tests.support.notebooks import ONE, ROOT
from tests.term.test_downloads import BLANK, SOLVED, download
from tests.term.test_rosters import CLEAN, saved


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def mark(course, student, points):
    with open_gradebook(course) as gradebook:
        grade = gradebook.find_grade("explain", ONE, ONE, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.find_comment("explain", ONE, ONE, student).manual_comment = "Well put."
        gradebook.db.commit()


def as_student(course, student, step):
    """nbgrader's own step, in the student's own folder."""
    home = course.parent / student
    places = {"assignment_dir": str(home), "cache": str(home / ".cache")}
    exchange.run(exchange.step(Course(course), step, ONE, student, **places), step)
    return home / ONE


def hand_in(course, student, files):
    for name, text in files.items():
        (path := course.parent / student / ONE / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    as_student(course, student, "submit")


@needs_exchange
@pytest.mark.slow
def test_release_sets_moves_and_clears_the_deadline(course, typed):
    assert "either way round" in typed("release", 1, "--due", "01/03/2099", ok=False)
    assert not (course / "release").exists()
    assert "2099-03-02 07:59 UTC" in typed("release", 1, "--due", "2099-03-01 23:59 -0800")
    handout = as_student(course, "ada", "fetch_assignment") / f"{ONE}.ipynb"
    assert notebooks.load(handout).cells == notebooks.handout().cells
    assert "2099" in typed("release", ONE)
    shutil.copytree(ROOT / "source" / "02-roles", course / "source" / "02-roles")
    assert f"it hands out chat, and {ONE} is not due yet" in typed("release", 2)
    assert "has passed" in typed("release", 1, "--due", "2020-01-01")
    assert "no deadline" in typed("release", 1, "--due", "none")
    shutil.copy(course / "source" / ONE / f"{ONE}.ipynb", course / "source" / ONE / "Copy1.ipynb")
    assert "holds the chapter twice" in typed("release", 1, ok=False)


@needs_exchange
@pytest.mark.slow
def test_feedback_reaches_everyone_and_a_mended_chapter_keeps_hand_marks(course, typed):
    (course / "source" / ONE / "oops.txt").write_text("the answers")
    typed("release", 1)
    hand_in(course, "ada", {"my chapter.ipynb": SOLVED})
    hand_in(course, "bo", {f"{ONE}.ipynb": BLANK, f"{ONE}-Copy1.ipynb": SOLVED})
    typed("roster", saved(course, "id\ncy\n"))
    hand_in(course, "Cy", {"deep/down.ipynb": SOLVED})
    assert "Nothing is graded yet" in typed("return", 1, ok=False)
    typed("grade", 1)
    mark(course, "ada", 2)

    master = notebooks.load(path := course / "source" / ONE / f"{ONE}.ipynb")
    notebooks.cell(master, "memory").metadata.nbgrader.points = 4
    master.cells.insert(1, nbformat.v4.new_markdown_cell("A hint that was missing."))
    notebooks.save(master, path)
    (course / "source" / ONE / "oops.txt").unlink()
    typed("release", 1)
    assert [each.name for each in course.glob(f"exchange/*/outbound/{ONE}/*")] == [f"{ONE}.ipynb"]
    assert "3 graded" in typed("grade", 1)
    assert totals(course) == {"ada": 10, "bo": 8, "cy": 8}

    mark(course, "ada", 3)
    said = typed("return", 1)
    assert "2 students can now fetch" in said and f"{ONE}-pages.zip" in said
    (page,) = as_student(course, "ada", "fetch_feedback").glob("feedback/*/my chapter.html")
    assert "11 of 13 points" in page.read_text("utf-8") and "Well put." in page.read_text("utf-8")
    assert len(list(as_student(course, "bo", "fetch_feedback").glob("feedback/*/*.html"))) == 2

    typed("grade", 1, "--from", download(course, {"bo.ipynb": BLANK}))
    typed("grade", 1)
    assert totals(course)["bo"] == 0, "an older hand-in in the exchange replaced the imported one"


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="needs root, to chown")
def test_work_counts_for_its_owner_and_a_restored_exchange_makes_nobody_late(course, typed):
    typed("release", 1)
    hand_in(course, "ada", {"a.ipynb": SOLVED})
    (folder,) = course.glob("exchange/*/inbound/*")
    os.chown(folder, 54321, -1)
    assert "uid-54321: This was handed in under the name ada" in typed("grade", 1)
    assert totals(course) == {"uid-54321": 7}
    first = (stamp := course / "submitted" / "uid-54321" / ONE / "timestamp.txt").read_text()
    (folder / "a.ipynb").touch()
    typed("grade", 1)
    assert stamp.read_text() == first
    (folder / "a.ipynb").write_text(BLANK)
    typed("grade", 1)
    assert stamp.read_text() > first and totals(course) == {"uid-54321": 0}


@needs_exchange
def test_clutter_does_not_hide_a_late_change(tmp_path, monkeypatch):
    monkeypatch.setattr(collect, "FILES", 1)
    for name in (*(f"{folder}/{n}" for folder in CLUTTER for n in range(11)), "work/a.ipynb"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    before = collect.last_change(tmp_path)
    time.sleep(0.05)  # The file system's clock ticks coarsely.
    (tmp_path / "work" / "a.ipynb").write_text("later")
    assert collect.last_change(tmp_path) > before


@pytest.mark.slow
def test_the_late_policy_and_extensions_follow_the_settings_and_hand_marks(course, typed):
    for student in ("ada", "bo", "cy", "di"):
        submit(course, student, SOLVED.encode())  # At 10:00 on 10 January.
    configure(
        course,
        "c.Readback.late_percent_per_day = 10",
        'c.Readback.extensions = {"*": {"Bo": "1 day", "cy": "1 hour", "typo": "1 day"}, '
        '"1": {"cy": "2027-01-10 11:00 Europe/Oslo"}}',
    )
    typed("release", 1, "--due", "2027-01-09 09:30 UTC")
    said = typed("grade", 1)
    assert "3 late" in said and "an extension for typo" in said

    def exported():
        typed("export")
        return {row[0]: float(row[4]) for row in table(course / "grades.csv")[1:]}

    assert exported() == {"ada": 5.6, "bo": 6.3, "cy": 7, "di": 5.6}
    mark(course, "ada", 3)
    configure(course, "c.Readback.late_grace_minutes = 30", "c.Readback.late_percent_most = 15")
    assert exported() == {"ada": 8.5, "bo": 7, "cy": 7, "di": 5.95}
    typed("grade", 1, "--from", download(course, {"di.ipynb": SOLVED}))
    assert exported()["di"] == 7
    typed("release", 1, "--due", "none")
    assert exported() == {"ada": 10, "bo": 7, "cy": 7, "di": 7}
    configure(course, 'c.Readback.extensions = {"1": {"ada": "a while"}}')
    assert "for ada: 'a while' cannot be used" in typed("grade", 1, ok=False)
    configure(course, 'c.Readback.extensions = {"1": {"ada": 2}}')
    assert "must look like" in typed("grade", 1, ok=False)
    configure(course, "c.ReadBack.late_percent_per_day = 5")
    assert "should be written c.Readback" in typed("grade", 1, ok=False)


@needs_exchange
@pytest.mark.slow
def test_the_last_work_on_time_is_judged_by_each_students_own_deadline(course, typed):
    configure(
        course,
        "c.ExchangeCollect.before_duedate = True",
        "c.Readback.late_grace_minutes = 15",
        'c.Readback.extensions = {"1": {"Bo": "1 day", "cy": "1 hour"}}',
    )
    typed("release", 1, "--due", "2020-03-01 12:00 UTC")

    def hand_in_at(student, clock, text):
        (inbound,) = course.glob("exchange/*/inbound")
        (folder := inbound / f"{student}+{ONE}+2020-03-01 {clock}:00.000000 UTC+x").mkdir()
        (folder / f"{ONE}.ipynb").write_text(text)

    for student, clock in {"ada": "18:00", "bo": "18:00", "cy": "18:00", "di": "12:10"}.items():
        hand_in_at(student, "11:00", BLANK)
        hand_in_at(student, clock, SOLVED)
    hand_in_at("ed", "17:00", BLANK)
    hand_in_at("ed", "18:00", SOLVED)
    assert "1 late" in typed("grade", 1)
    assert totals(course) == {"ada": 0, "bo": 7, "cy": 0, "di": 7, "ed": 7}

    configure(course, 'c.Readback.extensions = {"1": {"ada": "2020-03-02 12:00 UTC"}}')
    assert "1 late" in typed("grade", 1)  # Bo's extension went with its line.
    assert totals(course) == {"ada": 7, "bo": 0, "cy": 0, "di": 7, "ed": 7}


@pytest.mark.slow
def test_exports_keep_text_as_text_and_follow_each_import_format(course, typed):
    typed("roster", saved(course, CLEAN))
    typed("roster", saved(course, "id,lms_user_id\n007,4101\n"))
    assert "Nothing is graded" in typed("export", ok=False)
    submit(course, "007", SOLVED.encode())
    submit(course, "cy", BLANK.encode())
    assert "Nothing from: bo." in typed("grade", 1)

    (course / "grades.csv").write_text("my own marks")
    assert "is kept as" in typed("export")
    assert (course / ".earlier" / "grades.csv" / "1" / "grades.csv").read_text() == "my own marks"
    assert table(course / "grades.csv") == [
        ["id", "last_name", "first_name", "email", ONE, "total"],
        ["007", "Oak, Jr.", "Zoë", "zoe@example.org", "7", "7"],
        ["bo", "Elm", "'=Bo", "bo@example.org", "", "0"],
        ["cy", "", "", "", "0", "0"],
    ]
    typed("export", "--format", "canvas")
    assert table(course / "grades-canvas.csv")[:3] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", ONE],
        ["    Points Possible", "", "", "", "", "12"],
        ["Oak, Jr., Zoë", "4101", "", "007", "", "7"],
    ]
    assert "no email address: cy" in typed(
        "export", "--format", "moodle", "--zeros", "--to", "m.csv"
    )
    assert table(course / "m.csv") == [
        ["Email address", "First name", "Last name", ONE],
        ["zoe@example.org", "Zoë", "Oak, Jr.", "7"],
        ["bo@example.org", "'=Bo", "Elm", "0"],
    ]
    assert "End it with .csv" in typed("export", "--to", "gradebook.db", ok=False)

    nbgrader(course, "export", "--to", "long.csv")
    rows = {row[3]: row[4:6] + row[9:] for row in table(course / "long.csv")}
    assert rows["007"] == ["Oak, Jr.", "Zoë", "7.0", "12.0"] and rows["bo"][1] == "'=Bo"


def test_doctor_passes_a_new_course_and_names_what_is_wrong(course, typed):
    configure(course, "c.ExchangeCollect.check_owner = False")
    (course / "gradebook.db").write_text("not a database, at all")
    lines = typed("doctor", ok=False).splitlines()
    failed = {line.split()[1] for line in lines if line.startswith("FAIL")}
    assert failed - {"Exchange:"} == {"Gradebook:"} and len(failed) == 1 + exchange.AVAILABLE
    assert "ok   Kernel: python3 starts, and imports lab" in lines
