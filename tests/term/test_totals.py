"""One total on every route, and none for work that waits to be graded."""

import json
import os
import shutil

import pytest

from readback import api
from tests.support import notebooks
from tests.support.courses import (
    configure,
    feedback,
    marks,
    nbgrader,
    needs_exchange,
    open_gradebook,
    submit,
)
from tests.support.notebooks import ONE
from tests.support.routes import (
    Formgrader,
    files_in,
    in_export,
    in_gradebook,
    in_nbgraders_export,
    in_report,
    mark,
    on_page,
    set_points,
    total_on,
)
from tests.term.test_api import DUE, kinds, rows
from tests.term.test_downloads import BLANK, SOLVED
from tests.term.test_rosters import saved
from tests.term.test_term import as_student, hand_in, table


def answered(text="It resends the list.", chat=True):
    code = {"chat": notebooks.solution()} if chat else {}
    return json.dumps(notebooks.handout(explain=text, **code)).encode()


def grade(course, **options):
    return api.grade(api.Course(course), 1, **options)


def everywhere(course, student):
    routes = (in_export, in_nbgraders_export, in_report, in_gradebook)
    return {on_page(course, student), *(route(course)[student] for route in routes)}


@pytest.fixture
def late(course):
    """Ada has 7 automatic points and a written answer, and is a day late."""
    configure(course, "c.Readback.late_percent_per_day = 10")
    api.release(api.Course(course), 1, DUE)
    submit(course, "ada", answered())
    assert grade(course).totals == {"ada": 6.3}
    return course


@pytest.mark.parametrize("by_exchange", [False, pytest.param(True, marks=needs_exchange)])
@pytest.mark.slow
def test_work_that_came_after_grading_waits_and_is_never_a_zero(course, typed, by_exchange):
    def give(student, text):
        if by_exchange:
            hand_in(course, student, {f"{ONE}.ipynb": text})
        else:
            submit(course, student, text.encode())

    typed("roster", saved(course, "id\nada\nbo\ncy\ndi\n"))
    typed("release", 1)
    give("ada", SOLVED)
    give("bo", BLANK)
    typed("grade", 1)
    give("bo", SOLVED)
    give("cy", SOLVED)
    before = rows(course)

    (facts,) = api.report(api.Course(course)).chapters
    assert ([*facts.marks], [*facts.ungraded], facts.missing) == (["ada"], ["bo", "cy"], ["di"])
    assert "work from bo, cy is waiting" in typed("export", "--zeros")
    assert [row[4:] for row in table(course / "grades.csv")[1:]] == [
        [each, each] for each in ("7", "not graded yet", "not graded yet", "0")
    ]
    typed("export", "--zeros", "--format", "canvas")
    assert [row[3::2] for row in table(course / "grades-canvas.csv")[2:]] == [
        ["ada", "7"],
        ["di", "0"],
    ]
    assert in_nbgraders_export(course) == {"ada": 7, "bo": None, "cy": None, "di": 0}
    assert rows(course) == before
    assert "work from bo, cy is waiting" in typed("return", 1)
    assert "Not graded yet" in feedback(course, "bo") and "0 of 12" not in feedback(course, "bo")

    typed("grade", 1)
    done = api.export(api.Course(course))
    assert [done.scores[each][ONE] for each in ("bo", "cy")] == [7, 7]
    assert "ungraded" not in kinds(done.flags)


def test_the_graders_own_trouble_is_no_mark(course, typed, monkeypatch):
    submit(course, "ada", SOLVED.encode())
    with monkeypatch.context() as patch:
        patch.setattr("readback.grading.grader.find_work", lambda *_: 1 / 0)
        api.grade(api.Course(course), 1)
    done = api.export(api.Course(course), 1, zeros=True)
    assert (done.scores, done.ungraded) == ({"ada": {ONE: None}}, {"ada": [ONE]})
    assert "Not graded yet" in feedback(course, "ada") and "of 12" not in feedback(course, "ada")


@pytest.mark.slow
def test_the_autograde_button_goes_by_the_settings_as_they_are_now(late):
    config, formgrader = late / "nbgrader_config.py", Formgrader(late)
    formgrader.press("autograde", "ada")
    assert everywhere(late, "ada") == {6.3}
    config.write_text(config.read_text().replace("c.Readback.late_percent_per_day = 10", ""))
    formgrader.press("autograde", "ada")
    assert in_gradebook(late) == {"ada": 7}


@pytest.mark.slow
def test_nbgraders_commands_go_by_the_settings_and_the_hand_marks(late):
    configure(late, "c.Readback.late_percent_per_day = 20")
    nbgrader(late, "autograde", ONE, "--force")
    assert in_gradebook(late) == {"ada": 5.6}
    mark(late, "ada", 3)
    assert in_nbgraders_export(late) == in_export(late) == {"ada": 8}
    nbgrader(late, "generate_feedback", ONE)
    assert everywhere(late, "ada") == {8}


@needs_exchange
@pytest.mark.slow
def test_the_release_button_sends_the_total_of_today(course, typed):
    typed("release", 1)
    hand_in(course, "ada", {f"{ONE}.ipynb": answered().decode()})
    typed("grade", 1)
    mark(course, "ada", 2)
    Formgrader(course).press("release_feedback")
    (page,) = as_student(course, "ada", "fetch_feedback").glob("feedback/*/*.html")
    assert total_on(page.read_text("utf-8")) == 9


@pytest.mark.parametrize("route", ["release", "grade", "button"])
@pytest.mark.slow
def test_marks_keep_their_share_when_a_questions_worth_changes(late, typed, route):
    submit(late, "bo", answered())
    grade(late)
    mark(late, "ada", 3)
    mark(late, "bo", 1.5)
    set_points(late, "explain", 1)
    assert in_export(late) == in_report(late) == {"ada": None, "bo": None}
    Formgrader(late).press("generate_assignment") if route == "button" else typed(route, 1)
    assert [marks(late)[each]["explain"] for each in ("ada", "bo")] == [1, 0.5]
    grade(late)
    assert in_export(late) == in_nbgraders_export(late) == {"ada": 7.2, "bo": 6.75}
    set_points(late, "explain", 0)
    assert "0 points would erase" in typed("grade", 1, ok=False)
    for points in (0.001, 3):
        set_points(late, "explain", points)
        assert not grade(late).flags
    assert [marks(late)[each]["explain"] for each in ("ada", "bo")] == [3, 1.5]


@pytest.mark.slow
def test_a_test_that_was_worth_nothing_waits_for_its_mark(late, typed):
    worth = marks(late)["ada"]["memory"]
    for points, total in ((0, round(0.9 * (7 - worth), 2)), (worth, 6.3)):
        set_points(late, "memory", points)
        typed("release", 1)
        assert in_export(late) == {"ada": None}
        assert grade(late).totals == in_export(late) == {"ada": total}


@pytest.mark.slow
def test_a_mark_that_is_over_its_maximum_already_is_flagged(late):
    mark(late, "ada", 4)
    assert kinds(grade(late).flags["ada"]) == ["over-maximum"]
    assert "over-points" in kinds(api.export(api.Course(late)).flags)


@pytest.mark.parametrize("by_button", [False, True])
@pytest.mark.slow
def test_a_mark_for_an_earlier_answer_says_so_and_no_other_does(late, typed, by_button):
    def regrade():
        if by_button:
            return Formgrader(late).press("autograde", "ada")
        return typed("grade", 1, "--force")

    mark(late, "ada", 3, "Well put.")
    assert "has changed" not in regrade()
    assert "earlier answer" not in typed("return", 1) + feedback(late, "ada")

    submit(late, "ada", answered("No idea."))
    assert "has changed" in regrade() and "has changed" in regrade()
    for said in (typed("return", 1), typed("export")):
        assert "for ada were given to an earlier answer" in said
    assert feedback(late, "ada").count("an earlier answer") == 2
    (kept,) = late.glob("autograded/ada/.earlier/*/*/*.ipynb")
    assert "It resends the list." in kept.read_text("utf-8")

    mark(late, "ada", 1)
    assert kinds(grade(late).flags["ada"]) == ["stale-comment"]
    mark(late, "ada", 1, "Think again.")
    assert "earlier answer" not in typed("return", 1) + typed("export") + feedback(late, "ada")


@pytest.mark.slow
def test_a_failed_autograde_does_not_hide_that_an_answer_changed(late, monkeypatch):
    mark(late, "ada", 3)
    submit(late, "ada", answered("No idea."))
    with monkeypatch.context() as patch:
        patch.setattr("readback.grading.grader.Grader.grade", lambda *_: 1 / 0)
        Formgrader(late).press("autograde", "ada", ok=False)
    assert in_export(late) == {"ada": None}
    assert kinds(grade(late).flags["ada"]) == ["stale-mark"]


@pytest.mark.slow
def test_a_worse_resubmission_says_which_counts_and_stays_flagged(late):
    submit(late, "ada", answered(chat=False))
    (worse,) = grade(late).flags["ada"]
    assert "is the one that counts" in worse and worse.facts == {"now": 0, "before": 7}
    assert grade(late, force=True).flags["ada"] == [worse]
    assert worse in Formgrader(late).press("autograde", "ada")
    submit(late, "ada", answered())
    assert not grade(late).flags


@pytest.mark.parametrize("by_button", [False, True])
@pytest.mark.slow
def test_a_folder_in_another_case_is_the_same_student(course, typed, by_button):
    typed("roster", saved(course, "id\nAB12\nbo\n"))
    submit(course, "bo", BLANK.encode())
    grade(course)
    for text, total in ((BLANK, 0), (SOLVED, 7)):
        submit(course, "ab12", text.encode())
        assert in_export(course, zeros=True) == {"AB12": None, "bo": 0}
        Formgrader(course).press("autograde", "ab12") if by_button else grade(course)
        assert in_export(course) == in_report(course) == {"AB12": total, "bo": 0}
    (kept,) = course.glob("submitted/AB12/.earlier/*/*/*.ipynb")
    assert kept.read_text() == BLANK


@pytest.mark.slow
def test_twins_that_are_both_in_the_gradebook_are_flagged(late, typed):
    with open_gradebook(late) as gradebook:
        gradebook.add_student("ADA")
    assert "twin-ids" in kinds(grade(late).warnings)
    typed("roster", "--drop", "ADA")
    assert "twin-ids" not in kinds(grade(late).warnings) and in_export(late) == {"ada": 6.3}


def test_a_missing_time_is_flagged_only_if_there_is_a_deadline(course):
    (submit(course, "ada", SOLVED.encode()) / "timestamp.txt").unlink()
    assert not grade(course).flags and not api.report(api.Course(course)).chapters[0].flags
    api.release(api.Course(course), 1, DUE)
    assert kinds(grade(course).flags["ada"]) == ["no-time"]


def test_the_master_handed_in_is_flagged_and_a_right_answer_is_not(course):
    submit(course, "ada", notebooks.master())
    submit(course, "bo", answered())
    submit(course, "cy", (notebooks.ROOT / "notebooks" / f"{ONE}.ipynb").read_bytes())
    assert {s: kinds(f) for s, f in grade(course).flags.items()} == {"ada": ["master-copy"]}


@pytest.mark.slow
def test_a_dropped_student_stays_dropped_and_can_be_taken_back(late, typed):
    roster = saved(late, "id,name\nada,Ada Alder\nbo,Bo Birch\ncy,Cy Cedar\n")
    typed("roster", roster)
    submit(late, "bo", SOLVED.encode())
    mark(late, "ada", 3)
    assert "no student 'adda'" in typed("roster", "--drop", "cy", "--drop", "adda", ok=False)
    assert "has not been dropped" in typed("roster", "--restore", "cy", ok=False)
    assert "Give one of these" in typed("roster", ok=False)
    assert "Dropped ada, cy." in typed("roster", "--drop", "Ada", "--drop", "cy")

    assert "still left out: ada, cy. `readback roster --restore ID`" in typed("roster", roster)
    summary = grade(late, force=True)
    assert ([*summary.totals], summary.missing) == (["bo"], [])
    assert "Skipping ada" in Formgrader(late).press("autograde", "ada")
    (bundle,) = api.return_feedback(api.Course(late), 1).bundles
    assert bundle.students == ["bo"] == [*api.report(api.Course(late)).people]
    assert (
        in_export(late, zeros=True) == in_nbgraders_export(late) == in_report(late) == {"bo": 6.3}
    )

    typed("roster", "--restore", "ada")
    assert in_export(late) == {"ada": 9, "bo": 6.3}
    assert api.report(api.Course(late)).people["ada"] == "Ada Alder"


@needs_exchange
@pytest.mark.slow
def test_a_dry_run_tells_what_grading_then_does_and_writes_nothing(late, typed, tmp_path):
    submit(late, "bo", answered())
    submit(late, "cy", BLANK.encode())
    grade(late)
    mark(late, "ada", 3)
    set_points(late, "explain", 1)
    submit(late, "bo", answered(chat=False))
    os.mkfifo(late / "submitted" / "cy" / ONE / "pipe")
    hand_in(late, "di", {"mine.ipynb": SOLVED})
    (download := tmp_path / "download").mkdir()
    (download / "ed.ipynb").write_text(SOLVED)
    before = files_in(late)

    said = typed("grade", 1, "--dry-run", "--from", download)
    assert "2 would change, 2 would get a first mark, 1 would stay" in said
    assert "  ada: 9 -> 7.2 of 10\n    explain: 3 -> 1.\n    late penalty: 1 -> 0.8.\n" in said
    assert "bo: This resubmission is the one that counts" in said
    told = api.dry_run(api.Course(late), 1, download=download)
    assert files_in(late) == before
    done = grade(late, download=download)
    assert (done.totals, done.flags) == (told.summary.totals, told.summary.flags)
    assert {s: each.after for s, each in told.changes.items()} | {"cy": 0} == done.totals
    assert not api.dry_run(api.Course(late), 1, force=True).changes


@pytest.mark.slow
def test_a_dry_run_shows_what_a_mended_test_costs_and_names_the_real_master(late, typed):
    submit(late, "bo", notebooks.handout(chat="def chat(model, messages, text):\n    return 'Hi'"))
    mark(late, "ada", 7, cell="memory")
    master = notebooks.load(path := late / "source" / ONE / f"{ONE}.ipynb")
    master.cells.remove(notebooks.cell(master, "memory"))
    notebooks.save(master, path)
    assert f"{path}: cell 'memory' has marks" in typed("grade", 1, "--dry-run", ok=False)
    shutil.copy(notebooks.ROOT / "source" / ONE / path.name, path)
    shutil.copy(late / "submitted" / "bo" / ONE / path.name, late / "submitted" / "ada" / ONE)
    lost = api.dry_run(api.Course(late), 1).changes["ada"].cells
    assert any(each.why and each.before and each.after == 0 for each in lost)


def test_a_dry_run_makes_no_gradebook(course):
    (course / "gradebook.db").unlink()
    submit(course, "ada", SOLVED.encode())
    before = files_in(course)
    assert api.dry_run(api.Course(course), 1).changes["ada"].before is None
    assert files_in(course) == before
