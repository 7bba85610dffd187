import shutil
import zipfile
from pathlib import Path

import nbformat
import nbgrader as stock
import pytest

from readback.course.folder import Course
from readback.errors import Problem
from readback.masters.build import rebuild, write_handout
from readback.term.release import release
from tests.released.fixtures import unpack
from tests.support import notebooks
from tests.support.courses import configure, nbgrader, new_course
from tests.support.notebooks import ONE

FILE = f"{ONE}.ipynb"
TESTS = "assert f(1)\n{}\nassert f(SECRET)\n{}"
CODE = "def f(x):\n    ### BEGIN SOLUTION\n    y = 1\n    ### END SOLUTION\n{}"


@pytest.fixture
def root(tmp_path):
    return new_course(tmp_path / "course")


def own(root, source, role="grade"):
    """The handout of an instructor's notebook of one cell."""
    about = {"grade": False, "solution": False, "locked": False, role: True}
    about |= {"grade_id": "q", "schema_version": 3} | ({"points": 1} if role == "grade" else {})
    cell = nbformat.v4.new_code_cell(source, metadata={"nbgrader": about})
    notebooks.save(nbformat.v4.new_notebook(cells=[cell]), root / "source" / "ps" / "p.ipynb")
    return (write_handout(Course(root), "ps") / "p.ipynb").read_text(encoding="utf-8")


def edit(root, name, change):
    master = notebooks.master()
    change(notebooks.cell(master, name), master)
    notebooks.save(master, root / "source" / ONE / FILE)


def mistype(cell, _):
    cell.source = cell.source.replace("BEGIN HIDDEN", "START HIDDEN")


def test_a_refused_release_names_the_cell_and_leaves_the_old_handout(root):
    release(Course(root), ONE)
    before = {path: path.read_bytes() for path in root.rglob(FILE) if "source" not in path.parts}
    edit(root, "memory", mistype)
    with pytest.raises(Problem, match=r"'memory'.*START HIDDEN TESTS.*'BEGIN HIDDEN TESTS'"):
        release(Course(root), ONE)
    assert before and before == {path: path.read_bytes() for path in before}


@pytest.mark.slow
def test_nbgraders_own_command_refuses_too(root):
    edit(root, "memory", mistype)
    done = nbgrader(root, "generate_assignment", ONE, ok=False)
    assert done.returncode and "would hand out hidden tests" in done.stderr
    assert not (root / "release" / ONE / FILE).exists()


@pytest.mark.parametrize(
    ("source", "role"),
    [
        (TESTS.format("### BEGIN HIDDEN TEST", "### END HIDDEN TEST"), "grade"),
        (TESTS.format("# begin hidden tests", ""), "grade"),
        (TESTS.format("### BEIGN HIDEN TESTS", "### END  HIDDEN TESTS"), "grade"),
        (TESTS.format("# HIDDEN_TESTS_START", "# HIDDEN_TESTS_END"), "grade"),
        (TESTS.format("### BEGIN SECRET TESTS", "### END SECRET TESTS"), "grade"),
        (TESTS.format("", "### END HIDDEN TESTS"), "grade"),
        (CODE.format("    ### BEGIN SOLUTON\n    return SECRET\n    ### END SOLUTION"), "solution"),
        ("# Begin solution\nx = SECRET\n# End solution", "locked"),
    ],
)
def test_a_mistyped_delimiter_is_refused(root, source, role):
    with pytest.raises(Problem, match="cell 'q' would hand out"):
        own(root, source, role)


@pytest.mark.parametrize(
    ("source", "role"),
    [
        (TESTS.format("# Hidden tests\n### BEGIN HIDDEN TESTS", "### END HIDDEN TESTS"), "grade"),
        ("### START SOLUTION\nx = SECRET\n### END SOLUTION", "solution"),
        ("# Begin solution\n" + CODE.format("    return y\n# End solution"), "solution"),
        ("# start solution\nx = 0\n# find the solution\nsolve(x)", "locked"),
        ("### START CODE HERE\nx = None\n### END CODE HERE", "locked"),
    ],
)
def test_an_ordinary_cell_is_released(root, source, role):
    assert "SECRET" not in own(root, source, role)


def test_other_delimiters_hide_their_tests_and_refuse_the_usual_ones(root):
    configure(
        root,
        "c.ClearHiddenTests.begin_test_delimeter = 'VERSTECKT AB'",
        "c.ClearHiddenTests.end_test_delimeter = 'VERSTECKT BIS'",
    )
    assert "SECRET" not in own(root, TESTS.format("# VERSTECKT AB", "# VERSTECKT BIS"))
    with pytest.raises(Problem, match=r"'memory' would hand out hidden tests.*'VERSTECKT AB'"):
        release(Course(root), ONE)


@pytest.mark.slow
def test_a_copy_of_a_solution_is_refused_unless_it_is_tagged_public(root):
    copy = nbformat.v4.new_code_cell(notebooks.solution())
    edit(root, "chat", lambda _, master: master.cells.append(copy))
    with pytest.raises(
        Problem, match=r"cell \d+ \('def chat.* repeats a solution from cell 'chat'"
    ):
        release(Course(root), ONE)
    copy.metadata.tags = ["public"]
    edit(root, "chat", lambda _, master: master.cells.append(copy))
    assert (release(Course(root), ONE).folder / FILE).exists()


def test_a_model_answer_that_lost_its_metadata_is_refused(root):
    edit(root, "explain", lambda cell, _: cell.metadata.clear())
    with pytest.raises(Problem, match="would hand out a model answer"):
        release(Course(root), ONE)


def test_a_backup_of_the_master_is_refused(root):
    shutil.copy(root / "source" / ONE / FILE, root / "source" / ONE / "old.bak")
    with pytest.raises(Problem, match=r"old\.bak would be handed out whole"):
        release(Course(root), ONE)


def test_a_model_answers_picture_is_left_out_and_a_questions_stays(root):
    def paste(cell, master):
        question = master.cells[master.cells.index(cell) - 1]
        for each, content in ((cell, "SECRET00"), (question, "QUESTION")):
            each.source += "\n\n![](attachment:my%20sketch.png)"
            each.attachments = {"my sketch.png": {"image/png": content}}

    edit(root, "explain", paste)
    handout = (release(Course(root), ONE).folder / FILE).read_text(encoding="utf-8")
    assert "QUESTION" in handout and "SECRET00" not in handout
    rebuild(root)
    assert "SECRET00" in (root / "notebooks" / FILE).read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_first_releases_masters_and_nbgraders_example_are_not_refused(tmp_path):
    root = unpack("course", tmp_path)
    example = Path(stock.__file__).parent / "docs" / "source" / "user_guide" / "source" / "ps1"
    shutil.copytree(example, root / "source" / "ps1")
    course = Course(root)
    assert len([write_handout(course, name) for name in course.assignments()]) == 12


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_a_packed_back_up_is_not_handed_out(root, tmp_path, kind):
    packed = shutil.make_archive(tmp_path / "back-up", kind, root / "source" / ONE)
    shutil.move(packed, root / "source" / ONE)
    with pytest.raises(Problem, match=r"back-up\S+ would be handed out"):
        write_handout(Course(root), ONE)


@pytest.mark.parametrize("at", [0, 50], ids=["its header", "its data"])
def test_a_damaged_member_does_not_hide_the_rest_of_a_zip(root, at):
    packed = root / "source" / ONE / "back-up.zip"
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("notes-from-last-year", "A line of notes.\n" * 100)
        archive.write(root / "source" / ONE / FILE, FILE)
    raw = bytearray(packed.read_bytes())
    raw[at] = 0xFF
    packed.write_bytes(raw)
    with pytest.raises(Problem, match=r"back-up\.zip would be handed out"):
        write_handout(Course(root), ONE)


@pytest.mark.parametrize(("name", "before"), [("memory", ""), ("predictions", "# ")])
def test_a_solution_in_a_test_or_commented_out_is_not_handed_out(root, name, before):
    def paste(cell, _):
        copy = "".join(before + line for line in notebooks.solution().splitlines(True))
        cell.source = f"{copy}\n{cell.source}"

    edit(root, name, paste)
    with pytest.raises(Problem, match=f"'{name}' repeats a solution"):
        write_handout(Course(root), ONE)
