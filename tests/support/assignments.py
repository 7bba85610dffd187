"""An instructor's own assignment, in a course that has no word of Readback in its config."""

import shutil

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from readback.course.folder import Course
from tests.support import notebooks
from tests.support.courses import new_course

DOUBLE = "def double(x):\n    return x * 2"


def plain_course(folder):
    root = new_course(folder, chapter="none")
    shutil.rmtree(root / "exchange")
    (root / "nbgrader_config.py").write_text("c = get_config()\n")
    return root


def nbgrader_cell(name, source, make=new_code_cell, **flags):
    about = {"grade_id": name, "schema_version": 3, "grade": False, "solution": False}
    return make(source, id=name, metadata={"nbgrader": about | {"locked": False} | flags})


def own_test(name, visible, hidden="", points=1):
    source = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return nbgrader_cell(name, source, grade=True, locked=True, points=points)


def solution(source=DOUBLE, name="double", **flags):
    source = f"### BEGIN SOLUTION\n{source}\n### END SOLUTION"
    return nbgrader_cell(name, source, solution=True, **flags)


def written(name, points=1):
    return nbgrader_cell(
        name, "Because.", new_markdown_cell, solution=True, grade=True, points=points
    )


def write(root, *cells, name="hw", kernel="python3", files=None):
    cells = cells or (solution(), own_test("two", "assert double(2) == 4"))
    kernelspec = {"name": kernel, "language": "python", "display_name": kernel}
    master = new_notebook(cells=list(cells), metadata={"kernelspec": kernelspec})
    notebooks.save(master, (folder := Course(root).path("source", "hw")) / f"{name}.ipynb")
    put(folder, files or {})


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def hand_in(root, student, *more, name="hw", files=None, **answers):
    course = Course(root)
    notebook = notebooks.load(course.path("release", "hw") / f"{name}.ipynb")
    for cell, source in answers.items():
        notebooks.cell(notebook, cell).source = source
    notebook.cells += more
    notebooks.save(notebook, (folder := course.path("submitted", "hw", student)) / f"{name}.ipynb")
    put(folder, files or {})


def page(root, student):
    return (Course(root).path("feedback", "hw", student) / "hw.html").read_text(encoding="utf-8")


def kinds(summary):
    return {student: sorted(f.kind for f in flags) for student, flags in summary.flags.items()}
