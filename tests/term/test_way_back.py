"""A lost gradebook stops every write, and the marks can be brought back."""

import json
import os
import shlex
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing
from datetime import timedelta

import pytest

from readback import api, doctor
from readback.gradebook import copies, database
from readback.gradebook.tables import now
from readback.handins.inbox import Inbox
from readback.limits import Room
from tests.service.conftest import work
from tests.support import routes
from tests.support.courses import nbgrader, needs_exchange, open_gradebook, readback
from tests.support.desk import answers, hand_in, scores, tick
from tests.support.notebooks import ONE
from tests.support.routes import files_in, in_export


def garble(file):
    """One page in the middle, which no query for a student need touch."""
    with closing(sqlite3.connect(file)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'course'").fetchone()
    with file.open("r+b") as opened:
        opened.seek((page - 1) * 4096)
        opened.write(b"\xff" * 4096)


LOSSES = {
    "is missing": lambda file: file.unlink(),
    "is empty": lambda file: file.write_bytes(b""),
    "is damaged": lambda file: os.truncate(file, file.stat().st_size // 2),
}


@pytest.fixture
def root(graded_once, tmp_path):
    root = shutil.copytree(graded_once, tmp_path / "course")
    tick(api.Course(root), "ada", 1, 2, comment="Good.")
    return root


def writes(course, seen):
    return [
        lambda: api.grade(course, 1, force=True),
        lambda: api.return_feedback(course, 1),
        lambda: api.release(course, 1),
        lambda: api.roster(course, course.root / "roster.csv"),
        lambda: api.mark(course, [(seen, api.Mark(adjust=0))], ""),
        lambda: api.excuse(course, "bo", 1, "Ill"),
        lambda: api.back_up(course, course.root.parent / "b.zip"),
    ]


@pytest.mark.parametrize("words", [*LOSSES, "is older", "is damaged "])
def test_a_lost_gradebook_stops_every_write_until_its_copy_is_back(root, graded_once, words):
    course, file = api.Course(root), root / "gradebook.db"
    seen = answers(course)["bo"].seen
    others = {
        "is older": lambda _: shutil.copy(graded_once / file.name, file),
        "is damaged ": garble,
    }
    (LOSSES | others)[words](file)
    before = files_in(root)
    for write in writes(course, seen):
        with pytest.raises(api.GradebookLost, match=f"gradebook.db {words}") as lost:
            write()
        assert "\n" not in str(lost.value) and files_in(root) == before
    api.restore_back_up(root, shlex.split(str(lost.value))[-1])
    assert scores(course) == {"ada": 2} and answers(course)["ada"].held.comment == "Good."
    tick(course, "bo", 1)
    assert in_export(root)["bo"] == 8


@pytest.mark.slow
def test_the_demos_hand_marks_come_back(tmp_path):
    readback(tmp_path, "demo", "class", "--no-browser")
    root = tmp_path / "class"
    marked, totals = scores(api.Course(root)), in_export(root)
    assert len(marked) == 6
    for words, lose in LOSSES.items():
        lose(root / "gradebook.db")
        (said,) = readback(root, "grade", 1, ok=False).stderr.splitlines()
        assert words in said
        readback(root, *shlex.split(said.rpartition("run: readback ")[2]))
        assert "0 graded, 28 unchanged" in readback(root, "grade", 1).stdout
        assert (scores(api.Course(root)), in_export(root)) == (marked, totals)


@pytest.mark.slow
@pytest.mark.parametrize("step", ["autograde", "generate_feedback", "generate_assignment"])
def test_plain_nbgrader_overwrites_nothing_either(root, step):
    (root / "gradebook.db").unlink()
    before = [files_in(root / each) for each in ("autograded", "feedback", ".gradebook-copies")]
    done = nbgrader(root, step, ONE, "--force", ok=False)
    assert done.returncode and "readback backup --restore" in done.stderr
    assert [
        files_in(root / each) for each in ("autograded", "feedback", ".gradebook-copies")
    ] == before


def test_a_course_with_no_copy_is_stopped_too_and_can_start_again(root, tmp_path):
    shutil.rmtree(root / ".gradebook-copies")
    (root / "gradebook.db").unlink()
    with pytest.raises(api.GradebookLost, match="To start again"):
        api.grade(api.Course(root), 1)
    for name in ("autograded", "feedback"):
        shutil.move(root / name, tmp_path)
    assert api.grade(api.Course(root), 1, only=["ada"]).totals == {"ada": 7}


def test_an_older_gradebook_is_not_exported_and_can_be_chosen_on_purpose(root, graded_once):
    shutil.copy(graded_once / "gradebook.db", root)
    with pytest.raises(api.GradebookLost, match="is older"):
        in_export(root)
    api.restore_back_up(root, root / "gradebook.db")
    assert in_export(root)["ada"] == 7


@pytest.mark.parametrize(
    "name",
    [
        "gradebook (conflicted copy 2027-01-10).db",
        "gradebook.sync-conflict-1-A.db",
        "gradebook 2.db",
    ],
)
def test_a_sync_tools_copy_is_named(root, name):
    shutil.copy(root / "gradebook.db", root / name)
    course = api.Course(root)
    for said in (api.export(course).flags, api.report(course).warnings):
        assert any(each.startswith(name) for each in said)


def test_a_server_copies_what_the_formgrader_marked(root):
    course = api.Course(root)
    routes.mark(root, "bo", 3)
    database.keep_copy(course)
    kept = copies.recent(course)
    database.keep_copy(course)
    assert copies.recent(course) == kept
    (root / "gradebook.db").unlink()
    database.keep_copy(course)
    api.restore_back_up(root, kept[0])
    assert scores(course) == {"ada": 2, "bo": 3}


def test_a_large_gradebook_is_copied_less_often_and_once_more_at_the_end(root, monkeypatch):
    monkeypatch.setattr(copies, "SMALL_MB", -60)
    kept = copies.recent(course := api.Course(root))
    tick(course, "bo", 1)
    assert copies.recent(course) == kept
    copies.catch_up()
    (root / "gradebook.db").unlink()
    api.restore_back_up(root, copies.recent(course)[0])
    assert scores(course) == {"ada": 2, "bo": 1}


def test_the_copies_are_bounded(root, monkeypatch):
    course = api.Course(root)
    for hours in range(1, 24 * 40, 5):
        name = f"gradebook-{now() - timedelta(hours=hours):%Y%m%d-%H%M%S-%f}.db"
        (course.copies / name).write_bytes(bytes(300_000))
    tick(course, "bo", 1)
    assert len(copies.recent(course)) == copies.MOST
    monkeypatch.setattr(copies, "MOST_MB", 1)
    tick(course, "cy", 1)
    assert 2 <= len(kept := copies.recent(course)) <= 4
    assert sum(each.stat().st_size for each in kept) <= 2**20


def test_doctor_tells_of_the_copies(root):
    def finding():
        (found,) = (each for each in doctor.examine_course(root) if "Gradebook" in each.words)
        return found

    assert "last copy is from" in finding().words
    for copy in copies.recent(api.Course(root)):
        copy.unlink()
    assert finding().state == "FAIL"


@needs_exchange
@pytest.mark.slow
def test_a_back_up_made_while_marking_goes_on_restores_the_whole_course(root, tmp_path):
    api.release(course := api.Course(root), 1)
    receipt = Inbox(course).take("gus", ONE, work(), Room(), None)
    marker = threading.Thread(target=lambda: [tick(course, "bo", 1 + n % 3) for n in range(12)])
    marker.start()
    readback(root, "backup", "--to", file := tmp_path / "all.zip")
    marker.join()
    assert file.stat().st_mode & 0o077 == 0

    (elsewhere := tmp_path / "elsewhere").mkdir()
    readback(elsewhere, "backup", "--restore", file)
    for name in ("source", "submitted", "autograded", "feedback", "release", "exchange"):
        held = [
            {p.relative_to(r): c for p, c in files_in(r / name).items()} for r in (root, elsewhere)
        ]
        assert held[0] == held[1] != {}, name
    restored = api.Course(elsewhere)
    assert Inbox(restored).waiting() == [receipt]
    summary = api.grade(restored, 1)
    assert (summary.graded, summary.totals["ada"]) == ({"gus"}, 9)


@needs_exchange
@pytest.mark.slow
def test_a_restore_keeps_what_it_replaces_and_every_later_hand_in(root):
    api.release(course := api.Course(root), 1)
    file = api.back_up(course, root / "back-up.zip").path
    tick(course, "bo", 1)
    hand_in(root, "cy", "Only in submitted/.", day=11)
    Inbox(course).take("gus", ONE, work(), Room(), None)
    assert not any(
        "back-up" in name
        for name in zipfile.ZipFile(api.back_up(course, root / "2.zip").path).namelist()
    )

    kept = api.restore_back_up(root, file).kept
    assert scores(course) == {"ada": 2} and api.grade(course, 1).graded == {"gus"}
    assert "Only in submitted/." in (kept / "submitted" / "cy" / ONE / f"{ONE}.ipynb").read_text()
    api.restore_back_up(root, kept / "gradebook.db")
    assert scores(course) == {"ada": 2, "bo": 1}


def test_what_is_no_sound_back_up_changes_nothing(root, tmp_path):
    whole = api.back_up(api.Course(root), tmp_path / "whole.zip").path.read_bytes()
    at = len(whole) // 2
    with zipfile.ZipFile(tmp_path / "later.zip", "w") as later:
        later.writestr("readback-backup.json", json.dumps({"format": 9}))
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    bad = {
        "not a whole back-up": whole[:at],
        "is damaged": whole[:at] + bytes(2000) + whole[at + 2000 :],
        "version 9": (tmp_path / "later.zip").read_bytes(),
        "no gradebook": (tmp_path / "other.db").read_bytes(),
        "Try an earlier copy": (root / "gradebook.db").read_bytes()[:20_000],
    }
    before = files_in(root)
    for words, content in bad.items():
        (tmp_path / "bad.zip").write_bytes(content)
        with pytest.raises(api.Problem, match=words):
            api.restore_back_up(root, tmp_path / "bad.zip")
    assert files_in(root) == before
    with pytest.raises(api.Problem, match="holds other things"):
        api.restore_back_up(tmp_path, tmp_path / "whole.zip")
    with pytest.raises(api.Problem, match="is not a back-up"):
        api.back_up(api.Course(root), tmp_path / "bad.zip")


def test_a_record_from_a_later_readback_is_left_as_it_is(root):
    with closing(sqlite3.connect(root / "gradebook.db")) as db, db:
        db.execute("UPDATE readback_record SET version = 9")
    before = files_in(root)
    for act in (api.export, lambda course: api.grade(course, 1)):
        with pytest.raises(api.Problem, match="has version 9"):
            act(api.Course(root))
    assert files_in(root) == before


def test_marks_that_nbgrader_removes_stay_in_a_copy_that_is_named(root):
    course = api.Course(root)
    with open_gradebook(root) as gradebook:
        gradebook.remove_student("ada")
    (warning,) = api.grade(course, 1).warnings
    tick(course, "bo", 1)
    assert warning.kind == "marks-removed" and warning in api.export(course).flags
    api.restore_back_up(root, shlex.split(warning.facts["copy"])[0])
    assert answers(course)["ada"].held.comment == "Good."
    assert warning not in api.export(course).flags


def test_feedback_that_went_out_after_a_restored_copy_is_to_be_returned_again(root, tmp_path):
    course = api.Course(root)
    api.return_feedback(course, 1)
    earlier = shutil.copy(root / "gradebook.db", tmp_path / "earlier.db")
    tick(course, "ada", 1)
    api.return_feedback(course, 1)
    api.restore_back_up(root, earlier)
    assert [s for s, status in api.statuses(course, 1).items() if status.to_return] == ["ada"]
