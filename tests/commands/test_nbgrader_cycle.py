import shutil
import sys

import pytest

from lab.chapters.ch05_forgetting_and_failing.drafting import DRAFT
from readback.course.folder import Course
from readback.course.init import create
from readback.errors import Problem
from readback.masters.build import rebuild, write_handout
from tests.support import notebooks
from tests.support.courses import nbgrader, needs_exchange, new_course, readback, run
from tests.support.cycle import whole_cycle
from tests.support.notebooks import ONE, ROOT

FIVE = "05-forgetting-and-failing"
OWN_WORK = [f"{FIVE}.answers.jsonl", DRAFT.name, "harness.py"]


@needs_exchange
@pytest.mark.slow
def test_the_cycle_in_a_new_course(tmp_path):
    def from_cold(cwd, *arguments):
        return run([sys.executable, "-m", "nbgrader", *arguments], cwd)

    readback(tmp_path, "init", "Spring term")
    assert "Passed" in whole_cycle(from_cold, tmp_path / "Spring term", tmp_path / "home")


@needs_exchange
@pytest.mark.slow
def test_the_cycle_in_the_repository_where_the_handout_is_already_built(tmp_path):
    copy = tmp_path / "checkout"
    for name in ("source", "release"):
        shutil.copytree(ROOT / name, copy / name)
    shutil.copy(ROOT / "nbgrader_config.py", copy)
    assert "Passed" in whole_cycle(nbgrader, copy, tmp_path / "home")


def test_generate_assignment_makes_the_committed_handout_and_ships_no_answers(tmp_path):
    course = new_course(tmp_path / "course", FIVE)
    for name in OWN_WORK:
        (course / "source" / FIVE / name).write_text("the instructor's own")
    nbgrader(course, "generate_assignment", FIVE)
    (made,) = (course / "release" / FIVE).iterdir()
    assert made.read_text("utf-8") == (ROOT / "release" / FIVE / made.name).read_text("utf-8")
    assert "Not tried yet" in nbgrader(course, "validate", made).stdout


def test_build_and_release_hand_out_support_files_but_not_the_instructors_work(tmp_path):
    course = new_course(tmp_path / "course", FIVE)
    for name in [*OWN_WORK, "ours.py"]:
        (course / "source" / FIVE / name).write_text("the instructor's own")
    rebuild(course)
    assert not {path.name for path in (course / "notebooks").iterdir()} & set(OWN_WORK)
    (course / "release" / FIVE / DRAFT.name).write_text("copied here by hand")
    released = write_handout(Course(course), FIVE)
    assert {path.name for path in released.iterdir()} == {f"{FIVE}.ipynb", "ours.py"}


def test_init_again_keeps_the_instructors_edits(course):
    master = course / "source" / ONE / f"{ONE}.ipynb"
    master.write_text("edited")
    (course / ".gitignore").unlink()
    assert course / ".gitignore" in create(course)
    assert master.read_text() == "edited"


def test_build_notices_an_edit_and_names_a_broken_master(course):
    path = course / "source" / ONE / f"{ONE}.ipynb"
    assert f"release/{ONE}/{ONE}.ipynb" in rebuild(course)
    notebook = notebooks.master()
    notebook.cells[0].source += "\nWelcome."
    notebooks.save(notebook, path)
    assert len(rebuild(course, write=False)) == len(rebuild(course)) == 2
    notebooks.cell(notebook, "chat").source = f"### BEGIN SOLUTION\n{notebooks.solution()}"
    notebooks.save(notebook, path)
    with pytest.raises(Problem, match=rf"{ONE}\.ipynb: no end solution"):
        rebuild(course)
