"""Whatever a student does to the cells, no answer is lost or swapped, or gets 0 by a guess."""

import contextlib
import io
import json
from random import Random

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from readback import api
from readback.course.folder import Course
from readback.grading.own_steps import in_handouts_order, steps_of
from readback.masters.master import masters_of
from readback.reading.notebook import Notebook, cell_from
from readback.submissions.answers import answers_in
from tests.grading.mishaps import Work, assignment, words_in
from tests.support import notebooks
from tests.support.assignments import kinds, own_test, solution, write, written
from tests.support.courses import marks, printed, submit


def passed(steps):
    names, found = {}, set()
    for step in (step for step in steps if not step.prose):
        with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
            exec(step.source, names)
            found |= {step.test.name.removeprefix("test-")} if step.test else set()
    return found


def faults(master, work):
    """With plain `exec` for a kernel, which is quick enough for hundreds of hand-ins."""
    answers = answers_in(Notebook([*map(cell_from, work.cells)]), master)
    in_doubt = words_in(" ".join(work.answers.get(name, "") for name in answers.unsure))
    for name in master.points.keys() & master.stubs.keys():
        wanted = words_in(work.answers.get(name, ""))
        if name in answers.unsure:
            shown = words_in(" ".join(each.cell.source for each in answers.unsure[name]))
            yield from [f"{name} is not among its candidates"] if not wanted <= shown else []
        elif (got := words_in(answers.given.get(name, ""))) - in_doubt != wanted - in_doubt:
            yield f"{name} got {sorted(got)}"
    steps = steps_of(master, answers)
    other = in_handouts_order(steps)
    tested = {test.name.removeprefix("test-") for test in master.tests}
    best = max(passed(steps), passed(other or []), key=len)
    if best != tested - work.skipped and not (other or answers.placed.astray):
        yield f"{sorted(best)} passed, of {sorted(tested - work.skipped)}"


def master_of(root, made):
    write(root, *made.cells)
    return masters_of(Course(root), "hw")[0]


@pytest.mark.parametrize("seed", range(12))
def test_no_mishap_loses_or_swaps_an_answer(plain, seed):
    master = master_of(plain, made := assignment(Random(seed)))
    for number in range(80):
        work = Work(master.handout, made.answers, Random(f"{seed}.{number}"))
        work.suffer(1 + number % 2)
        assert not [*faults(master, work)], (number, work.done)


@pytest.mark.slow
def test_in_a_real_kernel_no_answer_gets_0_without_a_flag(plain):
    master = master_of(plain, made := assignment(Random(11)))
    api.release(Course(plain), "hw")
    class_ = {f"s{n}": Work(master.handout, made.answers, Random(n)) for n in range(6)}
    for student, work in class_.items():
        work.suffer(3)
        submit(plain, student, json.dumps(master.handout | {"cells": work.cells}).encode(), "hw")
    flagged, found = api.grade(Course(plain), "hw").flags, marks(plain, "hw")
    assert class_.keys() - flagged.keys()
    for student, work in class_.items():
        for cell in (cell for cell in master.points if cell.startswith("test-")):
            wanted = cell.removeprefix("test-") in work.answers
            assert found[student][cell] == wanted or (wanted and student in flagged), work.done


@pytest.fixture
def two(plain):
    """Two questions in code and one in words, all marked by hand. Returns a copy to answer in."""
    code = [solution("print(1)", name, grade=True, points=2) for name in ("one", "two")]
    asks = [new_markdown_cell(f"## Question {n}") for n in (1, 2, 3)]
    cells = [asks[0], code[0], asks[1], code[1], asks[2], written("why"), new_markdown_cell("End")]
    write(plain, *cells)
    api.release(Course(plain), "hw")
    return notebooks.load(plain / "release" / "hw" / "hw.ipynb")


def queue(root, cell):
    (question,) = (each for each in api.questions(Course(root), "hw") if each.name == cell)
    return api.pile(Course(root), question).answers


def test_a_retyped_answer_is_shown_to_the_marker(plain, two):
    two.cells.insert(2, new_code_cell("print('retyped')"))
    submit(plain, "ada", two, "hw")
    assert not api.grade(Course(plain), "hw").flags
    assert [each.text for each in queue(plain, "one")] == ["print('retyped')"]


def test_a_cell_pasted_under_another_question_answers_that_one(plain, two):
    two.cells[1].source = "print('first')"
    two.cells[3] = new_code_cell("print('second')", metadata=two.cells[1].metadata)
    submit(plain, "ada", two, "hw")
    api.grade(Course(plain), "hw")
    texts = [each.text for cell in ("one", "two") for each in queue(plain, cell)]
    assert texts == ["print('first')", "print('second')"]


def test_text_far_from_its_cell_goes_before_a_person(plain, two):
    two.cells.insert(0, new_markdown_cell("Because the sky scatters blue light most."))
    submit(plain, "ada", two, "hw")
    summary = api.grade(Course(plain), "hw")
    assert kinds(summary) == {"ada": ["unsure"]} and summary.unsure == 1
    assert "Nobody is flagged" not in printed(summary)
    (answer,) = queue(plain, "why")
    assert answer.state == "to mark" and "scatters" in answer.text


def test_an_answer_in_another_answer_or_in_a_document_is_not_blank(plain, two):
    two.cells[1].source = "print(2)\nx = 2"
    two.cells[5].source = "Because."
    submit(plain, "blank", two, "hw")
    submit(plain, "blank", b"%PDF", "hw", "hw.pdf")
    submit(plain, "document", two, "hw")
    submit(plain, "document", b"%PDF", "hw", "answers.pdf")
    two.cells[1].source += "\n# Question 2\nprint('two')"
    submit(plain, "both", two, "hw")
    api.grade(Course(plain), "hw")
    states = {each.held.student: each.state for each in queue(plain, "two")}
    assert states == {"blank": "blank", "document": "to mark", "both": "to mark"}


def test_each_part_of_unread_work_is_marked_in_its_turn(plain, two):
    submit(plain, "ada", b"%PDF", "hw", "report.pdf")
    api.grade(course := Course(plain), "hw")
    for cell in ("one", "two", "why"):
        assert api.statuses(course, "hw")["ada"].state == "to mark"
        api.mark(course, [(queue(plain, cell)[0].seen, api.Mark(adjust=1))], "made-up")
    assert api.statuses(course, "hw")["ada"].final == 3


@pytest.mark.slow
def test_an_answer_is_not_run_again_for_a_question_that_was_skipped(plain):
    cells = []
    for n, (right, test) in enumerate([("x = [1]", "x == [1]"), ("x = [1]", "x == [1]")]):
        cells += [new_markdown_cell(f"## Question {n}"), solution(right, f"q{n}")]
        cells += [own_test(f"t{n}", f"assert {test}\nx.append(0)", points=2)]
    write(plain, *cells, solution("y = 3", "q2"), own_test("t2", "assert y == 3", points=2))
    api.release(Course(plain), "hw")
    theirs = notebooks.load(plain / "release" / "hw" / "hw.ipynb")
    theirs.cells[1].source, theirs.cells[6].source = "x = [1]", "y = 3"
    submit(plain, "skipped", theirs, "hw")
    del theirs.cells[4]
    submit(plain, "deleted", theirs, "hw")
    assert not api.grade(Course(plain), "hw").flags
    assert [*marks(plain, "hw").values()] == [{"t0": 2, "t1": 0, "t2": 2}] * 2
