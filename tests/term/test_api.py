"""A term through `readback.api`, which returns data and prints nothing."""

import json
import os
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, datetime

import pytest

from readback import api
from tests.support.courses import configure, submit
from tests.support.notebooks import ONE
from tests.term.test_downloads import BLANK, SOLVED

DUE = datetime(2027, 1, 9, 12, tzinfo=UTC)  # 22 hours before `submit` hands in.


def rows(course):
    with closing(sqlite3.connect(course / "gradebook.db")) as db:
        return list(db.iterdump())


def kinds(flags):
    return [each.kind for each in flags]


@pytest.fixture
def graded(course):
    api.release(api.Course(course), "1", DUE)
    submit(course, "ada", SOLVED.encode())
    api.grade(api.Course(course), "1")
    return course


def test_a_term_runs_through_the_api_alone(course, tmp_path, capfd):
    configure(course, "c.Readback.late_percent_per_day = 10")
    (tmp_path / "class.csv").write_text("id,name\nada,Ada Alder\nbo,Bo Birch\ncy,Cy Cedar\n")
    for name, text in {"ada": SOLVED, "bo": BLANK[: len(BLANK) // 2]}.items():
        (tmp_path / "work" / name).mkdir(parents=True)
        (tmp_path / "work" / name / f"{ONE}.ipynb").write_text(text)
    (tmp_path / "work" / "ada" / "timestamp.txt").write_text("2027-01-10 10:00:00 UTC")
    term, seen = api.Course(str(course)), []

    assert api.roster(term, str(tmp_path / "class.csv")).new == ["ada", "bo", "cy"]
    released = api.release(term, "1", DUE)
    assert released.deadline == DUE
    assert (released.folder / f"{ONE}.ipynb").is_file()

    summary = api.grade(term, "1", download=tmp_path / "work", monitor=api.Monitor(seen.append))
    assert (summary.graded, summary.late, summary.missing) == ({"ada", "bo"}, {"ada"}, ["cy"])
    (damaged,) = summary.flags["bo"]
    assert (damaged.kind, damaged.facts["file"]) == ("damaged", f"{ONE}.ipynb")
    assert seen[-1] == api.Progress("grading", ONE, 2, 2)
    assert kinds(api.grade(term, "1").flags["bo"]) == ["damaged"]  # Read back, and not regraded.

    (bundle,) = api.return_feedback(term, "1").bundles
    assert (bundle.students, bundle.path.is_file()) == (["ada", "bo"], True)
    (facts,) = api.report(term).chapters
    marks = facts.marks["ada"]
    assert marks.penalty == pytest.approx(sum(marks.scores.values()) / 10) != 0
    exported = api.export(term, "1", to=tmp_path / "grades.csv")
    assert exported.scores == {"ada": {ONE: marks.total}, "bo": {ONE: 0}, "cy": {ONE: None}}
    assert summary.totals["ada"] == marks.total
    assert "missing-blank" in kinds(exported.flags)
    assert capfd.readouterr() == ("", "")


@pytest.mark.slow
def test_a_report_and_an_export_leave_the_gradebook_as_it_was(graded):
    full = api.export(api.Course(graded)).scores["ada"][ONE]
    configure(graded, "c.Readback.late_percent_per_day = 50")
    configure(graded, 'c.Readback.extensions = {"1": {"ada": "1 hour"}}')
    term, before = api.Course(graded), rows(graded)
    assert api.report(term, to=graded / "r.html").chapters[0].marks["ada"].total == full / 2
    assert api.export(term, to=graded / "g.csv").scores["ada"][ONE] == full / 2 != 0
    assert rows(graded) == before
    api.return_feedback(term, "1")
    assert rows(graded) != before


@pytest.mark.parametrize("read", [api.report, api.export])
def test_reading_makes_no_gradebook(course, read):
    (course / "gradebook.db").unlink(missing_ok=True)
    with pytest.raises(api.Problem, match="Nothing is graded yet"):
        read(api.Course(course), "1")
    assert not (course / "gradebook.db").exists()


@pytest.mark.slow
def test_a_cancelled_run_stops_and_the_next_finishes_it(course):
    for student in "abcde":
        submit(course, student, SOLVED.encode())
    stop = threading.Event()
    monitor = api.Monitor(lambda now: now.done == 2 and stop.set(), stop)
    with pytest.raises(api.Cancelled):
        api.grade(api.Course(course), "1", monitor=monitor)
    summary = api.grade(api.Course(course), "1")
    assert (summary.graded, len(summary.totals)) == ({"c", "d", "e"}, 5)


def test_the_lock_says_who_holds_it_and_waiting_ends(course):
    configure(course, "c.Readback.lock_seconds = 0.5")
    term, seen = api.Course(course), []
    with term.lock("grade 02-roles"):
        with pytest.raises(api.Busy, match=rf"grade 02-roles \(.*process {os.getpid()}") as busy:
            api.release(term, "1", monitor=api.Monitor(seen.append))
        assert seen == [api.Progress("waiting", busy.value.holder)]
        stop = threading.Event()
        with pytest.raises(api.Cancelled):
            api.release(term, "1", monitor=api.Monitor(lambda _: stop.set(), stop))
    assert not (course / "release").exists()
    assert api.release(term, "1").folder.is_dir()


@pytest.mark.slow
def test_an_excluded_student_is_neither_graded_nor_missing(graded, tmp_path):
    configure(graded, 'c.CourseDirectory.student_id_exclude = "bo,cy"')
    (tmp_path / "class.csv").write_text("id\nada\nbo\ncy\ndi\n")
    api.roster(term := api.Course(graded), tmp_path / "class.csv")
    submit(graded, "bo", SOLVED.encode())
    summary, (facts,) = api.grade(term, "1"), api.report(term).chapters
    assert summary.missing == facts.missing == ["di"]
    assert {*summary.totals, *summary.flags} == {*facts.marks, *facts.flags} == {"ada"}
    scores = api.export(term, zeros=True).scores
    assert [scores[each][ONE] for each in ("bo", "cy", "di")] == [None, None, 0]


@pytest.mark.slow
def test_an_outcome_from_a_later_readback_is_refused_and_left(graded):
    path = graded / "autograded" / "ada" / ONE / f"{ONE}.ipynb"
    notebook = json.loads(path.read_bytes())
    notebook["metadata"]["readback"]["outcome"]["format"] = 99
    path.write_text(later := json.dumps(notebook))
    for act in (api.grade, api.return_feedback, api.report):
        with pytest.raises(api.Problem, match=r"ipynb: this grading outcome has version 99"):
            act(api.Course(graded), "1")
    assert path.read_text() == later


@pytest.mark.parametrize("name", [".origin.json", ".collected.json"])
@pytest.mark.slow
def test_work_taken_in_by_a_later_readback_is_flagged_and_the_rest_graded(course, name):
    submit(course, "ada", SOLVED.encode())
    (submit(course, "bo", SOLVED.encode()) / name).write_text('{"format": 99}')
    (download := course.parent / "work" / "bo").mkdir(parents=True)
    (download / f"{ONE}.ipynb").write_text(BLANK)
    summary = api.grade(api.Course(course), "1", download=download.parent)
    assert (summary.graded, kinds(summary.flags["bo"])) == ({"ada"}, ["newer-format"])
    assert (course / "submitted" / "bo" / ONE / name).read_text() == '{"format": 99}'
    (course / "submitted" / "ada" / ONE / name).write_text('{"format": 99}')
    returned = api.return_feedback(api.Course(course), "1")
    assert not returned.bundles and "from a later Readback" in returned.ungraded["ada"]
