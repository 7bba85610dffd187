"""A quiz's master. Each question is a test cell that names a generator, and is not handed out."""

import re
from collections.abc import Iterable
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade

from readback.masters.cells import grade_id

OPENER = "from readback.student.quiz import sit\n\nsit()"
"""The cell that shows a student their paper."""
FIRST_WEEK, LAST_WEEK = "first-week", "last-week"
"""The two parallel quizzes, which the report compares."""
_GENERATOR = re.compile(r"(?m)^# *generator: *(\S*)")


def generators_named(cells: Iterable[NotebookNode]) -> dict[str, str]:
    """A generator's id by the id of its cell. Empty for a master that is no quiz."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    if not any(cell.source.strip() == OPENER for cell in code):
        return {}
    found = ((cell, _GENERATOR.search(cell.source)) for cell in code if is_grade(cell))
    return {grade_id(cell): match[1] for cell, match in found if match}


def quiz_title(name: str) -> str:
    return f"Quiz: {name}"


def question_title(cell: str) -> str:
    return f"Question {cell[1:]}" if re.fullmatch(r"q\d+", cell) else cell


class DropQuestions(NbGraderPreprocessor):
    """Students get their questions from the Hub's service, and only once they have started."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        questions = generators_named(nb.cells)
        nb.cells = [cell for cell in nb.cells if grade_id(cell) not in questions]
        return nb, resources
