"""`readback check`: the visible checks on a file, picked and run as the grader would.

With --json it prints `chapter`, `passed`, `notes` and `checks`, each with `check`, `sentence`,
`state`, `failure`, `printed` and `figures`. `not_run`, if present, names the test cells that only
the notebook can run. A file may have 50 MB.
"""

import ast
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from lab import chapters
from lab._lesson.formats import Format
from lab._ui.cards import check_text
from lab.chapter import Chapter
from lab.checking import CheckFault, Result
from readback.errors import Problem
from readback.grading.in_order import Retrial, WorkFolder
from readback.grading.scenarios import Trial
from readback.learner.confined import confined_chapter, files_beside
from readback.learner.work import code_of, read_work
from readback.limits import FILES, MB, Room
from readback.masters.cases import CheckCall
from readback.monitor import UNWATCHED, Monitor
from readback.naming import chapter_named
from readback.reading.notebook import Cell
from readback.reading.statements import parse_cell
from readback.sandbox.policy import Policy
from readback.sandbox.workers import Workers
from readback.submissions.files import Refused, on_disk, read_folder
from readback.text import printable

FORMAT = Format("report of checks")


@dataclass(frozen=True)
class CheckReport:
    """`not_run` names the test cells that only the notebook itself can run."""

    chapter: Chapter
    results: list[Result]
    notes: list[str]
    not_run: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return all(result.state == "passed" for result in self.results)

    def as_text(self) -> str:
        passed = sum(result.state == "passed" for result in self.results)
        total = f"{self.chapter.id}: {passed} of {len(self.results)} checks passed."
        if self.not_run:
            total += f" Not run here, so run them in the notebook: {', '.join(self.not_run)}."
        return "\n\n".join([*map(check_text, self.results), *self.notes, total])

    def as_data(self) -> dict[str, Any]:
        return FORMAT.stamp(
            {
                "chapter": self.chapter.id,
                "passed": self.passed,
                "checks": [asdict(result) for result in self.results],
                "notes": self.notes,
                **({"not_run": self.not_run} if self.not_run else {}),
            }
        )


def _folder(file: Path) -> WorkFolder:
    """What would be handed in with a file. Of a folder too large for that, only its modules."""
    try:
        contents = on_disk(read_folder(file.resolve().parent, Room()).contents)
    except Refused:
        modules = [each for each in sorted(file.parent.glob("*.py"))[:FILES] if each.is_file()]
        contents = {each.name: each.read_bytes() for each in modules if each.stat().st_size < MB}
    return WorkFolder({path: content for path, content in contents.items() if path != file.name})


def check_cells(
    cells: list[Cell],
    chapter: Chapter,
    workers: Workers,
    files: Callable[[], WorkFolder] = WorkFolder,
) -> CheckReport:
    code = code_of(cells, chapter)
    trial = Retrial(Trial(workers, chapter), workers, code, files)
    results: list[Result] = []
    notes: list[str] = []
    for exercise in chapter.exercises:
        cases = [CheckCall(check) for check in exercise.checks]
        verdict = trial.run(exercise, code.pick(exercise), cases)
        results += verdict.results.values()
        if verdict.stop is not None:
            notes.append(verdict.how(exercise))
        notes += verdict.notes
    return CheckReport(chapter, results, list(dict.fromkeys(notes)))


def _was_run(test: Cell, chapter: Chapter, calls: list[str]) -> bool:
    known = (
        "lesson.predictions(",
        *(f"lesson.check({id!r}," for id in chapter.check_by_id),
        *calls,
    )
    statements = parse_cell(test.source).statements
    return all(ast.unparse(each.node).startswith(known) for each in statements)


def check_file(file: Path, chapter: str | None = None, monitor: Monitor = UNWATCHED) -> CheckReport:
    notebook = read_work(file)
    mark = notebook.mark
    typed = chapter or (mark.chapter if mark else None)
    if typed is None:
        raise Problem(f"{file} does not say which chapter it is. Add, for example, --chapter 1.")
    beside = [path.stem[2:].replace("_", "-") for path in file.parent.glob("ch[0-9][0-9]_*")]
    known = sorted({*chapters.ids(), *(n for n in beside if "." not in n)})
    if not chapter and typed not in known:
        raise Problem(
            f"There is no chapter {typed!r} here. A course's own chapter needs "
            f"{printable(chapters.module_of(typed))}.py in the notebook's folder."
        )
    name = chapter_named(typed, known)
    sources = [cell.source for cell in notebook.cells if cell.kind == "code"]
    with Workers(Policy()) as workers:
        workers.prepare(monitor)
        files = files_beside(file.parent, name, sources)
        found = confined_chapter(name, files, workers) if files else None
        version = mark.version if mark and mark.chapter == name else None
        with found or nullcontext((chapters.load(name).as_of(version), [])) as (loaded, calls):
            try:
                report = check_cells(notebook.cells, loaded, workers, cache(lambda: _folder(file)))
            except CheckFault as fault:
                raise Problem(f"{fault.__context__ or fault}. Tell your instructor.") from None
    tests = [cell for cell in notebook.cells if cell.role == "test" and cell.kind == "code"]
    report = replace(report, not_run=[c.names[0] for c in tests if not _was_run(c, loaded, calls)])
    if notebook.damage:
        report.notes.append(f"{file} {notebook.damage}.")
    if mark and mark.chapter == loaded.id and not loaded.serves(mark.version):
        report.notes.append(
            f"The notebook expects checks of version {mark.version}; these are {loaded.version}."
        )
    return report
