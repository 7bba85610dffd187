"""An edit to one of our masters is kept, or the release is refused with the reason."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab import chapters
from readback import api
from readback.course.folder import Course
from readback.masters import edits, running
from readback.masters.stubs import definitions, stub_for
from tests.support import notebooks
from tests.support.authoring import add_test, editing, fetched, reword
from tests.support.courses import nbgrader, new_course, submit, totals
from tests.support.notebooks import ONE, solution

TWO = "02-roles"


def release(course, chapter=ONE):
    return api.release(Course(course), chapter)


@pytest.mark.slow
def test_an_edited_docstring_reaches_the_handout_which_still_counts_as_untried(course):
    reword(course, ONE, "chat", "Take one turn", "Spielen Sie eine Runde")
    release(course)
    stub = chapters.load(ONE).exercises[0].stub
    wanted = stub.replace("Take one turn", "Spielen Sie eine Runde")
    assert notebooks.cell(fetched(course, ONE), "chat").source == wanted != stub
    submit(course, "blank", fetched(course, ONE))
    api.grade(Course(course), ONE)
    assert totals(course) == {"blank": 0}


@given(st.text("a \n\\\"'é#", min_size=1).filter(str.strip), st.sampled_from(["", "'Old.'"]))
def test_any_docstring_survives_on_any_part_of_a_stub(words, old):
    stub = f"class A:\n    {old}\n    @property\n    def b(self):\n        {old}\n        return 1"
    solved = f"class A:\n    {words!r}\n    def b(self):\n        {words!r}\n        return 2"
    made = definitions(stub_for(stub, solved))
    assert [ast.get_docstring(each).split() for each in made.values()] == [words.split()] * 2
    assert ast.unparse(made["A.b"]).startswith("@property") and "return 1" in ast.unparse(made["A"])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("messages, text)", "messages, text, system=None)", "students would get the stub's"),
        ("def chat", "def talk", "`chat`, which no cell defines"),
        (
            "### BEGIN SOLUTION\ndef chat(model, messages, text):",
            "def chat(model, messages, text):\n    ### BEGIN SOLUTION",
            "Put the whole definition between",
        ),
    ],
)
def test_an_edit_that_the_stub_would_undo_is_refused(course, old, new, said):
    reword(course, ONE, "chat", old, new)
    with pytest.raises(api.Problem, match=said):
        release(course)
    assert not (course / "release").exists()


def test_half_deleting_a_question_is_refused(course):
    with editing(course) as master:
        master.cells = [c for c in master.cells if c.source != 'lesson.ask("all-ten")']
    with pytest.raises(api.Problem, match="marks for the question 'all-ten', which no cell asks"):
        release(course)
    reword(course, ONE, "predictions", '"all-ten",', "")
    with pytest.raises(api.Problem, match="a cell waits for the question 'all-ten'"):
        release(course)


def test_a_misspelt_check_is_refused(course):
    reword(course, ONE, "memory", '"memory"', '"memroy"')
    with pytest.raises(api.Problem, match="the check 'memroy', which the chapter lacks"):
        release(course)


def test_a_solution_in_a_file_beside_the_master_is_refused(course):
    (course / "source" / ONE / "helpers.py").write_text(solution().replace("def chat", "def best"))
    with pytest.raises(api.Problem, match="is handed out, and holds the solution of `chat`"):
        release(course)


@pytest.mark.slow
@pytest.mark.parametrize("route", ["readback", "nbgrader"])
def test_deleting_an_exercise_that_later_cells_call_is_refused(tmp_path, route):
    course = new_course(tmp_path / "course", TWO)
    release(course, TWO)
    before = fetched(course, TWO)
    gone = {"add_turn", *(check.id for check in chapters.load(TWO).exercises[0].checks)}
    with editing(course, TWO) as master:
        master.cells = [cell for cell in master.cells if cell.id not in gone]
    if route == "nbgrader":
        done = nbgrader(course, "generate_assignment", TWO, "--force", ok=False)
        assert done.returncode and "its handout does not run" in done.stderr
        return
    with pytest.raises(api.Problem, match=r"does not run, as cell \d+ .*'add_turn' is not defined"):
        release(course, TWO)
    assert fetched(course, TWO) == before


@pytest.mark.slow
def test_cells_that_are_meant_to_fail_do_not_stop_a_release(course):
    with editing(course) as master:
        add_test(master, "plain", "assert shout('a') == 'A'")
        add_test(master, "shout", "### BEGIN SOLUTION\nshout = str.upper\n### END SOLUTION")
        notebooks.cell(master, "shout").metadata.nbgrader.update(
            grade=False, solution=True, locked=False
        )
        del notebooks.cell(master, "shout").metadata.nbgrader["points"]
        for code, tag in (("data = open('absent')", "by-hand"), ("1 / 0", "raises-exception")):
            notebooks.add_code(master, code).cells[-1].metadata.tags = [tag]
        notebooks.add_code(master, "print(data)")
    assert release(course).folder.is_dir()


def test_no_kernel_is_started_unless_the_handouts_code_has_changed(course, monkeypatch):
    monkeypatch.delattr(running, "run_all")
    reword(course, ONE, "memory", "Zoë", "Noor")
    reword(course, ONE, "explain", "One point each", "Two points each")
    assert release(course).folder.is_dir()


def test_a_question_that_no_report_would_show_is_warned_of(course, monkeypatch):
    monkeypatch.setattr(edits, "_runs_as_shipped", lambda master: True)  # Spares a kernel.
    assert release(course).flags == []
    reword(course, ONE, "predictions", '"all-ten",', "")
    (warning,) = release(course).flags
    assert "no report will show 'all-ten'" in warning
