"""Every known answer to chapter 1, under `nbgrader autograde` as it comes."""

import pytest

from tests.support.cases import right_answers, wrong_answers
from tests.support.courses import make_stock, marks, nbgrader, submit
from tests.support.notebooks import ONE, handout

ANSWERS = right_answers(ONE) + wrong_answers(ONE)


@pytest.mark.slow
@pytest.mark.parametrize("share", range(2))
def test_mistakes_lose_marks_and_correct_answers_do_not(course, share):
    nbgrader(make_stock(course), "generate_assignment", ONE)
    for name, label, source in ANSWERS[share::2]:
        submit(course, label, handout(**{name: source}))
    nbgrader(course, "autograde", ONE)
    full = {label: sum(cells.values()) == 7 for label, cells in marks(course).items()}
    assert full == {label: label.startswith("right") for _, label, _ in ANSWERS[share::2]}
