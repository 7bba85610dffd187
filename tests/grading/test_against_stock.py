"""Known answers, marked by us, by a real kernel and by `nbgrader autograde` as it comes."""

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
IN_A_KERNEL = ("01", "04", "05", "09", "10")  # Functions, classes, files, failures and tools.
every_chapter = pytest.mark.parametrize("chapter", chapters.ids())


def each_alone(chapter, answers):
    """A class in which everyone has solved the chapter, and one exercise in their own way."""
    solved = notebooks.solutions(chapter)
    return {f"{name}.{label}": solved | {name: source} for name, label, source in answers}


def everyone(chapter):
    return each_alone(chapter, right_answers(chapter) + wrong_answers(chapter))


def last_of_each_exercise(answers):
    return list({each[0]: each for each in answers}.values())


def a_few(chapter):
    """Two students, with something different in every exercise at once."""
    names = list(notebooks.solutions(chapter))
    answers = right_answers(chapter) + wrong_answers(chapter)
    columns = [[source for each, _, source in answers if each == name][9::7][:2] for name in names]
    mixed = [{n: s for n, s in zip(names, row, strict=True) if s} for row in zip_longest(*columns)]
    return {f"mixed-{number}": sources for number, sources in enumerate(mixed)}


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


def compare_with_a_kernel(tmp_path, chapter, graded, others):
    """Only correct answers get full marks. Those of `graded` get the same by both routes."""
    cells = [c for c in notebooks.master(chapter).cells if c.source.startswith("lesson.check")]
    points = {cell.id: cell.metadata.nbgrader.points for cell in cells}
    found = our_marks(tmp_path, chapter, graded | {"blank": {}})
    assert code_marks(found.pop("blank")) == 0
    full = {student for student in found if code_marks(found[student]) == sum(points.values())}
    assert full == {student for student in graded if ".right-" in student}

    in_kernel = kernel_marks(tmp_path, chapter, graded | others)
    short = {student for (student, name), score in in_kernel.items() if score != points[name]}
    assert short == {student for student in graded | others if ".right-" not in student}
    both = {key: score for key, score in in_kernel.items() if key[0] in graded}
    assert {(student, name): found[student][name] for student, name in both} == both


@pytest.mark.slow
@pytest.mark.parametrize("chapter", [c for c in chapters.ids() if c[:2] in IN_A_KERNEL])
def test_only_correct_answers_get_full_marks_and_a_real_kernel_agrees(tmp_path, chapter):
    """test_diagnoses puts every answer through the sandbox, so only a few are graded here."""
    right = right_answers(chapter)
    wrong = [each for each in wrong_answers(chapter) if each[1].endswith("-0")]
    graded = each_alone(chapter, last_of_each_exercise(right) + last_of_each_exercise(wrong))
    compare_with_a_kernel(tmp_path, chapter, graded, each_alone(chapter, right + wrong))


@pytest.mark.on_request
@every_chapter
def test_a_real_kernel_agrees_on_every_known_answer(tmp_path, chapter):
    compare_with_a_kernel(tmp_path, chapter, everyone(chapter), {})


@pytest.mark.slow
@pytest.mark.parametrize("chapter", [ONE, "04-memory-is-a-file", "10-tools"])
def test_stock_nbgrader_agrees_on_a_few(tmp_path, chapter):
    students = a_few(chapter)
    assert len(students) == 2
    if chapter == ONE:
        students |= {"blank": {}, "solved": notebooks.solutions(chapter)}
    assert our_marks(tmp_path, chapter, students) == stock_marks(tmp_path, chapter)


@pytest.mark.on_request
@every_chapter
def test_stock_nbgrader_agrees_on_every_known_answer(tmp_path, chapter):
    students = everyone(chapter)
    # This one loops for ever and swallows the interrupt, so stock nbgrader leaves it ungraded.
    students.pop("safe_chat.called-again-1", None)
    assert our_marks(tmp_path, chapter, students) == stock_marks(tmp_path, chapter)
