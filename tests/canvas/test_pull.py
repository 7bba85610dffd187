"""The roster, and each student's attempts and due date."""

from datetime import datetime

import pytest

from readback import api
from readback.canvas import messages as canvas_messages
from readback.submissions.submission import time_handed_in
from tests.canvas.classroom import ADA, BO, CY, DI, EVE, FILE, TWO_DAYS_LATE, link, notebook
from tests.canvas.school import TEST_STUDENT
from tests.canvas.server import error
from tests.support.courses import submit
from tests.support.notebooks import ONE


def folder(course, student):
    return course.path("submitted", ONE, student)


def kinds(pulled):
    return {student: [each.kind for each in flags] for student, flags in pulled.flags.items()}


def total(course, student):
    return api.export(course).scores[student][ONE]


def test_the_roster_has_students_staff_and_sections_and_nobody_else(linked, school):
    school.enrol(50, "zoë", "Åberg, Zoë", sections=(71, 72))
    school.enrol(51, "a/b", "สุขใจ, น้ำ")
    school.enrol(52, None, "Mononym")
    school.users[52]["email"] = None
    school.enrol(53, "helper", "Assistant, Made-up", "TaEnrollment")
    school.enrol(54, "parent", "Parent, Made-up", "ObserverEnrollment")
    school.enrol(55, "later", "Invited, Made-up", state="invited")
    done = api.canvas_roster(linked)
    people = {each.lms_user_id: each for each in api.students(linked)}
    assert sorted(people) == ["41", "42", "43", "44", "45", "50", "51", "52"]
    assert (people["50"].id, people["50"].name) == ("zoë", "Zoë Åberg")
    assert (people["50"].section, people["41"].section) == ("Thursday, Tuesday", "Tuesday")
    assert (people["51"].name, people["52"].name) == ("น้ำ สุขใจ", "Mononym")
    assert (people["51"].id, people["52"].id) == ("a-b", "canvas-52")
    assert done.staff == ["kim", "helper"]
    assert done.flags[-1].facts == {"people": "Made-up Invited"}

    school.users[ADA]["login_id"] = "ada.new"
    del school.users[BO]
    again = api.canvas_roster(linked)
    assert (again.new, again.matched["ada.new"], again.unlisted) == ([], "ada", ["bo"])


def test_each_attempt_comes_once_with_its_own_time(linked, canvas, school):
    school.hand_in(BO, {"01-no-memory-1.ipynb": notebook()}, "2027-01-11T08:30:05Z")
    school.hand_in(TEST_STUDENT, {FILE: notebook()})
    done = api.canvas_pull(linked, 1)
    assert done.new == {"ada": 1, "bo": 2, "cy": 1, "di": 1}
    assert (done.missing, done.flags, len(done.enrolled)) == (["eve"], {}, 5)
    assert time_handed_in(folder(linked, "bo")) == datetime(2027, 1, 11, 8, 30, 5)
    assert (folder(linked, "bo") / FILE).read_bytes() == notebook()
    earlier = folder(linked, "bo").parent / ".earlier" / ONE / "1"
    assert time_handed_in(earlier) == datetime(2027, 1, 10, 10)

    assert api.canvas_pull(linked, 1).unchanged == ["ada", "bo", "cy", "di"]
    assert [*canvas.downloads.values()] == [1] * 5
    school.hand_in(ADA, school.submissions[ADA].attempts[0][1], TWO_DAYS_LATE)  # The same file.
    assert api.canvas_pull(linked, 1).new == {"ada": 1}
    assert time_handed_in(folder(linked, "ada")) == datetime(2027, 1, 14, 9)


@pytest.mark.parametrize(
    ("change", "points"),
    [
        ({}, 5.6),
        ({"due": "2027-01-13T22:59:59Z"}, 6.3),
        ({"due": "2027-01-11T22:59:59Z"}, 4.9),
        ({"due": None}, 7),
        ({"status": "none"}, 7),
    ],
)
@pytest.mark.slow
def test_lateness_goes_by_the_students_own_due_date(graded, school, change, points):
    vars(school.submissions[CY]).update(change)
    done = api.canvas_pull(graded, 1)
    assert done.deadline == datetime(2027, 1, 12, 22, 59, 59)
    assert [*done.own_deadlines] == ["cy"] * bool(change)
    assert total(graded, "cy") == pytest.approx(points)


def test_an_extension_here_adds_to_their_own_date_and_a_withdrawn_date_is_forgotten(graded, school):
    usual, school.submissions[CY].due = school.submissions[CY].due, "2027-01-11T22:59:59Z"
    api.canvas_pull(graded, 1)
    api.extend(graded, "cy", 1, "1 day")
    assert total(graded, "cy") == pytest.approx(5.6)
    school.submissions[CY].due = usual
    api.canvas_pull(graded, 1)
    assert total(graded, "cy") == pytest.approx(6.3)


def test_a_pull_says_what_it_does_to_the_deadline(graded, school):
    def said(due):
        for submission in school.submissions.values():
            submission.due = due
        return canvas_messages.pulled(api.canvas_pull(graded, 1), "UTC")[1]

    moved = said("2027-02-01T10:00:00Z")
    assert "changed to Canvas's: Monday 1 February" in moved and "was Tuesday 12 January" in moved
    assert "changed" not in said("2027-02-01T10:00:00Z")
    assert "yours stays: Monday 1 February" in said(None)


def test_an_emailed_file_is_not_replaced_by_the_attempt_that_it_mends(graded, school, tmp_path):
    school.submissions[BO].attempts = []
    school.hand_in(BO, {FILE: b"damaged"}, "2020-01-10T10:00:00Z")
    (emailed := tmp_path / "emailed").mkdir()
    (emailed / "bo.ipynb").write_bytes(notebook())
    api.grade(graded, 1, download=emailed)
    assert kinds(api.canvas_pull(graded, 1)) == {"bo": ["canvas-older"]}
    assert api.canvas_preview(graded, 1).changes["bo"].after == 14
    school.hand_in(BO, {FILE: notebook()}, "2099-01-10T10:00:00Z")
    assert api.canvas_pull(graded, 1).new == {"bo": 1}


def test_pulling_one_section_moves_no_other_sections_date(graded, school):
    school.submissions = {ADA: school.submissions[ADA]}
    school.submissions[ADA].due = "2027-02-01T22:59:59Z"
    api.canvas_pull(graded, 1)
    assert total(graded, "cy") == pytest.approx(5.6)


def test_a_groups_files_are_downloaded_once_and_count_for_every_member(linked, canvas, school):
    school.assignment["group_category_id"], school.groups[1] = 3, [DI, EVE]
    (file,) = school.hand_in(EVE, {FILE: notebook()}, "2027-01-11T10:00:00Z")
    api.canvas_pull(linked, 1)
    assert {(folder(linked, each) / FILE).read_bytes() for each in ("di", "eve")} == {notebook()}
    assert canvas.downloads[file] == 1


def test_odd_attempts_are_flagged_and_stay_in_their_folder(course, canvas, school):
    linked = link(course, canvas, "c.Readback.submission_mb = 1")
    school.hand_in(ADA, {}, TWO_DAYS_LATE)
    names = {"../../out.ipynb": notebook(), "timestamp.txt": b"2020-01-01", "..": b"dots"}
    school.hand_in(BO, names, TWO_DAYS_LATE)
    (large,) = school.hand_in(EVE, {FILE: b"x" * 1_100_000})
    (submit(course, "di", notebook(solved=False)) / "timestamp.txt").write_text(
        "2027-02-01 10:00 UTC"
    )
    assert kinds(api.canvas_pull(linked, 1)) == {"ada": ["canvas-no-files"], "di": ["canvas-older"]}
    assert time_handed_in(folder(linked, "ada")) == datetime(2027, 1, 10, 10)
    assert time_handed_in(folder(linked, "bo")) == datetime(2027, 1, 14, 9)
    assert [path.parent for path in course.rglob("*out.ipynb")] == [folder(linked, "bo")]
    assert (folder(linked, "di") / FILE).read_bytes() == notebook(solved=False)
    assert "over the limit of 1 MB" in (folder(linked, "eve") / ".collected.json").read_text()
    assert large not in canvas.downloads


@pytest.mark.parametrize("fault", ["refused", "a login page"])
def test_a_file_that_does_not_come_is_no_mark_and_is_tried_again(graded, canvas, school, fault):
    (file,) = school.hand_in(ADA, {FILE: notebook()}, "2027-01-11T10:00:00Z")
    whole = school.files[file]
    if fault == "refused":
        school.files[file] = whole | {"url": f"{canvas.site}/files/gone"}
    else:
        school.files[file] = whole | {"content": b"<html>Log in</html>", "size": len(notebook())}
    done = api.canvas_pull(graded, 1)
    assert (done.failed, kinds(done)) == (["ada"], {"ada": ["canvas-download"]})
    assert total(graded, "ada") is None and "ada" in api.canvas_preview(graded, 1).held
    school.files[file] = whole
    assert api.canvas_pull(graded, 1).new == {"ada": 1}
    assert (folder(graded, "ada") / FILE).read_bytes() == notebook()


def test_a_run_that_stops_between_two_files_downloads_neither_twice(linked, canvas, school):
    school.hand_in(ADA, {FILE: notebook(), "notes.txt": b"more"}, "2027-01-11T10:00:00Z")

    def fail(name):
        if name == "blob" and canvas.served["blob"] == 2:
            raise error(503, "down")

    canvas.before = fail
    with pytest.raises(api.Problem, match="503"):
        api.canvas_pull(linked, 1)
    canvas.before = lambda name: None
    api.canvas_pull(linked, 1)
    assert [*canvas.downloads.values()] == [1] * 6
    assert not folder(linked, ".canvas").exists()


def test_the_assignment_is_found_by_name_or_number_and_never_guessed(course, canvas, school):
    school.others[0]["name"] = "01 No memory, resit"
    with pytest.raises(api.Problem, match=r"several.*20 \(01 No memory, resit\), 31 \(Week 1"):
        api.canvas_pull(link(course, canvas), 1)
    school.assignment["name"] = school.others[0]["name"] = "Homework"
    with pytest.raises(api.Problem, match=r"no assignment named.*canvas_assignments"):
        api.canvas_pull(link(course, canvas), 1)
    chosen = link(course, canvas, "c.Readback.canvas_assignments = {1: 31}")
    assert api.canvas_pull(chosen, 1).name == "Homework"
