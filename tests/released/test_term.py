"""A term that f7509c0 stored, under today's code."""

import csv
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

import pytest

from readback import api
from readback.course.folder import sqlite_url
from readback.handins.inbox import Inbox
from readback.handins.policy import HandInPolicy
from readback.handins.results import result
from tests.released.fixtures import ONE, hand_ins, recorded, unpack
from tests.support.courses import needs_exchange
from tests.support.routes import files_in

pytestmark = needs_exchange
TERM = recorded("f7509c0/term")
CHAPTERS = [*TERM["terms"]]


@pytest.fixture
def root(tmp_path):
    unpack("inputs", tmp_path, "f7509c0")
    return unpack("course", tmp_path, "f7509c0")


def write(root):
    """An act that changes nothing in the term."""
    api.weigh(api.Course(root), 1, 1)


def assert_it_is_the_same_term(course):
    exported = api.export(course)
    scores = {
        s: {c: v and round(v, 6) for c, v in row.items()} for s, row in exported.scores.items()
    }
    facts = {"points": exported.points, "ungraded": exported.ungraded, "excused": exported.excused}
    assert {"scores": scores, **facts} == TERM["export"]
    for key, then in TERM["hand-ins"].items():
        chapter, student = key.split()
        work = api.student_work(course, student, chapter)
        answers = {each.question.name: each for each in work.cells}
        assert {n: each.held.automatic for n, each in answers.items()} == then["automatic"], key
        assert work.status.marks[chapter].comments == then["comments"], key
        assert sorted(work.status.marks[chapter].stale_comments) == then.get("stale comments", [])
        for name, mark in then["marks"].items():
            answer, held = answers[name], answers[name].held
            ticks = [words for words, _ in work.status.marks[chapter].ticks.get(name, [])]
            assert (answer.state, held.reason) == (mark["state"], mark["reason"] or ""), key
            assert (ticks, held.by) == ([*mark["ticks"].values()], mark["by"]), key
            assert [held.score, held.extra_credit or None] == then["by hand"].get(
                name, [None, None]
            )
    for key, rubric in TERM["rubrics"].items():
        items = api.pile(course, api.question(course, *key.split())).rubric.items
        if key == "12-averages explain":  # The release made no rubric from a scheme in a sentence.
            assert rubric["items"] == [] and [each.points for each in items] == [1, 1]
        else:
            assert [vars(each) for each in items] == rubric["items"]
    people = api.students(course)
    assert [each.id for each in people if each.dropped] == TERM["dropped"]
    sections = TERM["arrangements"]["sections"]
    assert {each.id: each.section for each in people} == {s: n["name"] for s, n in sections.items()}
    for name, terms in TERM["terms"].items():
        assert api.terms(course, name) == api.Terms(**terms)
    for key, given in TERM["arrangements"]["extensions"].items():
        chapter, student = key.split()
        assert api.student_work(course, student, 1).extensions == {chapter: given["typed"]}
    for key, excuse in TERM["arrangements"]["excuses"].items():
        held = api.student_work(course, *key.split()[::-1]).excuse
        assert (held.text, held.by) == (excuse["reason"], excuse["by"])
    for key, seconds in {"eve": 86_400, "gus": 3 * 86_400}.items():
        due = {s: api.statuses(course, 1)[f"made-up-{s}"].due.own_deadline for s in (key, "ada")}
        assert due[key] - due["ada"] == timedelta(seconds=seconds)
    own = api.statuses(course, 2)["made-up-di"].due.own_deadline
    assert own.isoformat() == TERM["arrangements"]["due in Canvas"]["02-roles made-up-di"]


def test_it_is_read_whole_with_nothing_written(root):
    before = files_in(root)
    course = api.Course(root)
    assert api.export(course).scores.keys() == TERM["export"]["scores"].keys()
    assert [(each.to_grade, each.to_return) for each in api.overview(course)] == [
        (1, 1),
        (0, 0),
        (0, 4),
    ]
    assert [s for s, each in api.statuses(course, 1).items() if each.to_return] == ["made-up-ada"]
    assert files_in(root) == before


@pytest.mark.slow
@pytest.mark.parametrize("then", ["nothing", "a write", "grading"])
def test_it_opens_with_every_mark_comment_tick_and_arrangement(root, then):
    if then != "nothing":
        write(root)
    if then == "grading":
        for chapter in CHAPTERS:
            api.grade(api.Course(root), chapter, only={*TERM["export"]["scores"]} - {"made-up-lu"})
    assert_it_is_the_same_term(api.Course(root))
    kept = ("automatic", "by hand", "comments", "to mark", "at")
    for key, now in hand_ins(root).items():  # As plain nbgrader sees it.
        assert [now[each] for each in kept] == [TERM["hand-ins"][key][each] for each in kept]


def test_the_first_write_keeps_a_copy_and_leaves_no_old_note(root):
    before = hand_ins(root)
    write(root)
    copy = root / ".gradebook-copies" / "before-0.2.0.db"
    assert hand_ins(root, sqlite_url(copy)) == before
    with (
        closing(sqlite3.connect(copy)) as old,
        closing(sqlite3.connect(root / "gradebook.db")) as new,
    ):
        assert len(old.execute("SELECT * FROM readback_notes").fetchall()) == len(
            TERM["readback_notes"]
        )
        assert not new.execute(
            "SELECT * FROM sqlite_master WHERE name = 'readback_notes'"
        ).fetchall()
    assert not (root / "dropped.json").exists()
    api.restore_back_up(root, copy)
    assert [each.id for each in api.students(api.Course(root)) if each.dropped] == TERM["dropped"]


KILL = """
import os, sys
from sqlalchemy import Engine, event
from readback import api
left = int(sys.argv[1])
@event.listens_for(Engine, "after_cursor_execute")
def count(db, cursor, statement, *_):
    global left
    left -= statement.lstrip().startswith(("CREATE", "DROP", "INSERT", "UPDATE"))
    if not left:
        os._exit(9)
api.weigh(api.Course("."), 1, 1)
"""


@pytest.mark.slow
def test_a_kill_in_the_middle_of_the_migration_loses_nothing(root):
    before = hand_ins(root)
    for statements in (3, 38, 42):
        assert (
            subprocess.run([sys.executable, "-c", KILL, str(statements)], cwd=root).returncode == 9
        )
        assert hand_ins(root) == before and (root / "dropped.json").exists()
    write(root)
    assert_it_is_the_same_term(api.Course(root))


@pytest.mark.slow
def test_the_term_goes_on(root):
    course, inputs = api.Course(root), root.parent / "inputs"
    assert api.import_marks(course, 1, inputs / "marks.csv", "Sam").changed == 1
    (answer,) = (a for a in api.student_work(course, "made-up-di", 1).cells if a.question.by_hand)
    api.override(course, answer.seen, None, "")
    summary = api.grade(course, 1, download=inputs / "moodle-older.zip")
    assert [each.kind for each in summary.flags["made-up-hal"]] == ["older-download"]
    totals = {name: summary.totals[f"made-up-{name}"] for name in ("gus", "di", "hal", "lu")}
    assert totals == {"gus": 11.5, "di": 10.5, "hal": 11.5, "lu": 4.5}
    config = root / "nbgrader_config.py"
    config.write_text(config.read_text() + "\nc.Readback.extensions = {}\n")
    assert api.statuses(api.Course(root), 1)["made-up-gus"].penalty > 0


def test_the_panel_tells_who_holds_an_old_total(root):
    course = api.Course(root)
    inbox, policy = Inbox(course), HandInPolicy(course)
    states = [
        result(policy, inbox, inbox.receipts(f"made-up-{s}", ONE)[-1]).state for s in ("ada", "bo")
    ]
    assert states == ["changed", "returned"]


def test_the_files_for_an_lms_have_the_old_totals_but_for_marks_that_nobody_gave(root):
    then = {row["SIS Login ID"]: row for row in csv.DictReader(TERM["export files"]["canvas"])}
    due = {(s, c): row[c] for s, row in then.items() for c in CHAPTERS if s and row[c]}
    del due["made-up-gus", ONE], due["made-up-flo", ONE]  # Both wait for a marker.
    done, sent = api.export(api.Course(root), to=root / "c.csv", form="canvas"), {}
    for path in (done.path, *done.more):
        for row in [*csv.DictReader(path.read_text("utf-8-sig").splitlines())][1:]:
            sent |= {(row["SIS Login ID"], c): row[c] for c in CHAPTERS if c in row}
    assert sent == due


@pytest.mark.parametrize(("text", "words"), [("[", "is damaged"), ('{"format": 9}', "version 9")])
def test_an_unreadable_list_of_the_dropped_brings_nobody_back(root, text, words):
    (root / "dropped.json").write_text(text)
    for act in (api.export, lambda course: api.drop(course, "made-up-ada")):
        with pytest.raises(api.Problem, match=words):
            act(api.Course(root))
    assert (root / "dropped.json").read_text() == text
