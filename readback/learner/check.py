"""`readback check`: the visible checks on a file, picked and run as the grader would."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from lab import chapters
from lab.chapter import Chapter, versions_differ
from lab.checking import Result
from lab.formats import Format
from lab.ui.cards import check_text
from readback import shipped
from readback.errors import Problem
from readback.grading.scenarios import Trial
from readback.limits import MB, SUBMISSION_MB
from readback.masters.cases import Case
from readback.naming import chapter_named
from readback.reading.notebook import Cell, Notebook, given_in, read_notebook
from readback.reading.selection import Code
from readback.sandbox.policy import Policy
from readback.sandbox.workers import Workers
from readback.text import decode

FORMAT = Format("report of checks")
MAX_FILE_MB = SUBMISSION_MB


@dataclass(frozen=True)
class Report:
    chapter: Chapter
    results: list[Result]
    notes: list[str]

    @property
    def passed(self) -> bool:
        return all(result.state == "passed" for result in self.results)

    def as_text(self) -> str:
        passed = sum(result.state == "passed" for result in self.results)
        total = f"{self.chapter.id}: {passed} of {len(self.results)} checks passed."
        return "\n\n".join([*map(check_text, self.results), *self.notes, total])

    def as_data(self) -> dict[str, Any]:
        return FORMAT.stamp(
            {
                "chapter": self.chapter.id,
                "passed": self.passed,
                "checks": [asdict(result) for result in self.results],
                "notes": self.notes,
            }
        )


def read_work(file: Path) -> Notebook:
    """A notebook, or a .py file as a notebook of one cell."""
    if not file.is_file():
        raise Problem(f"There is no file {file}. Name a notebook or a .py file.")
    if file.stat().st_size > MAX_FILE_MB * MB:
        raise Problem(
            f"{file} is over the limit of {MAX_FILE_MB} MB. Clear its outputs and save it."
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


def given_code(chapter: Chapter) -> list[str]:
    return given_in(_master_cells(chapter)).sources


def code_of(cells: list[Cell], chapter: Chapter) -> Code:
    """Without the master, the notebook's own copy of the given code has to do."""
    given = given_in(_master_cells(chapter) or cells)
    names = [exercise.name for exercise in chapter.exercises]
    return Code(cells, given.sources, locked=given.locked, solutions=names)


def check_cells(cells: list[Cell], chapter: Chapter, workers: Workers) -> Report:
    code, trial = code_of(cells, chapter), Trial(workers, chapter)
    results: list[Result] = []
    for exercise in chapter.exercises:
        cases = [Case(check) for check in exercise.checks]
        results += trial.run(exercise, code.pick(exercise), cases).values()
    return Report(chapter, results, trial.notes)


def check_file(file: Path, chapter: str | None = None) -> Report:
    notebook = read_work(file)
    mark = notebook.mark
    typed = chapter or (mark.chapter if mark else None)
    if typed is None:
        raise Problem(f"{file} does not say which chapter it is. Add, for example, --chapter 1.")
    loaded = chapters.load(chapter_named(typed, chapters.ids()))
    with Workers(Policy()) as workers:
        report = check_cells(notebook.cells, loaded, workers)
    if notebook.damage:
        report.notes.append(f"{file} {notebook.damage}.")
    if mark and mark.chapter == loaded.id and versions_differ(mark.version, loaded.version):
        report.notes.append(
            f"The notebook expects checks of version {mark.version}; these are {loaded.version}."
        )
    return report
