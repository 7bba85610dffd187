"""Extensions, excuses, overrides, weights and sections hold on every route."""

import csv

import pytest

from readback import api
from tests.support import routes
from tests.support.courses import configure, feedback
from tests.support.desk import answers, scores, tick
from tests.support.notebooks import ONE


def exported(course, form="csv"):
    path = api.export(course, to=course.root / "out.csv", form=form, zeros=True).path
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    return {row.get("id") or row["SIS Login ID"]: row for row in rows}


def everywhere(root, student):
    found = [f(root)[student] for f in (routes.in_gradebook, routes.in_export, routes.in_report)]
    found.append(routes.in_nbgraders_export(root)[student])
    found.append(round(api.grade(api.Course(root), 1).totals[student], 2))
    return {*found, routes.on_page(root, student)}


@pytest.mark.slow
def test_an_extension_goes_before_the_configs_and_can_be_withdrawn(root, course):
    api.extend(course, "eve", 1, "2027-01-13 UTC")
    assert everywhere(root, "eve") == {7}
    api.extend(course, "eve", 1, "")
    assert routes.in_gradebook(root)["eve"] == routes.in_export(root)["eve"] == 6.3
    configure(root, 'c.Readback.extensions = {"1": {"eve": "2 days"}}')
    assert routes.in_export(root)["eve"] == 7
    api.extend(api.Course(root), "eve", "*", "1 hour")
    assert routes.in_export(root)["eve"] == 6.3


@pytest.mark.slow
def test_an_override_has_a_reason_outlasts_regrading_and_can_be_taken_back(root, course):
    with pytest.raises(api.Problem, match="Give a reason"):
        api.override(course, answers(course, "memory")["ada"].seen, 1, " ")
    api.override(course, answers(course, "memory")["ada"].seen, 1, "You <copied> it.", "Kim")
    api.grade(course, 1, force=True)
    assert everywhere(root, "ada") == {5} and "You &lt;copied&gt; it." in feedback(root, "ada")
    api.override(course, answers(course, "memory")["ada"].seen, None, "")
    assert routes.in_gradebook(root)["ada"] == 7

    tick(course, "bo", 1, 2)
    for score, reason in ((3, "On appeal."), (0, "On a second look."), (None, "")):
        api.override(course, answers(course)["bo"].seen, score, reason)
        assert scores(course) == {"bo": 2 if score is None else score}


@pytest.mark.slow
def test_an_excused_chapter_counts_neither_way(root, course):
    for student in ("ada", "gus"):
        api.excuse(course, student, 1, "In hospital.", "Kim")
    rows = exported(course)
    assert [rows["gus"][name] for name in (ONE, "total", "out_of")] == ["excused", "0", "0"]
    assert (rows["ada"][ONE], rows["bo"]["out_of"]) == ("excused", "12")
    assert exported(course, "canvas")["ada"][ONE] == "EX"
    assert routes.in_nbgraders_export(root)["gus"] is None and "ada" not in answers(course)
    (facts,) = api.report(course, 1).chapters
    assert not facts.missing and "ada" not in facts.marks
    assert not api.dry_run(course, 1).changes and not api.grade(course, 1).missing
    assert "You are excused" in feedback(root, "ada") and "hospital" not in feedback(root, "ada")
    api.excuse(course, "ada", 1, "")
    assert exported(course)["ada"][ONE] == "7"


@pytest.mark.slow
def test_a_weight_multiplies_every_export(root, course):
    api.weigh(course, 1, 2)
    canvas = exported(course, "canvas")
    assert (canvas[""][ONE], canvas["flo"][ONE], exported(course)["ada"]["total"]) == (
        "24",
        "14",
        "14",
    )
    assert routes.in_nbgraders_export(root)["ada"] == 14
    api.grade(course, 1)
    assert routes.on_page(root, "ada") == 7 and "multiplied by 2" in feedback(root, "ada")


def test_sections_come_from_the_roster_unless_set_by_hand(root, course):
    api.set_section(course, "ada", "=Monday")
    api.roster(course, root / "roster.csv")
    rows = exported(course)
    assert [rows[each]["section"] for each in ("ada", "bo", "di")] == ["'=Monday", "A", "B"]
    assert answers(course)["di"].section == exported(course, "canvas")["flo"]["Section"] == "B"


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda c: api.extend(c, "eve", 1, "03/04/2027"), "cannot be used"),
        (lambda c: api.extend(c, "eve", "*", "2020-01-01"), "extends nothing"),
        (lambda c: api.extend(c, "nobody", 1, "2 days"), "no student 'nobody'"),
        (lambda c: api.excuse(c, "eve", 99, "Ill"), "no chapter"),
        (lambda c: api.weigh(c, 1, float("nan")), "from 0 to 100"),
        (lambda c: api.set_section(c, "eve", "x" * 200), "longer than 128"),
    ],
)
def test_a_bad_arrangement_is_refused(root, course, act, words):
    before = (root / "gradebook.db").read_bytes()
    with pytest.raises(api.Problem, match=words):
        act(course)
    assert (root / "gradebook.db").read_bytes() == before
