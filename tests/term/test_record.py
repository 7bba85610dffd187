"""Whatever changes after grading, every route tells the same truth about it."""

import csv
import json
import os
import shutil
import sys

import pytest

from readback import api, messages
from readback.desk.remedies import DESK
from readback.files import zipped
from readback.flags import REMEDIES
from readback.grading.grader import Grader
from readback.handins.inbox import Inbox
from readback.limits import Room
from readback.remedies import COMMAND, worded
from tests.service.conftest import work
from tests.support import desk, notebooks, routes
from tests.support.courses import (
    configure,
    feedback,
    needs_exchange,
    new_course,
    open_gradebook,
    run,
    submit,
)
from tests.support.desk import answers, hand_in, scores, tick
from tests.support.notebooks import ONE
from tests.support.routes import files_in, in_export, in_nbgraders_export, in_report

TWO = "02-roles"


@pytest.fixture
def root(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "course")


@pytest.fixture
def no_code_runs(monkeypatch):
    monkeypatch.setattr(Grader, "grade", lambda *_: pytest.fail("Somebody's code was run."))


def term(root):
    return api.Course(root)


def to_return(root):
    found = {s for s, status in api.statuses(term(root), 1).items() if status.to_return}
    (stage,) = api.overview(term(root), 1)
    assert (stage.to_return, stage.returned) == (len(found), not found)
    return found


def lms_files(root, form="canvas", **options):
    """Each mark that is sent, by student and chapter."""
    done, sent = api.export(term(root), to=root / "lms.csv", form=form, **options), {}
    for path in (done.path, *done.more):
        for row in csv.DictReader(path.read_text("utf-8-sig").splitlines()):
            who = row.get("SIS Login ID", row.get("Username"))
            sent |= {(who, name): row[name] for name in done.points if who and name in row}
    return sent


def test_a_new_hidden_test_leaves_everyone_not_graded_yet(root):
    api.return_feedback(term(root), 1)
    routes.add_hidden_test(root)
    assert {*in_export(root).values(), *in_report(root).values()} == {None}
    assert in_nbgraders_export(root)["ada"] is None and not lms_files(root)
    (stage,) = api.overview(term(root))
    assert (stage.to_grade, stage.graded, stage.returned) == (6, 0, False)
    work = api.student_work(term(root), "ada", 1)
    assert work.status.ungraded.kind == "new-master" and routes.total_on(work.feedback[ONE]) is None


def test_saving_the_master_with_outputs_changes_no_basis_and_a_limit_does(root):
    master = notebooks.load(path := root / "source" / ONE / f"{ONE}.ipynb")
    notebooks.cell(master, "memory").execution_count = 3
    notebooks.save(master, path)
    (path.parent / ".DS_Store").write_bytes(b"x")
    assert in_export(root)["ada"] == 7
    configure(root, "c.Readback.seconds = 9")
    assert in_export(root)["ada"] is None


@pytest.mark.usefixtures("no_code_runs")
@pytest.mark.parametrize(
    ("change", "whose"),
    [
        (lambda r: [routes.mark(r, s, n) for s, n in (("ada", 2), ("bo", 1))], {"ada", "bo"}),
        (lambda r: routes.mark(r, "ada", 1, "A comment alone."), {"ada"}),
        (lambda r: routes.set_deadline(r, "2027-02-01 00:00 UTC"), {"eve"}),
        (lambda r: configure(r, "c.Readback.late_percent_per_day = 50"), {"eve"}),
        (lambda r: api.restore(term(r), "cy"), {"cy"}),
        (lambda r: api.set_section(term(r), "ada", "Monday"), set()),
    ],
)
def test_it_is_returned_only_while_students_hold_what_the_record_says(root, change, whose):
    routes.mark(root, "ada", 1)
    routes.mark(root, "bo", 2)
    api.drop(term(root), "cy")
    api.return_feedback(term(root), 1)
    assert not to_return(root)
    change(root)
    assert to_return(root) == whose
    api.return_feedback(term(root), 1)
    assert not to_return(root)


@pytest.mark.usefixtures("no_code_runs")
def test_an_extension_in_the_config_goes_with_its_line_and_no_code_runs(root):
    config = (root / "nbgrader_config.py").read_text()
    configure(root, 'c.Readback.extensions = {"1": {"eve": "2 days"}}')
    assert api.grade(term(root), 1).totals["eve"] == routes.on_page(root, "eve") == 7
    (root / "nbgrader_config.py").write_text(config)
    assert in_export(root)["eve"] == api.grade(term(root), 1).totals["eve"] == 6.3
    assert routes.in_gradebook(root)["eve"] == routes.on_page(root, "eve") == 6.3


def test_a_withdrawn_override_uncovers_the_mark_in_todays_points(root):
    api.mark(term(root), [(answers(term(root))["ada"].seen, api.Mark(adjust=3))], "Kim")
    api.override(term(root), answers(term(root))["ada"].seen, 1, "Copied.")
    routes.set_points(root, "explain", 6)
    api.grade(term(root), 1, only=["ada"])
    assert scores(term(root)) == {"ada": 2}
    api.override(term(root), answers(term(root))["ada"].seen, None, "")
    assert scores(term(root)) == {"ada": 6} and routes.in_gradebook(root)["ada"] == 13


@pytest.mark.parametrize("route", ["desk", "comment alone", "formgrader"])
def test_a_comment_keeps_an_overrides_reason(root, route):
    course = term(root)
    api.override(course, answers(course)["ada"].seen, 2, "On appeal.")
    if route == "formgrader":
        routes.mark(root, "ada", 2, "Well argued.")
    else:
        given = api.Mark(adjust=2 if route == "desk" else None, comment="Well argued.")
        api.mark(course, [(answers(course)["ada"].seen, given)], "Kim")
    page = api.student_work(course, "ada", 1).feedback[ONE]
    assert "On appeal." in page and "Well argued." in page and routes.total_on(page) == 9


def test_a_chapter_that_left_source_still_counts_and_is_named(root, tmp_path):
    shutil.move(root / "source" / ONE, tmp_path)
    done = api.export(term(root))
    assert done.scores["ada"] == {ONE: 7} and done.points == {ONE: 12}
    for flags in (done.flags, api.report(term(root)).warnings):
        assert any(each.kind == "no-master" and ONE in each for each in flags)
    assert [(each.has_master, each.graded) for each in api.overview(term(root))] == [(False, 6)]


@pytest.mark.usefixtures("no_code_runs")
def test_a_student_whose_files_are_gone_has_one_answer(root):
    shutil.rmtree(root / "submitted" / "ada")
    summary, (facts,) = api.grade(term(root), 1), api.report(term(root)).chapters
    assert summary.missing == facts.missing == ["gus"]
    assert summary.totals["ada"] == in_export(root)["ada"] == in_report(root)["ada"] == 7
    assert [each.kind for each in summary.flags["ada"]] == ["files-gone"]
    assert "work-gone" in [each.kind for each in api.export(term(root)).flags]


def test_a_mark_whose_files_are_gone_is_never_sent_out_of_other_points(root):
    shutil.rmtree(root / "submitted" / "ada")
    routes.set_points(root, "memory", 10)
    assert in_export(root)["ada"] is None
    assert api.grade(term(root), 1).totals["ada"] == in_export(root)["ada"] == 14


@needs_exchange
def test_a_mark_stands_if_its_files_are_only_in_the_exchange(tmp_path):
    root = new_course(tmp_path / "course")
    api.release(term(root), 1)
    Inbox(term(root)).take("ada", ONE, work(), Room(), None)
    (total,) = api.grade(term(root), 1).totals.values()
    shutil.rmtree(root / "submitted" / "ada")
    assert in_export(root)["ada"] == total
    routes.add_hidden_test(root)
    assert in_export(root)["ada"] is None


def test_a_student_removed_through_nbgrader_comes_back_with_nothing(root):
    course = term(root)
    tick(course, "ada", 1)
    for student in ("ada", "gus"):
        api.excuse(course, student, 1, "Ill")
        api.extend(course, student, "*", "2 days")
        with open_gradebook(root) as gradebook:
            gradebook.remove_student(student)
            gradebook.add_student(student)
        work = api.student_work(course, student, 1)
        assert (work.excuse, work.extensions, work.person.section) == (None, {}, "")
    assert api.grade(course, 1).totals["ada"] == 7 and not scores(course)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Why AI? {}", "AI [{}]", "100%25 #{} {{x}}"])
def test_any_folder_name_works(tmp_path, name):
    roots = [new_course(tmp_path / name.format(year)) for year in (2026, 2027)]
    for root, student in zip(roots, ("ada", "bo"), strict=True):
        (root / "gradebook.db").unlink()
        api.release(term(root), 1)
        hand_in(root, student, "It is sent again.")
        api.grade(term(root), 1)
        api.return_feedback(term(root), 1)
        assert in_export(root) == in_nbgraders_export(root) == {student: 7}
    assert sorted(tmp_path.iterdir()) == roots


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="gives up root's rights as Linux allows")
def test_a_read_only_course_can_be_exported_and_reported(root, tmp_path):
    (root / ".readback.lock").unlink()
    for path in [root, *root.rglob("*")]:
        path.chmod(0o555 if path.is_dir() else 0o444)
    plain = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*plain, sys.executable, "-m", "readback"]
    run([*command, "export", "--to", tmp_path / "g.csv"], root)
    run([*command, "report", "--to", tmp_path / "r.html"], root)
    assert (
        "ada,Ada,Made-up,,7" in (tmp_path / "g.csv").read_text() and (tmp_path / "r.html").exists()
    )
    assert "Permission denied" in run([*command, "grade", 1], root, ok=False).stderr


def test_reading_writes_nothing(root):
    routes.mark(root, "ada", 2)
    hand_in(root, "gus", "New.")
    before, course = files_in(root), term(root)
    api.overview(course), api.report(course), api.export(course), desk.pile(course)
    assert api.student_work(course, "ada", 1).status.total == 9 and files_in(root) == before


@pytest.mark.parametrize("form", ["canvas", "moodle"])
def test_no_mark_is_sent_while_an_answer_waits_for_a_marker(root, form):
    tick(term(root), "ada", 1)
    assert lms_files(root, form) == {("ada", ONE): "8", ("flo", ONE): "7"}
    assert api.export(term(root), form=form).scores["bo"] == {ONE: None}


def test_refused_work_has_no_mark_until_a_person_gives_one(root):
    configure(root, "c.Readback.submission_mb = 1")
    (root / "submitted" / "flo" / ONE / "data.bin").write_bytes(bytes(2**20))
    summary = api.grade(course := term(root), 1, only=["flo"])
    assert summary.waiting == {"flo"} and "refused" in [f.kind for f in summary.flags["flo"]]
    assert (
        not lms_files(root) and in_export(root)["flo"] is in_nbgraders_export(root)["flo"] is None
    )
    assert answers(course)["flo"].refusal
    api.mark(course, [(answers(course)["flo"].seen, api.Mark(adjust=0))], "Kim")
    assert lms_files(root) == {("flo", ONE): "0"}


@pytest.mark.slow
@pytest.mark.parametrize(("form", "excused"), [("canvas", {("cy", TWO): "EX"}), ("moodle", {})])
def test_no_file_for_an_lms_has_a_blank(root, form, excused):
    shutil.copytree(notebooks.ROOT / "source" / TWO, root / "source" / TWO)
    for student in ("ada", "gus"):
        submit(root, student, notebooks.handout(TWO), TWO)
    api.grade(term(root), TWO)
    api.excuse(term(root), "cy", TWO, "Ill")
    tick(term(root), "ada", 1)
    due = {("ada", ONE): "8", ("flo", ONE): "7", ("ada", TWO): "0", ("gus", TWO): "0", **excused}
    assert lms_files(root, form) == due
    said = "\n".join(messages.exported(api.export(term(root), to=root / "lms.csv", form=form)))
    assert f"lms-more-{ONE}.csv has students" in said
    api.drop(term(root), "flo")
    lms_files(root, form)
    assert not (root / f"lms-more-{ONE}.csv").exists()


def test_weights_hold_when_marks_are_scaled(root):
    api.weigh(term(root), 1, 3)
    done = api.export(term(root), out_of=100)
    assert (done.points, done.scores["flo"]) == ({ONE: 300}, {ONE: 175})
    api.weigh(term(root), 1, 0)
    assert api.export(term(root), out_of=100).scores["flo"] == {ONE: 0}
    assert not lms_files(root, out_of=100)


@pytest.mark.slow
def test_last_weeks_download_does_not_replace_this_weeks(course, tmp_path):
    def download(name, **cells):
        work = json.dumps(notebooks.handout(**cells)).encode()
        (tmp_path / name).write_bytes(zipped({f"Ada A_7_assignsubmission_file_/{ONE}.ipynb": work}))
        return tmp_path / name

    old, new = download("old.zip"), download("new.zip", chat=notebooks.solution())
    for each, total, flags in (
        (old, 0, []),
        (new, 7, []),
        (old, 7, ["older-download"]),
        (new, 7, []),
    ):
        summary = api.grade(term(course), 1, download=each)
        assert summary.totals == {"ada-a": total}
        assert [flag.kind for flag in summary.flags.get("ada-a", [])] == flags


@needs_exchange
@pytest.mark.slow
def test_a_graded_notebook_that_a_killed_run_left_is_taken_in_with_no_code_run(root, monkeypatch):
    hand_in(root, "gus", "New.")
    with monkeypatch.context() as patch:
        patch.setattr("readback.gradebook.chapters.save", lambda *_: sys.exit())
        patch.setattr("readback.term.grade.catch_up", lambda c, name, *_: api.statuses(c, name))
        with pytest.raises(SystemExit):
            api.grade(term(root), 1)
    assert in_export(root)["gus"] is None
    monkeypatch.setattr(Grader, "grade", lambda *_: pytest.fail("It was run again."))
    assert api.grade(term(root), 1).totals["gus"] == 7 and "7 of 12" in feedback(root, "gus")


def test_the_desk_has_its_own_words_for_every_remedy(course):
    assert DESK.keys() == COMMAND.keys() >= {*REMEDIES.values()}
    assert not [words for words in DESK.values() if "--" in words or "`readback" in words]
    with pytest.raises(api.Problem) as refused:
        api.release(term(course), 1, "--from soon")
    problem = refused.value.message
    assert problem.remedy.kind == "deadline" and "--due" in problem
    assert "--due" not in (at_desk := worded(problem, DESK)) and "'--from soon'" in at_desk
