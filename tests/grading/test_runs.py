"""Whole runs: the gradebook, second runs, hand marks, and runs that are cut short."""

import csv
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from readback import api
from readback.course.folder import Course
from readback.errors import Problem
from readback.term.grade import BATCH
from tests.grading.faults import FILE, PARTLY, RIGHT
from tests.support import desk, notebooks
from tests.support.browser import free_port
from tests.support.courses import (
    configure,
    feedback,
    grade,
    marks,
    nbgrader,
    needs_exchange,
    open_gradebook,
    printed,
    run,
    submit,
    totals,
)
from tests.support.notebooks import ONE, handout


def mark_by_hand(course, student):
    with open_gradebook(course) as gradebook:
        written = gradebook.find_grade("explain", ONE, ONE, student)
        written.manual_score, written.needs_manual_grade = 2, False
        gradebook.find_grade("memory", ONE, ONE, student).extra_credit = 0.5
        gradebook.find_comment("explain", ONE, ONE, student).manual_comment = "Nice <b>one</b>."
        gradebook.db.commit()


def edit_master(course, change):
    notebook = notebooks.load(path := course / "source" / ONE / FILE)
    change(notebook)
    notebooks.save(notebook, path)


@pytest.mark.slow
def test_only_what_changed_is_graded_again(course):
    for student in ("a", "b"):
        submit(course, student, handout(chat=PARTLY))
    assert grade(course).graded == {"a", "b"}
    assert grade(course).graded == set()
    submit(course, "a", handout(chat=RIGHT))  # With the same timestamp.
    assert grade(course).graded == {"a"}
    assert grade(course, force=True).graded == {"a", "b"}
    edit_master(course, lambda nb: notebooks.cell(nb, "memory").metadata.nbgrader.update(points=5))
    assert grade(course).graded == {"a", "b"}
    assert totals(course) == {"a": 9, "b": 4}


def test_hand_marks_stay_and_reach_the_feedback(course):
    submit(course, "a", handout(chat=RIGHT, explain="It resends."))
    assert grade(course).waiting == {"a"}
    mark_by_hand(course, "a")
    for force in (False, True):
        assert grade(course, force=force).waiting == set()
        assert totals(course) == {"a": 9.5}
    assert "9.5 of 12 points" in feedback(course, "a")
    assert "Nice &lt;b&gt;one&lt;/b&gt;." in feedback(course, "a")

    submit(course, "a", handout(chat=RIGHT, explain="It remembers."))
    assert "Your mark for explain stands" in printed(grade(course))
    assert totals(course) == {"a": 9.5}


@pytest.mark.slow
def test_a_master_can_gain_and_lose_cells_but_not_one_marked_by_hand(course):
    submit(course, "a", handout(chat=RIGHT, explain="It resends."))
    grade(course)
    mark_by_hand(course, "a")

    def rename(old, new):
        edit_master(
            course, lambda nb: notebooks.cell(nb, old).metadata.nbgrader.update(grade_id=new)
        )

    rename("shared-list", "lists")
    grade(course)
    assert (marks(course)["a"]["lists"], totals(course)) == (2, {"a": 9.5})
    rename("explain", "essay")
    with pytest.raises(Problem, match="'explain' has marks or comments given by hand"):
        grade(course)
    assert totals(course) == {"a": 9.5}


@pytest.mark.parametrize("content", [None, b"", b"last Tuesday", b"\xff\xfe\x00", b"9" * 50])
@pytest.mark.slow
def test_a_bad_timestamp_is_flagged_and_costs_nothing(course, content):
    stamp = submit(course, "a", handout(chat=RIGHT)) / "timestamp.txt"
    stamp.unlink() if content is None else stamp.write_bytes(content)
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(ONE, duedate="2020-01-01 12:00:00 UTC")
    assert "a: timestamp.txt is missing or unreadable" in printed(grade(course))
    assert totals(course) == {"a": 7}


def hand_in(course, when, content, student="a"):
    folder = course / "exchange" / "course" / "inbound" / f"{student}+{ONE}+{when}+x"
    folder.mkdir(parents=True)
    notebooks.save(content, folder / FILE) if content else (folder / FILE).touch()
    return folder


@needs_exchange
def test_a_broken_resubmission_counts_is_flagged_and_the_earlier_one_is_kept(course):
    hand_in(course, "2027-01-10 10:00:00 UTC", handout(chat=RIGHT))
    grade(course)
    hand_in(course, "2027-01-11 10:00:00 UTC", None)
    assert "the one before it had 7" in printed(grade(course))
    assert totals(course) == {"a": 0}
    for step in ("submitted", "autograded"):
        kept = course / step / "a" / ".earlier" / ONE / "1" / FILE
        assert "messages.append(reply)" in kept.read_text(encoding="utf-8")


@needs_exchange
def test_links_are_never_followed_and_a_bad_name_stops_nobody(course):
    master = course / "source" / ONE / FILE
    folder = hand_in(course, "2027-01-10 10:00:00 UTC", None, "file")
    (folder / FILE).unlink()
    (folder / FILE).symlink_to(master)
    (folder / "more").symlink_to(master.parent)
    folder.with_name(f"folder+{ONE}+2027-01-10 10:00:00 UTC+x").symlink_to(master.parent)
    hand_in(course, "soon", handout(chat=RIGHT), "honest")
    (submit(course, "direct", b"") / "copy.ipynb").symlink_to(master)
    flags = grade(course).flags
    assert totals(course) == {"file": 0, "folder": 0, "direct": 0, "honest": 7}
    assert all("link" in " ".join(flags[student]) for student in ("file", "folder", "direct"))
    collected = [p for p in course.glob("submitted/f*/**/*") if p.is_file()]
    assert not any(b"HIDDEN" in path.read_bytes() for path in collected)


@pytest.mark.slow
def test_late_penalties_and_nbgraders_export_work(course):
    configure(course, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    submit(course, "late", handout(chat=RIGHT))
    (submit(course, "early", handout(chat=RIGHT)) / "timestamp.txt").write_text("2027-01-01")
    with open_gradebook(course) as gradebook:
        gradebook.add_assignment(ONE, duedate=datetime(2027, 1, 5))
    assert grade(course).late == {"late"}
    assert "late penalty of 7" in feedback(course, "late")
    nbgrader(course, "export")
    with (course / "grades.csv").open() as file:
        rows = {row["student_id"]: (row["raw_score"], row["score"]) for row in csv.DictReader(file)}
    assert rows == {"early": ("7.0", "7.0"), "late": ("7.0", "0.0")}


def test_a_locked_gradebook_is_waited_for(course):
    configure(
        course, f"c.CourseDirectory.db_url = {f'sqlite:///{course}/gradebook.db?timeout=0.1'!r}"
    )
    submit(course, "a", handout(chat=RIGHT))
    with closing(sqlite3.connect(course / "gradebook.db", check_same_thread=False)) as other:
        other.execute("begin exclusive")
        threading.Timer(1.5, other.rollback).start()
        grade(course)
    assert totals(course) == {"a": 7}


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("c.Readback.secs = 1", "no setting c.Readback.secs"),
        ("c.Readback.seconds = 'long'", "expected a float"),
        ("1 / 0", "division by zero"),
        ("", "Nobody has handed in"),
    ],
)
def test_a_run_that_cannot_start_says_why(course, line, said):
    configure(course, line)
    with pytest.raises(Problem, match=said):
        grade(course)


def big_class(course, size=BATCH + 10):
    due = {f"s{number:03}": 4 if number % 2 else 7 for number in range(size)}
    for student, score in due.items():
        submit(course, student, handout(chat=RIGHT if score == 7 else PARTLY))
    return due


def start_grading(course):
    command = [sys.executable, "-m", "readback", "grade", ONE]
    return subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sign", "size"),
    [
        (".readback.lock", 20),
        ("gradebook.db", 20),
        ("gradebook.db-journal", BATCH + 10),
        ("feedback/s000", BATCH + 10),
        ("autograded/s070", 2 * BATCH + 10),
    ],
)
def test_a_killed_run_leaves_a_sound_gradebook_and_the_next_finishes(course, sign, size):
    (course / "gradebook.db").unlink()
    due = big_class(course, size)
    doomed = start_grading(course)
    while not (course / sign).exists() and doomed.poll() is None:
        time.sleep(0.0005)
    doomed.kill()
    assert doomed.communicate()[0] == ""
    if (course / "gradebook.db").exists():
        with closing(sqlite3.connect(course / "gradebook.db")) as database:
            assert database.execute("pragma integrity_check").fetchone() == ("ok",)
        assert totals(course).items() <= due.items()
    grade(course)
    assert totals(course) == due
    assert all(f"{score} of 12 points" in feedback(course, s) for s, score in due.items())


@pytest.mark.slow
def test_two_runs_at_once_grade_everyone_once(course):
    due = big_class(course)
    said = [each.communicate()[0] for each in [start_grading(course), start_grading(course)]]
    counts = sorted(text.split(": ")[1].split(",")[0] for text in said)
    assert counts == ["0 graded", f"{len(due)} graded"]
    assert totals(course) == due


@pytest.fixture
def postgres():
    found = [
        *Path("/usr/lib/postgresql").glob("*/bin/initdb"),
        *filter(None, [shutil.which("initdb")]),
    ]
    if not found or sys.platform == "win32":
        pytest.skip("needs PostgreSQL's initdb")
    programs, port = Path(found[0]).parent, free_port()
    user = {"user": "nobody"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, "nobody")
        run([programs / "initdb", "-A", "trust", "-U", "teacher", "-N", "data"], folder, **user)
        control = [programs / "pg_ctl", "-D", "data", "-l", "log", "-w"]
        run([*control, "-o", f"-h 127.0.0.1 -p {port} -k {folder}", "start"], folder, **user)
        yield f"postgresql+psycopg2://teacher@127.0.0.1:{port}/postgres"
        run([*control, "-m", "immediate", "stop"], folder, **user)


@pytest.mark.slow
def test_a_postgresql_gradebook(course, postgres):
    configure(course, f"c.CourseDirectory.db_url = {postgres!r}")
    (course / "gradebook.db").unlink()
    submit(course, "a", handout(chat=RIGHT, explain="It resends."))
    submit(course, "b", handout(chat=PARTLY))
    grade(course)
    mark_by_hand(course, "a")
    grade(course, force=True)
    nbgrader(course, "autograde", ONE, "--force")
    submit(course, "a", handout(chat=PARTLY, explain="It resends."))
    (change,) = api.dry_run(Course(course), ONE).changes.values()
    assert (change.before, change.after) == (9.5, 6.5)
    assert totals(course) == {"a": 9.5, "b": 4}
    desk.tick(Course(course), "a", 1)
    api.extend(Course(course), "a", ONE, "2 days")
    api.return_feedback(Course(course), ONE)
    assert totals(course)["a"] == 8.5 and api.overview(Course(course))[0].to_grade == 1
    grade(course)
    api.return_feedback(Course(course), ONE)
    assert totals(course)["a"] == 5.5 and api.overview(Course(course))[0].returned
    saved = api.back_up(Course(course), course.parent / "all.zip").path
    with open_gradebook(course) as gradebook:
        gradebook.remove_student("a")
    api.restore_back_up(course, saved)
    assert desk.answers(Course(course))["a"].held.ticks == (1,) and not grade(course).graded
    desk.tick(Course(course), "a", 1, 2)
    assert not (course / "gradebook.db").exists()
