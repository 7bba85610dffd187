"""Plain nbgrader, from a master to a student reading their feedback."""

import getpass

from tests.support import notebooks
from tests.support.courses import marks
from tests.support.notebooks import ONE


def whole_cycle(nbgrader, course, home):
    """`nbgrader(cwd, *arguments)` runs the command. Returns the feedback that was fetched."""
    home.mkdir()
    student = [f"--Exchange.root={course / 'exchange'}", f"--Exchange.cache={home / '.cache'}"]
    nbgrader(course, "generate_assignment", ONE)
    nbgrader(course, "release_assignment", ONE)
    student += ["--course", next((course / "exchange").iterdir()).name]
    nbgrader(home, "fetch_assignment", ONE, *student)

    mine = home / ONE / f"{ONE}.ipynb"
    notebook = notebooks.load(mine)
    assert notebook.cells == notebooks.handout().cells
    notebooks.cell(notebook, "chat").source = notebooks.solution()
    notebooks.cell(notebook, "explain").source = "The app sends it all again."
    notebooks.save(notebook, mine)
    (home / ONE / f"{ONE}.answers.jsonl").write_text(notebooks.answers_file(notebooks.records()))
    assert "Success!" in nbgrader(home, "validate", mine).stdout
    nbgrader(home, "submit", ONE, *student)

    for step in ("collect", "autograde", "generate_feedback", "release_feedback"):
        nbgrader(course, step, ONE)
    nbgrader(home, "fetch_feedback", ONE, *student)
    full = {"memory": 3, "role-tagging": 2, "shared-list": 2, "explain": 0, "predictions": 2}
    assert marks(course) == {getpass.getuser(): full}
    (feedback,) = (home / ONE / "feedback").glob("*/*.html")
    return feedback.read_text(encoding="utf-8")
