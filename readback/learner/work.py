"""A learner's saved file, and the code in it. Nothing here runs any."""

from contextlib import suppress
from pathlib import Path

from lab.chapter import Chapter
from readback import shipped
from readback.errors import Problem
from readback.limits import MB, SUBMISSION_MB
from readback.reading.notebook import Cell, Notebook, given_in, read_notebook
from readback.reading.selection import Code
from readback.text import decode


def read_work(file: Path) -> Notebook:
    """A notebook, or a .py file as a notebook of one cell."""
    if not file.is_file():
        raise Problem(f"There is no file {file}. Name a notebook or a .py file.")
    if file.stat().st_size > SUBMISSION_MB * MB:
        raise Problem(
            f"{file} is over the limit of {SUBMISSION_MB} MB. Clear its outputs and save it."
        )
    if file.suffix.lower() == ".py":
        return Notebook([Cell("code", decode(file.read_bytes()).replace("\r\n", "\n"))])
    notebook = read_notebook(file.read_bytes())
    if not notebook.cells:
        raise Problem(f"{file} {notebook.damage}. Name a saved notebook or a .py file.")
    return notebook


def _master_cells(chapter: Chapter) -> list[Cell]:
    """None where the masters are withheld."""
    with suppress(Problem, OSError):
        master = shipped.folder("source") / chapter.id / f"{chapter.id}.ipynb"
        return read_notebook(master.read_bytes()).cells
    return []


def code_of(cells: list[Cell], chapter: Chapter) -> Code:
    """Without the master, the notebook's own copy of the given code has to do."""
    given = given_in((not chapter.files and _master_cells(chapter)) or cells)
    names = [exercise.name for exercise in chapter.exercises]
    return Code(cells, given.sources, locked=given.locked, solutions=names)
