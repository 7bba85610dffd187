"""What a push sends, what it holds back, and that it repeats nothing."""

import pytest

from readback import api, messages
from readback.canvas import messages as canvas_messages
from readback.files import zipped
from tests.canvas.classroom import ADA, BO, CY, DI, EVE, FILE, TWO_DAYS_LATE, notebook, set_score
from tests.canvas.server import error
from tests.support.courses import submit


def held(push):
    return {student: why.kind for student, why in push.held.items() if student != "di"}


def said(push):
    return "\n".join(canvas_messages.would_push(push))


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("upload_status", [303, 201])
def test_scaled_totals_and_feedback_go_once(graded, canvas, school, upload_status):
    canvas.upload_status, canvas.throttle_every = upload_status, 3
    before = files(graded.root)
    shown = api.canvas_preview(graded, 1)
    assert files(graded.root) == before and not {"update", "ticket"} & canvas.served.keys()
    assert "  ada: no mark -> 14, with feedback" in said(shown)
    assert "scaled from 12 points to Canvas's 24" in said(shown) and "at once" in said(shown)
    assert (shown.held["di"].kind, shown.missing) == ("canvas-unmarked", ["eve"])

    api.canvas_push(graded, 1, key=shown.key)
    assert [school.score(user) for user in (ADA, BO, CY, DI, EVE)] == [14, 0, 11.2, None, None]
    assert "7 of 12 points" in school.feedback(ADA)[0]
    assert "late penalty of 1.4" in school.feedback(CY)[0]
    again = api.canvas_push(graded, 1)
    assert (again.changes, again.unchanged) == ({}, ["ada", "bo", "cy"])
    assert canvas.served["update"] == canvas.served["upload"] == 3


def test_a_new_mark_here_replaces_our_own_and_brings_new_feedback(graded, school):
    api.canvas_push(graded, 1)
    set_score(graded, "ada", 1)
    set_score(graded, "di", 2)
    assert [*api.canvas_push(graded, 1).changes] == ["ada", "di"]
    assert (school.score(ADA), school.score(DI), len(school.feedback(ADA))) == (16, 18, 2)
    assert api.overview(graded, 1)[0].returned
    school.submissions[ADA].comments.clear()  # A comment that a teacher deleted stays deleted.
    assert not api.canvas_preview(graded, 1).changes


def test_canvas_itself_shows_what_was_sent_if_the_gradebook_is_restored(graded):
    backup = graded.database_file.read_bytes()
    api.canvas_push(graded, 1)
    graded.database_file.write_bytes(backup)
    api.restore_back_up(graded.root, graded.database_file)
    assert not api.canvas_preview(graded, 1).changes


@pytest.mark.parametrize(
    "change", [{"score": 20}, {"score": None}, {"score": None, "excuse": True}]
)
@pytest.mark.slow
def test_a_mark_changed_in_canvas_stays_until_it_is_named(graded, school, change):
    api.canvas_push(graded, 1)
    school.grade(ADA, **change)
    school.grade(BO, 3)
    assert held(api.canvas_push(graded, 1)) == dict.fromkeys(["ada", "bo"], "canvas-changed")
    assert school.score(ADA) == change["score"]
    assert "14. This overwrites" in said(api.canvas_preview(graded, 1, overwrite=["ada"]))
    api.canvas_push(graded, 1, overwrite=["ada"])
    assert (school.score(ADA), school.score(BO), len(school.feedback(ADA))) == (14, 3, 1)


def test_a_teachers_earlier_mark_stays_but_canvass_own_zero_for_missing_work_goes(graded, school):
    school.grade(ADA, 20)
    school.grade(CY, 0, grader=None)
    assert held(api.canvas_push(graded, 1)) == {"ada": "canvas-changed"}
    assert (school.score(ADA), school.score(CY), school.feedback(ADA)) == (20, 11.2, [])


def test_a_change_after_the_preview_or_during_the_run_is_not_overwritten(graded, canvas, school):
    shown = api.canvas_preview(graded, 1)
    set_score(graded, "ada", 1)
    with pytest.raises(api.Problem, match="since the preview"):
        api.canvas_push(graded, 1, key=shown.key)
    assert not canvas.served["update"]
    canvas.after = lambda name: name == "update" and school.grade(CY, 23)
    assert held(api.canvas_push(graded, 1)) == {"cy": "canvas-meanwhile"}
    assert school.score(CY) == 23


def test_canvass_late_policy_replaces_ours(graded, school):
    school.late_percent = 5
    assert "no late penalty of ours" in said(api.canvas_push(graded, 1))
    assert (school.submissions[CY].entered, school.score(CY)) == (14, 11.6)
    assert "5.8 of 12 points" in school.feedback(CY)[0]
    assert not api.canvas_preview(graded, 1).changes
    school.late_percent = 0
    assert api.canvas_preview(graded, 1).changes["cy"].after == 11.2


@pytest.mark.parametrize(("floor", "step"), [(0, api.canvas_push), (50, api.canvas_pull)])
def test_canvas_and_every_export_have_one_total(graded, school, floor, step):
    school.late_percent, school.late_floor = 5, floor
    step(graded, 1)
    total = api.export(graded, out_of=24).scores["cy"]["01-no-memory"]
    sheet = api.export(graded, to=graded.root / "c.csv", form="canvas", out_of=24).path.read_text()
    api.canvas_push(graded, 1)
    assert round(total, 2) == school.score(CY) == (12 if floor else 11.6)
    assert ",cy,Tuesday,14\n" in sheet  # Canvas takes its penalty from an import too.


def test_late_work_that_canvas_had_excused_is_not_penalised_twice(graded, school):
    school.late_percent = 5
    school.grade(CY, None, excuse=True)
    api.canvas_push(graded, 1, overwrite=["cy"])
    assert (school.submissions[CY].entered, school.score(CY)) == (14, 11.6)


def test_an_extension_that_canvas_would_ignore_is_pointed_out(graded, school):
    school.late_percent = 5
    api.extend(graded, "cy", 1, "3 days")
    assert "deducts for lateness from cy" in said(api.canvas_preview(graded, 1))


def test_a_mark_for_missing_work_goes_with_its_reason_until_work_comes(graded, school):
    api.mark_missing(graded, "eve", 1, 6, "Oral <exam>.")
    api.canvas_push(graded, 1)
    assert school.score(EVE) == 12 and "Oral &lt;exam&gt;." in school.feedback(EVE)[0]
    assert not api.canvas_preview(graded, 1).changes
    api.mark_missing(graded, "eve", 1, None)
    assert held(api.canvas_preview(graded, 1)) == {"eve": "canvas-ungiven"}
    api.mark_missing(graded, "eve", 1, 6, "Oral.")
    school.hand_in(EVE, school.submissions[ADA].attempts[0][1])
    assert held(api.canvas_preview(graded, 1)) == {"eve": "canvas-newer"}
    api.canvas_pull(graded, 1)
    api.grade(graded, 1)
    api.canvas_push(graded, 1)
    assert school.score(EVE) == 14


def test_late_days_are_not_spent_where_canvas_takes_the_penalty(graded, school):
    api.set_late_policy(graded, late_days=2)
    api.canvas_push(graded, 1)
    assert school.score(CY) == 14
    school.late_percent = 5
    api.canvas_push(graded, 1)
    assert (school.score(CY), api.term_status(graded)["cy"].late_days_left) == (11.6, 2)


def test_nothing_is_sent_for_work_that_waits(graded, canvas, school):
    school.hand_in(BO, {FILE: notebook()}, "2027-01-11T10:00:00Z")
    api.canvas_pull(graded, 1)
    school.hand_in(ADA, school.submissions[ADA].attempts[0][1], TWO_DAYS_LATE)  # The same upload.
    school.hand_in(EVE, {FILE: notebook()})
    school.submissions[CY].due = "2027-02-01T10:00:00Z"
    assert held(api.canvas_push(graded, 1)) == {
        "ada": "canvas-newer",
        "bo": "new-work",
        "cy": "canvas-due",
        "eve": "canvas-newer",
    }
    assert not canvas.served["update"]


@pytest.mark.slow
def test_work_that_came_another_way_is_pushed_and_a_resubmission_counts_as_graded(
    graded, school, tmp_path
):
    api.canvas_push(graded, 1)
    school.hand_in(ADA, {FILE: notebook()}, "2027-01-11T10:00:00Z")
    api.canvas_pull(graded, 1)
    (file,) = school.hand_in(BO, {FILE: notebook()}, "2027-01-11T10:00:00Z")
    (tmp_path / "all.zip").write_bytes(zipped({f"madeupbo_{BO}_{file}_{FILE}": notebook()}))
    for student in ("eve", "stranger"):
        submit(graded.root, student, notebook())
    api.grade(graded, 1, download=tmp_path / "all.zip")
    assert held(api.canvas_push(graded, 1)) == {"stranger": "canvas-unknown"}
    assert [school.score(user) for user in (ADA, BO, EVE)] == [14] * 3
    assert school.submissions[ADA].matches and len(school.feedback(ADA)) == 1


def test_a_zip_of_what_was_pulled_keeps_its_time_and_push_is_the_next_step(
    graded, school, tmp_path
):
    (file,) = school.submissions[CY].attempts[0][1]
    (tmp_path / "all.zip").write_bytes(zipped({f"madeupcy_LATE_{CY}_{file}_{FILE}": notebook()}))
    done = api.grade(graded, 1, download=tmp_path / "all.zip")
    assert not done.graded and api.canvas_preview(graded, 1).changes["cy"].after == 11.2
    assert "Then run `readback canvas push 01-no-memory`" in "".join(messages.graded(done))


def test_a_web_address_replaces_no_notebook_and_feedback_goes_to_the_latest_attempt(graded, school):
    for user in (ADA, EVE):
        school.hand_in_address(user, TWO_DAYS_LATE)
    assert not api.canvas_pull(graded, 1).new
    assert "not what was graded, for: ada, eve." in said(api.canvas_push(graded, 1))
    assert (school.score(ADA), school.submissions[ADA].comments[0]["attempt"]) == (14, 2)


def test_an_excuse_is_sent_and_a_dropped_student_is_not(graded, school):
    api.excuse(graded, "eve", 1, "Ill")
    api.drop(graded, "bo")
    assert [*api.canvas_push(graded, 1).changes] == ["ada", "cy", "eve"]
    assert school.submissions[EVE].excused and not school.feedback(EVE)
    assert not api.canvas_preview(graded, 1).changes
    api.excuse(graded, "eve", 1, "")
    assert held(api.canvas_preview(graded, 1)) == {"eve": "canvas-unexcused"}


def test_a_group_gets_a_mark_only_if_it_is_right_for_every_member(graded, school):
    school.assignment["group_category_id"], school.groups = 3, {1: [ADA, CY], 2: [BO, EVE]}
    assert held(api.canvas_push(graded, 1)) == dict.fromkeys(["ada", "bo", "cy"], "canvas-group")
    api.extend(graded, "cy", 1, "3 days")
    api.excuse(graded, "eve", 1, "Ill")
    assert held(api.canvas_push(graded, 1)) == {}
    assert [school.score(user) for user in (ADA, CY, BO, EVE)] == [14, 14, 0, None]
    assert [len(school.feedback(user)) for user in (ADA, CY, BO, EVE)] == [1, 1, 1, 0]
    set_score(graded, "ada", 1)
    assert held(api.canvas_push(graded, 1)) == {"ada": "canvas-group"}
    school.assignment["grade_group_students_individually"] = True
    api.canvas_push(graded, 1)
    assert (school.score(ADA), school.score(CY)) == (16, 14)


@pytest.mark.parametrize("interrupted", [False, True])
def test_each_member_of_a_group_gets_their_own_feedback(graded, canvas, school, interrupted):
    def lose(name):
        if name == "update":
            raise error(504, "Gateway Timeout")

    abe = 99  # He is first in our order, and last in Canvas's.
    school.enrol(abe, "abe", "Made-up, Abe")
    school.hand_in(abe, {FILE: notebook()})
    school.assignment["group_category_id"], school.groups = 3, {1: [ADA, abe]}
    api.canvas_pull(graded, 1)
    api.grade(graded, 1)
    if interrupted:
        canvas.after = lose
        with pytest.raises(api.Problem, match="504"):
            api.canvas_push(graded, 1)
        canvas.after = lambda name: None
    assert held(api.canvas_push(graded, 1)) == {}
    for user, name in {ADA: "ada", abe: "abe"}.items():
        (page,) = school.feedback(user)
        assert f"Feedback for {name}" in page and school.score(user) == 14
    assert not api.canvas_preview(graded, 1).changes


def test_anonymous_marks_are_shown_and_sent_without_names_and_stay_hidden(graded, school):
    school.assignment |= dict.fromkeys(
        ["anonymous_grading", "anonymize_students", "post_manually"], True
    )
    school.assignment["grading_type"] = "gpa_scale"
    shown = said(api.canvas_push(graded, 1))
    assert "ada" not in shown and "Somebody: no mark -> 14" in shown
    assert shown.endswith("Students see nothing until you post this assignment's grades in Canvas.")
    assert school.score(ADA) == 14 and "Feedback for you" in school.feedback(ADA)[0]
    school.submissions[ADA].posted, school.assignment["anonymize_students"] = True, False
    assert not api.canvas_preview(graded, 1).changes
    set_score(graded, "ada", 1)
    assert "at once" in said(api.canvas_preview(graded, 1))


@pytest.mark.parametrize(
    ("change", "remedy"),
    [
        ({"published": False}, "Publish it"),
        ({"moderated_grading": True}, "moderated"),
        ({"grading_type": "pass_fail"}, "not graded in points"),
        ({"points_possible": None}, "worth no points"),
    ],
)
def test_an_assignment_that_cannot_take_points_is_refused(graded, school, change, remedy):
    school.assignment |= change
    with pytest.raises(api.Problem, match=remedy):
        api.canvas_push(graded, 1)


def test_a_refused_or_altered_mark_is_named_and_does_not_stop_the_rest(graded, school):
    school.submissions[ADA].closed, grade = True, school.grade
    school.grade = lambda user, score, **more: grade(user, round(score), **more)
    done = api.canvas_push(graded, 1)
    assert "grading period" in done.held["ada"] and [*done.changes] == ["bo"]
    assert "sent 11.2, and recorded 11." in done.held["cy"]


def test_a_write_whose_reply_was_lost_is_not_repeated_and_is_still_ours(graded, canvas, school):
    def lose(name):
        if name == "update":
            raise error(504, "Gateway Timeout")

    canvas.after = lose
    with pytest.raises(api.Problem, match="504"):
        api.canvas_push(graded, 1)
    canvas.after = lambda name: None
    assert len(school.feedback(ADA)) == 1 and "ada" in api.canvas_preview(graded, 1).unchanged
    set_score(graded, "ada", 1)
    assert held(api.canvas_push(graded, 1)) == {} and school.score(ADA) == 16
