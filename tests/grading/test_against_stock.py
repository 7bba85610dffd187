"""Every known answer, graded by us and by `nbgrader autograde` as it comes."""

import shutil
from copy import deepcopy
from itertools import zip_longest

import nbformat
import pytest
from nbgrader.utils import determine_grade

from lab import chapters
from tests.support import notebooks
from tests.support.cases import right_answers, wrong_answers
from tests.support.courses import grade, make_stock, marks, nbgrader, new_course, submit
from tests.support.notebooks import ONE, handout


def each_alone(chapter):
    """A class in which everyone has solved the chapter, and one exercise in their own way."""
    solved = notebooks.solutions(chapter)
    answers = right_answers(chapter) + wrong_answers(chapter)
    return {f"{name}.{label}": solved | {name: source} for name, label, source in answers}


def a_few(chapter):
    """A class of four, with something different in every exercise at once."""
    names = list(notebooks.solutions(chapter))
    answers = right_answers(chapter) + wrong_answers(chapter)
    columns = [[source for each, _, source in answers if each == name][9::7][:2] for name in names]
    mixed = [{n: s for n, s in zip(names, row, strict=True) if s} for row in zip_longest(*columns)]
    return {"blank": {}, "solved": notebooks.solutions(chapter)} | {
        f"mixed-{number}": sources for number, sources in enumerate(mixed)
    }


def our_marks(tmp_path, chapter, students):
    course = new_course(tmp_path / "ours", chapter)
    for student, sources in students.items():
        folder = submit(course, student, handout(chapter, **sources), chapter)
        answers = notebooks.answers_file(notebooks.records(chapter)[: len(student) % 5])
        (folder / f"{chapter}.answers.jsonl").write_text(answers)
    grade(course, chapter)
    return marks(course, chapter)


def stock_marks(tmp_path, chapter):
    course = make_stock(new_course(tmp_path / "stock", chapter))
    shutil.copytree(tmp_path / "ours" / "submitted", course / "submitted", dirs_exist_ok=True)
    nbgrader(course, "generate_assignment", chapter)
    nbgrader(course, "autograde", chapter)
    return marks(course, chapter)


def code_marks(cells):
    return sum(score for name, score in cells.items() if name != "predictions")


def kernel_marks(tmp_path, chapter, students):
    """Everyone's test cells in one real kernel, which is wiped in between, scored by nbgrader."""
    master, cells, tests = notebooks.master(chapter), [], {}
    for student, sources in students.items():
        cells.append(nbformat.v4.new_code_cell("%reset -f"))
        for cell in deepcopy(
            [c for c in master.cells if c.cell_type == "code" and "nbgrader" in c.metadata]
        ):
            if cell.source.startswith("lesson.check"):
                tests.setdefault(student, {})[cell.id] = cell
            cell.source, cell.id = sources.get(cell.id, cell.source), f"cell-{len(cells)}"
            cells += [cell] * (cell.metadata.nbgrader.grade_id != "predictions")
    notebooks.execute(nbformat.v4.new_notebook(cells=cells), tmp_path)
    return {
        student: {name: determine_grade(cell)[0] for name, cell in theirs.items()}
        for student, theirs in tests.items()
    }


@pytest.mark.parametrize(
    "chapter",
    [pytest.param(each, marks=[pytest.mark.slow] * (each != ONE)) for each in chapters.ids()],
)
def test_only_correct_answers_get_full_marks_and_a_real_kernel_agrees(tmp_path, chapter):
    students = each_alone(chapter)
    found = our_marks(tmp_path, chapter, students | {"blank": {}})
    cells = [c for c in notebooks.master(chapter).cells if c.source.startswith("lesson.check")]
    full = sum(cell.metadata.nbgrader.points for cell in cells)
    assert code_marks(found.pop("blank")) == 0
    assert {student for student in found if code_marks(found[student]) == full} == {
        student for student in students if ".right-" in student
    }
    ours = {student: {cell.id: found[student][cell.id] for cell in cells} for student in found}
    assert ours == kernel_marks(tmp_path, chapter, students)


@pytest.mark.slow
@pytest.mark.parametrize("chapter", chapters.ids())
def test_stock_nbgrader_agrees_on_a_few(tmp_path, chapter):
    assert our_marks(tmp_path, chapter, a_few(chapter)) == stock_marks(tmp_path, chapter)


@pytest.mark.parametrize("half", range(2))
@pytest.mark.parametrize(
    "chapter",
    [
        pytest.param(each, marks=pytest.mark.slow if each == ONE else pytest.mark.on_request)
        for each in chapters.ids()
    ],
)
def test_stock_nbgrader_agrees_on_every_known_answer(tmp_path, chapter, half):
    students = dict(list(each_alone(chapter).items())[half::2])
    assert our_marks(tmp_path, chapter, students) == stock_marks(tmp_path, chapter)
