"""`readback upgrade`, on a course that the first release made and on one of today's."""

import json
import shutil

import nbformat
import pytest
from click.testing import CliRunner

from readback import api
from readback.authoring import upgrading
from readback.authoring.new import new_chapter
from readback.cli import commands
from readback.course import bases
from readback.course.folder import Course
from readback.masters.build import read_master
from readback.masters.conflicts import CONFLICT, MARK
from readback.masters.master import masters_of
from readback.reading.notebook import read_notebook
from readback.submissions.placing import place
from tests.released.fixtures import hand_ins, unpack
from tests.support import notebooks
from tests.support.authoring import editing, reword
from tests.support.notebooks import ONE

FILE = f"{ONE}/{ONE}.ipynb"


@pytest.fixture
def old(tmp_path):
    return unpack("course", tmp_path)


@pytest.fixture
def upgrade(monkeypatch):
    def run(course, *flags):
        monkeypatch.chdir(course)
        return CliRunner().invoke(commands, ["upgrade", *flags], catch_exceptions=False)

    return run


@pytest.fixture
def newer(monkeypatch):
    """Chapter 1's master in a later Readback, for the test to change."""
    notebook = notebooks.master()
    monkeypatch.setattr(bases, "installed", lambda: {FILE: json.dumps(notebook).encode()})
    return notebook


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.ipynb")}


def mine(course):
    return notebooks.load(course / "source" / FILE)


def test_the_shipped_copy_of_the_first_release_is_what_it_made(old):
    assert all(bases.taken(old, name) == raw for name, raw in contents(old / "source").items())


@pytest.mark.slow
def test_a_course_of_the_first_release_takes_every_change_and_keeps_its_edits(old, upgrade):
    def edit(master):
        notebooks.cell(master, "memory").metadata.nbgrader.points = 5
        notebooks.cell(master, "chat").source += "\n# Ask on the forum."
        notebooks.cell(master, "7620495e").source += "\nprint('Ours.')"
        master.cells.append(nbformat.v4.new_markdown_cell("See you on Friday.", id="friday"))
        return master

    with editing(old) as master:
        edit(master).cells[3].metadata.tags = []
        notebooks.cell(master, "setup").outputs = [nbformat.v4.new_output("stream", text="Ran.")]
    (old / "source" / "02-roles" / "02-roles.ipynb").unlink()
    before, everything, marks = contents(old / "source"), contents(old), hand_ins(old)

    shown = upgrade(old, "--dry-run").output
    assert '+lesson.after("second-call")' in shown and "with your edits kept" in shown
    assert contents(old) == everything
    assert upgrade(old).exit_code == 0
    assert mine(old).cells == edit(notebooks.master()).cells
    after, latest = contents(old / "source"), bases.installed()
    assert {name for name in latest if after.get(name) != latest[name]} == {
        FILE,
        "02-roles/02-roles.ipynb",
    }
    (backup,) = (old / upgrading.BACKUPS).iterdir()
    new = after.keys() - before.keys()
    assert sorted(name[:2] for name in new - {"review.ipynb"}) == ["12", "13", "14"]
    assert "review.ipynb" in new
    assert {name: after[name] for name in before} | contents(backup / "source") == before
    assert upgrade(old).output == "The masters are up to date.\n" and hand_ins(old) == marks
    assert masters_of(Course(old), ONE)[0].points["memory"] == 5


def test_the_instructors_words_in_an_earlier_handout_are_not_taken_for_an_answer(
    course, upgrade, newer
):
    with editing(course) as master:
        master.cells[0].source += "\n\nBring a laptop on Tuesday."
    api.release(api.Course(course), ONE)
    blank = read_notebook((course / "release" / FILE).read_bytes()).cells
    newer.cells[2].source = "Other words."
    assert upgrade(course).exit_code == 0
    reword(course, ONE, newer.cells[0].id, "\n\nBring a laptop on Tuesday.", "")
    api.release(api.Course(course), ONE)
    placed = place(blank, masters_of(Course(course), ONE)[0])
    assert not placed.unsure and not placed.answers


def test_a_conflict_is_left_in_view_and_holds_up_the_chapter_until_settled(course, upgrade, newer):
    reword(course, ONE, "explain", "One point each", "Mine")
    theirs = notebooks.cell(newer, "explain")
    theirs.source = theirs.source.replace("One point each", "Theirs")
    done = upgrade(course)
    assert done.exit_code == 1 and "A conflict in cell 'explain'" in done.output
    both = notebooks.cell(mine(course), "explain").source
    assert "<<<<<<< upgrade: yours\n**Mark scheme.** Mine" in both and "Theirs" in both
    with pytest.raises(api.Problem, match="has a conflict from an upgrade"):
        api.release(Course(course), 1)
    before, again = contents(course), upgrade(course)
    assert again.exit_code == 1 and "has a conflict" in again.output and contents(course) == before
    reword(course, ONE, "explain", both, "Settled.")
    assert upgrade(course).output == "The masters are up to date.\n"
    assert api.release(Course(course), 1).folder.is_dir()


def test_a_conflict_in_an_open_chapter_does_not_fail_anothers_release(course):
    api.release(Course(course), 1, "2099-03-01 12:00 UTC")
    reword(course, ONE, "explain", "One point each", f"{CONFLICT} yours")
    shutil.copytree(notebooks.ROOT / "source" / "02-roles", course / "source" / "02-roles")
    assert api.release(Course(course), 2).folder.is_dir()


def test_conflicts_over_points_and_deleted_cells_lose_neither_side(course, upgrade, newer):
    with editing(course) as master:
        notebooks.cell(master, "memory").metadata.nbgrader.points = 5
        notebooks.cell(master, "explain").source += "\nMine."
        master.cells.remove(notebooks.cell(master, "given"))
    notebooks.cell(newer, "memory").metadata.nbgrader.points = 7
    notebooks.cell(newer, "given").source += "\nTHEIRS = 1"
    newer.cells.remove(notebooks.cell(newer, "explain"))
    assert upgrade(course).output.count("A conflict in") == 3
    text = "\n".join(cell.source for cell in mine(course).cells)
    assert all(each in text for each in ("Mine.", "THEIRS = 1", "'points': 7"))
    assert notebooks.cell(mine(course), "memory").metadata.nbgrader.points == 5


def test_a_damaged_master_is_left_for_next_time(course, upgrade, newer):
    newer.cells[0].source += "\nNew."
    sound = (path := course / "source" / FILE).read_bytes()
    path.write_bytes(sound[:500])
    done = upgrade(course)
    assert done.exit_code == 1 and "left as it is" in done.output
    assert path.read_bytes() == sound[:500]
    path.write_bytes(sound)
    assert upgrade(course).exit_code == 0 and mine(course).cells[0].source.endswith("New.")


def test_a_new_chapter_is_added_and_a_renamed_folder_is_found(course, upgrade, newer, monkeypatch):
    newer.cells[0].source += "\nNew."
    later = bases.installed() | {"13-later/13-later.ipynb": b"{}"}
    monkeypatch.setattr(bases, "installed", lambda: later)
    (course / "source" / ONE).rename(course / "source" / "week-1")
    assert "13-later.ipynb: new." in upgrade(course).output
    after = contents(course / "source")
    assert after[f"week-1/{ONE}.ipynb"] == later[FILE] and FILE not in after
    assert after["13-later/13-later.ipynb"] == b"{}"


def test_an_edit_made_while_it_asks_is_not_overwritten(course, newer):
    newer.cells[0].source += "\nNew."
    changes = upgrading.planned(Course(course))
    reword(course, ONE, "explain", "One point each", "Mine")
    with pytest.raises(api.Problem, match="has just changed"):
        upgrading.apply(Course(course), changes)
    assert "Mine" in notebooks.cell(mine(course), "explain").source


def test_any_one_mark_that_is_left_holds_up_the_chapter(course, upgrade, newer):
    reword(course, ONE, "explain", "One point each", "Mine")
    theirs = notebooks.cell(newer, "explain")
    theirs.source = theirs.source.replace("One point each", "Theirs")
    with editing(course) as master:
        master.cells.insert(1, nbformat.v4.new_markdown_cell("Friday!\n=======", id="friday"))
    newer.cells.insert(1, nbformat.v4.new_code_cell("print(1)", id="one"))
    said = upgrade(course).output
    assert said.count("A conflict in") == 2 and "a mark above cell" in said and "span" not in said
    lines = [line for cell in mine(course).cells for line in cell.source.split("\n")]
    marks = [*filter(MARK.search, lines)]
    assert len(marks) == 6 and lines.count("=======") == 1
    for mark in marks:
        notebooks.save(notebooks.add_code(notebooks.master(), mark), course / "source" / FILE)
        with pytest.raises(api.Problem, match="has a conflict"):
            read_master(course / "source" / FILE)


def test_a_conflict_in_a_cell_that_was_split_says_where_the_rest_is(course):
    base, yours = (nbformat.reads(bases.taken(course / "none", FILE).decode(), 4) for _ in "by")
    cell = notebooks.cell(yours, "32740138")
    cell.source = cell.source.replace("It takes one turn", "It takes a turn")
    (said,) = upgrading.conflicts_in(upgrading.merged(base, yours, notebooks.master()))
    assert "its text continues in cell" in said and "## Build `chat`" in said


@pytest.mark.parametrize("number", ["12", "14"])
def test_a_number_of_the_courses_own_keeps_its_meaning(tmp_path, number):
    course = Course(unpack("course", tmp_path))
    new_chapter(course, theirs := f"{number}-mine")
    upgrading.apply(course, upgrading.planned(course))
    (ours,) = [each for each in course.assignments() if each[:2] == number and each != theirs]
    assert course.assignment(number) == theirs and course.assignment(ours) == ours
    assert course.assignment(13) == "13-poisoned-context"
    new_chapter(course, "13-mine")
    assert course.assignment(13) == "13-mine"
