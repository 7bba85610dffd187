"""A run reads only the work that may have changed, and misses no change by that."""

import os
import shutil
import time
from dataclasses import replace

import pytest

from readback import api
from readback.gradebook import reconcile
from readback.submissions import arrival
from tests.grading.faults import FILE, PARTLY, RIGHT
from tests.support.courses import configure, feedback, open_gradebook, submit
from tests.support.notebooks import ONE, handout


@pytest.fixture
def again(course, monkeypatch):
    """Grades a class that was graded before. Gives the summary, and whose files were read."""
    read, usual = [], reconcile.read_submission

    def noting(folder, student, limit):
        read.append(folder.parent.name)
        return usual(folder, student, limit)

    def run(**options):
        read.clear()
        reconcile._arrival.cache_clear()  # As in a new process.
        return api.grade(api.Course(course), ONE, **options), sorted({*read})

    monkeypatch.setattr(reconcile, "read_submission", noting)
    monkeypatch.setattr(arrival, "time_ns", lambda: time.time_ns() + 5 * arrival.SECOND)
    for student in "ab":
        submit(course, student, handout(chat=RIGHT))
    configure(course, "c.Readback.late_percent_per_day = 10")
    run.first = run()[0]
    return run


def test_only_the_new_hand_in_is_read(course, again):
    assert again() == (replace(again.first, graded=set()), [])
    submit(course, "0", handout(chat=PARTLY))
    summary, read = again()
    assert read == ["0"] and [*summary.totals.items()] == [("0", 4), ("a", 7), ("b", 7)]
    assert again(force=True)[0].graded == {"0", "a", "b"}


@pytest.mark.skipif(os.name == "nt", reason="on Windows, Python cannot tell when a file changed")
def test_an_edit_that_keeps_the_size_and_the_time_is_seen(course, again):
    before = (path := course / "submitted" / "a" / ONE / FILE).stat()
    path.write_bytes(path.read_bytes().replace(b"def chat(", b"def chit("))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    summary, read = again()
    assert (summary.totals, read) == ({"a": 0, "b": 7}, ["a"])


@pytest.mark.slow
def test_what_was_deleted_is_made_again(course, again):
    page = feedback(course, "a")
    (course / "feedback" / "a" / ONE / f"{ONE}.html").unlink()
    shutil.rmtree(course / "autograded" / "b")
    assert again()[0].graded == {"b"} and feedback(course, "a") == page


@pytest.mark.slow
def test_a_comment_and_a_new_deadline_reach_the_feedback(course, again):
    with open_gradebook(course) as gradebook:
        gradebook.find_comment("explain", ONE, ONE, "a").manual_comment = "Say more."
        gradebook.db.commit()
    assert not again()[0].graded and "Say more." in feedback(course, "a")
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(ONE, duedate="2027-01-10 09:00:00")
    assert again()[0].totals == {"a": 6.3, "b": 6.3} and "6.3" in feedback(course, "b")


@pytest.mark.slow
def test_a_flag_is_repeated_by_every_run(course, again):
    submit(course, "c", b"no notebook")
    assert again()[0].flags["c"] == again()[0].flags["c"] != []


@pytest.mark.slow
def test_work_that_had_only_just_changed_is_read_once_more(course, again, monkeypatch):
    changed = (submit(course, "a", handout(chat=PARTLY)) / FILE).stat().st_mtime_ns
    monkeypatch.setattr(arrival, "time_ns", lambda: changed)
    again()
    assert "a" in again()[1]
