"""Chapters in which one exercise leans on another, or stands beside it."""

import pytest

from tests.support import notebooks
from tests.support.courses import grade, marks, new_course, submit
from tests.support.notebooks import add_code, handout

BILL = "03-the-bill"


@pytest.fixture
def scores(tmp_path):
    def of(notebook):
        course = new_course(tmp_path / "course", BILL)
        submit(course, "a", notebook, BILL)
        grade(course, BILL)
        return {name for name, score in marks(course, BILL)["a"].items() if score}

    return of


def test_an_exercise_uses_the_last_definition_of_another(scores):
    solved = notebooks.solutions(BILL)
    notebook = add_code(handout(BILL, total_bill=solved["total_bill"]), solved["turn_costs"])
    assert scores(notebook) == {"each-call", "odd-transcripts", "output-bill", "whole-bill"}


@pytest.mark.parametrize(
    "body", ["__import__('time').sleep(99)", "__import__('os')._exit(0)", "1 +"]
)
@pytest.mark.slow
def test_one_broken_exercise_leaves_the_others_graded(scores, body):
    solved = notebooks.solutions(BILL) | {"total_bill": f"def total_bill(*given):\n    {body}"}
    assert scores(handout(BILL, **solved)) == {
        "each-call",
        "odd-transcripts",
        "turns-that-fit",
        "tight-fits",
    }
