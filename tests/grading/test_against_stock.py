"""Every known answer, graded by us and by `nbgrader autograde` as it comes."""

import shutil
from itertools import zip_longest

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.utils import determine_grade

from lab import chapters
from tests.support import notebooks
from tests.support.cases import right_answers, wrong_answers
from tests.support.courses import grade, make_stock, marks, nbgrader, new_course, submit
from tests.support.notebooks import ONE, handout

# Without the freeze, each reset would search every imported module for garbage.
WIPE = "__import__('gc').freeze()\n%reset -f"


def each_alone(chapter, part):
    """A class in which everyone has solved the chapter, and one exercise in their own way.

    The part "first" has every correct answer and the first version of every mistake.
    """
    solved, wrong = notebooks.solutions(chapter), wrong_answers(chapter)
    first = [each for each in wrong if each[1].endswith("-0")]
    rest = [each for each in wrong if each not in first]
    answers = {"first": right_answers(chapter) + first, "rest": rest}[part]
    return {f"{name}.{label}": solved | {name: source} for name, label, source in answers}


def over_known_answers(in_ci):
    """Both parts of every chapter. CI has time for the first part of those in `in_ci`."""
    slow, on_request = pytest.mark.slow, pytest.mark.on_request
    return pytest.mark.parametrize(
        ("chapter", "part"),
        [
            pytest.param(
                each, part, marks=slow if each in in_ci and part == "first" else on_request
            )
            for each in chapters.ids()
            for part in ("first", "rest")
        ],
    )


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
    """The test cells of each one's own exercise, in one real kernel that is wiped in between."""
    loaded, cells, tests = chapters.load(chapter), [], {}
    code = [c for c in notebooks.master(chapter).cells if c.cell_type == "code"]
    checks = {cell.id: cell for cell in code if cell.id in loaded.check_by_id}
    others = [c for c in code if "nbgrader" in c.metadata and not c.metadata.nbgrader.grade]
    for student, sources in students.items():
        setting_up = [WIPE, *(sources.get(cell.id, cell.source) for cell in others)]
        tests[student] = {
            name: new_code_cell(cell.source, metadata=cell.metadata)
            for name, cell in checks.items()
            if student.startswith(f"{loaded.exercise_of(name).name}.")
        }
        assert tests[student]
        cells += [new_code_cell("\n".join(setting_up)), *tests[student].values()]
    notebook = new_notebook()
    notebook.cells = cells
    notebooks.execute(notebook, tmp_path)
    return {
        (student, name): determine_grade(cell)[0]
        for student, theirs in tests.items()
        for name, cell in theirs.items()
    }


@over_known_answers(in_ci=chapters.ids())
def test_only_correct_answers_get_full_marks_and_a_real_kernel_agrees(tmp_path, chapter, part):
    students = each_alone(chapter, part)
    found = our_marks(tmp_path, chapter, students | {"blank": {}})
    cells = [c for c in notebooks.master(chapter).cells if c.source.startswith("lesson.check")]
    full = sum(cell.metadata.nbgrader.points for cell in cells)
    assert code_marks(found.pop("blank")) == 0
    assert {student for student in found if code_marks(found[student]) == full} == {
        student for student in students if ".right-" in student
    }
    in_kernel = kernel_marks(tmp_path, chapter, students)
    assert {(student, name): found[student][name] for student, name in in_kernel} == in_kernel


@pytest.mark.slow
@pytest.mark.parametrize("chapter", ["04-memory-is-a-file", "10-tools"])
def test_stock_nbgrader_agrees_on_a_few(tmp_path, chapter):
    assert our_marks(tmp_path, chapter, a_few(chapter)) == stock_marks(tmp_path, chapter)


@over_known_answers(in_ci=[ONE])
def test_stock_nbgrader_agrees_on_every_known_answer(tmp_path, chapter, part):
    students = each_alone(chapter, part)
    # This one loops for ever and swallows the interrupt, so stock nbgrader leaves it ungraded.
    students.pop("safe_chat.called-again-1", None)
    assert our_marks(tmp_path, chapter, students) == stock_marks(tmp_path, chapter)
