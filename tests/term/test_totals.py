"""One total on every route, and none for work that waits to be graded."""

import pytest

from readback import api
from tests.support.courses import feedback, needs_exchange, submit
from tests.support.notebooks import ONE
from tests.term.test_api import kinds, rows
from tests.term.test_downloads import BLANK, SOLVED
from tests.term.test_rosters import saved
from tests.term.test_term import hand_in, table


@pytest.mark.parametrize("by_exchange", [False, pytest.param(True, marks=needs_exchange)])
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
    assert [row[5] for row in table(course / "grades-canvas.csv")[2:]] == ["7", "", "", "0"]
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
