"""Dropping the lowest marks, late days, a chapter's own late policy, and marks for missing work."""

import csv
import shutil
import zipfile
from datetime import datetime, timedelta
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readback import api
from readback.gradebook.drop_rules import parse_drop_rules
from readback.gradebook.late_days import LateCost, late_cost, late_days_left
from readback.gradebook.totals import DropRule, Score, Total, add_up
from readback.handins.policy import HandInPolicy
from tests.support import routes
from tests.support.courses import configure, feedback, new_course, open_gradebook, submit
from tests.support.notebooks import ONE
from tests.term.test_api import kinds
from tests.term.test_rosters import saved
from tests.term.test_totals import answered

DUE = datetime(2020, 3, 1, 12)
TWO, THREE = "again", "once-more"


def copy_chapter(course, name):
    (course / "source" / name).mkdir()
    shutil.copy(
        course / "source" / ONE / f"{ONE}.ipynb", course / "source" / name / f"{name}.ipynb"
    )


def hand_in(course, student, chapter, when, *, right=True):
    """With no written answer, it has 7 of 12 points or none, and nothing waits for a marker."""
    folder = submit(course, student, answered("", chat=right), chapter)
    (folder / "timestamp.txt").write_text(f"{when}.000000 UTC")
    return api.grade(api.Course(course), chapter)


@pytest.fixture(scope="module")
def _term(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("policies") / "course")
    configure(course, "c.Readback.late_percent_per_day = 10", "c.Readback.late_days = 3")
    api.roster(api.Course(course), saved(course, "id\nada\nbo\n"))
    for name in (TWO, THREE):
        copy_chapter(course, name)
    for name in (ONE, TWO, THREE):
        api.release(api.Course(course), name, f"{DUE} UTC")
    hand_in(course, "ada", ONE, DUE + timedelta(hours=30))
    hand_in(course, "ada", TWO, DUE + timedelta(hours=40))
    hand_in(course, "bo", TWO, DUE)
    return course


@pytest.fixture
def term(_term, tmp_path):
    """Ada is two days late with two chapters, and has three late days. Bo lacks the first."""
    return api.Course(shutil.copytree(_term, tmp_path / "course"))


def adas(term):
    """Each chapter's total and late days, once the formgrader is seen to have the same."""
    chapters = api.term_status(term)["ada"].chapters
    with open_gradebook(term) as gradebook:
        for name, status in chapters.items():
            shown = gradebook.find_submission(name, "ada")
            assert shown.late_submission_penalty == status.penalty
    return [(each.total, each.late_days) for each in chapters.values()]


def exported(term, *chapters):
    path = api.export(term, chapters, to=term.root / "grades.csv").path
    with path.open(encoding="utf-8-sig") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


scores = st.builds(
    lambda share, out_of, weight: Score(share * out_of / 4, out_of, weight),
    st.integers(0, 5),
    st.sampled_from([0, 5, 10, 100]),
    st.sampled_from([0, 0.5, 1, 3]),
)


@settings(max_examples=150, derandomize=True)
@given(st.dictionaries(st.sampled_from("abcdef"), scores), st.integers(1, 3), st.integers(0, 2))
def test_no_other_choice_of_dropped_chapters_leaves_a_higher_share(marks, first, second):
    rules = [DropRule(first, frozenset("abc")), DropRule(second, frozenset("de"))]

    def choices(rule):
        real = [n for n, each in marks.items() if n in rule.among and each.weight * each.out_of]
        most = max(min(rule.count, len(real) - 1), 0)
        return [{*some} for count in range(most + 1) for some in combinations(real, count)]

    allowed = [one | other for one in choices(rules[0]) for other in choices(rules[1])]
    rests = [add_up({n: marks[n] for n in marks.keys() - dropped}) for dropped in allowed]
    total = add_up(marks, rules)
    rest = rests[allowed.index({*total.dropped})]
    assert (total.points, total.out_of) == (rest.points, rest.out_of)
    assert (total.share or 0) == pytest.approx(max(each.share or 0 for each in rests))


def test_a_chapter_is_dropped_even_from_full_marks_so_that_totals_compare():
    marks = dict.fromkeys("ab", Score(10, 10)) | {"practice": Score(0, 10, 0)}
    assert add_up(marks, parse_drop_rules("1", [*marks])) == Total(10, 10, ("a",))


def test_a_chapter_is_under_the_first_rule_that_names_it():
    known = ["01-a", "02-b", "quiz-1", "quiz-2"]
    assert parse_drop_rules("0 of 2; 2 OF quiz-*, exam-*; 1", known) == [
        DropRule(2, frozenset(["quiz-1", "quiz-2"])),
        DropRule(1, frozenset(["01-a"])),
    ]
    for typed, why in {"one": "how many", "-1": "how many", "1 of qiuz": "no chapter"}.items():
        with pytest.raises(api.Problem, match=why):
            parse_drop_rules(typed, known)


def test_late_days_go_to_the_work_that_came_first_and_move_with_a_change_to_it(term):
    assert adas(term) == [(7, 2), (6.3, 1)]
    assert "used 1 of your late days" in feedback(term.root, "ada", TWO)
    assert exported(term)["ada"]["late_days"] == "3"
    api.return_feedback(term, TWO)

    api.extend(term, "ada", 1, " 1 Day ")
    assert adas(term) == [(7, 1), (7, 2)]
    assert api.statuses(term, TWO)["ada"].to_return
    api.extend(term, "ada", 1, "")
    assert api.statuses(term, TWO)["ada"].returned
    api.excuse(term, "ada", 1, "Ill.")
    assert adas(term) == [(None, 0), (7, 2)]
    api.excuse(term, "ada", 1, "")
    hand_in(term.root, "ada", ONE, DUE + timedelta(hours=50))
    assert adas(term) == [(5.6, 1), (7, 2)]
    api.set_late_days(term, "ada", 5)
    assert adas(term) == [(7, 3), (7, 2)]


def test_a_chapters_policy_comes_from_the_desk_or_else_the_config(term):
    own = '{1: {"late_days": 0, "late_percent_per_day": 30, "late_percent_most": 50}}'
    configure(term.root, f"c.Readback.late_policies = {own}")
    term = api.Course(term.root)
    api.set_late_policy(term, late_percent_per_day=20)
    assert adas(term) == [(3.5, 0), (7, 2)]
    api.set_late_policy(term, 1, late_percent_per_day=50, late_days=1)  # A day would save nothing.
    assert adas(term) == [(3.5, 0), (7, 2)]
    api.set_late_policy(term, 1, late_grace_minutes=31 * 60)
    assert adas(term) == [(7, 0), (7, 2)]
    with pytest.raises(api.Problem, match="whole number"):
        api.set_late_policy(term, 1, late_percent_most=10, late_days=0.5)
    assert adas(term) == [(7, 0), (7, 2)]


@pytest.mark.parametrize(
    "own", ["{9: {}}", "{1: 5}", '{1: {"days": 1}}', '{1: {"late_days": "1"}}']
)
def test_a_slip_in_a_chapters_policy_is_named(course, own):
    configure(course, f"c.Readback.late_policies = {own}")
    with pytest.raises(api.Problem, match=r"c\.Readback\.late_policies, for"):
        api.overview(api.Course(course))


def test_the_cost_of_a_hand_in_is_known_beforehand_without_the_gradebook(term):
    api.set_late_days(term, "ada", 5)
    arranged, when = HandInPolicy(term).arranged, DUE + timedelta(hours=60)
    aside = term.database_file.rename(term.root / "aside")
    assert late_days_left(arranged, "ada") == 1
    assert late_cost(arranged, THREE, "ada", DUE) == LateCost()
    assert late_cost(arranged, THREE, "ada", when) == LateCost(1, 20, 36 * 3600)
    aside.rename(term.database_file)
    assert hand_in(term.root, "ada", THREE, when).totals == {"ada": 5.6}


def test_a_courses_own_plugin_is_told_of_the_lateness_that_no_late_day_covers(term):
    (term.root / "by_the_hour.py").write_text(
        "from nbgrader.plugins import LateSubmissionPlugin\n"
        "class Hourly(LateSubmissionPlugin):\n"
        "    def late_submission_penalty(self, student, score, seconds):\n"
        "        return seconds / 3600 / 16\n"
    )
    configure(term.root, 'c.AssignLatePenalties.plugin_class = "by_the_hour.Hourly"')
    term = api.Course(term.root)
    assert [each.total for each in api.term_status(term)["ada"].chapters.values()] == [7, 6]
    cost = late_cost(HandInPolicy(term).arranged, THREE, "bo", DUE + timedelta(days=4))
    assert (cost.late_days, cost.percent) == (3, None)


def test_the_total_drops_missing_work_and_leaves_out_what_is_not_due(term):
    assert api.term_status(term)["bo"].total == Total(7, 24)
    configure(term.root, "c.Readback.drop_lowest = 1")
    term = api.Course(term.root)
    assert api.term_status(term, ["bo"])["bo"].total == Total(7, 12, (ONE,))
    assert [exported(term)["ada"][n] for n in ("total", "out_of", "dropped")] == ["7", "12", TWO]
    assert exported(term, ONE, TWO)["ada"]["total"] == "13.3"
    assert "lms-drops" in kinds(api.export(term, to=term.root / "m.csv", form="moodle").flags)
    api.set_drop_lowest(term, 0)
    api.extend(term, "bo", 1, "2199-01-01")
    assert api.term_status(term)["bo"].total == api.export(term).totals["bo"] == Total(7, 12)


def test_a_mark_for_missing_work_counts_until_work_comes(term):
    for student, points, reason, why in (
        ("ada", 5, "Oral.", "has work"),
        ("bo", 13, "Oral.", "0 to 12"),
        ("bo", 5, " ", "reason"),
        ("cy", 5, "Oral.", "no student"),
    ):
        with pytest.raises(api.Problem, match=why):
            api.mark_missing(term, student, 1, points, reason)
    api.mark_missing(term, "bo", 1, 5, "Told <b>me</b>.", "Kim")
    assert api.statuses(term, 1)["bo"].missing_mark == api.MissingMark(5, "Told <b>me</b>.", "Kim")
    assert routes.in_export(term.root, form="moodle")["bo"] == 5
    assert routes.in_nbgraders_export(term.root)["bo"] == 5
    assert exported(term)["bo"]["missing_work"] == f"{ONE}: Told <b>me</b>."
    assert "given 5: Told &lt;b&gt;" in api.report(term, to=term.root / "r.html").path.read_text()
    routes.set_points(term.root, "explain", 15)
    assert api.term_status(term)["bo"].total == Total(17, 36)

    summary = hand_in(term.root, "bo", ONE, DUE, right=False)
    assert (summary.totals["bo"], kinds(summary.flags["bo"])) == (0, ["no-longer-missing"])
    assert "work-came" in kinds(api.export(term).flags)


def test_feedback_in_a_zip_says_what_is_dropped_and_no_mark_that_is_not_returned(term):
    def ending(student):
        (bundle,) = api.return_feedback(term, TWO).bundles
        page = zipfile.ZipFile(bundle.path).read(f"{student}/{TWO}-feedback.html").decode()
        return " ".join(page.partition("Your term so far")[2].split())

    api.set_drop_lowest(term, 1)
    api.mark_missing(term, "bo", ONE, 2, "Shown in <class>.")
    told = "2 of 12. Nothing was handed in. Shown in &lt;class&gt;. <strong>It is among your lowest"
    assert told in ending("bo") and ">7 of 12<" in ending("bo")
    assert ONE not in ending("ada") and "0 of 3 late days left" in ending("ada")
    api.return_feedback(term, ONE)
    total = api.export(term).totals["ada"]
    assert f">{total.points:g} of {total.out_of:g}<" in ending("ada") and ONE in ending("ada")
