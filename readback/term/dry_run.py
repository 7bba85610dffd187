"""`readback grade --dry-run`: the real run, on a copy of the work and the marks."""

import shutil
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.coursedir import CourseDirectory

from readback.course.folder import STEPS, Course, sqlite_url
from readback.errors import Problem
from readback.gradebook.chapters import ClassStatus, class_status
from readback.gradebook.connection import transaction
from readback.gradebook.database import reading
from readback.gradebook.rows import copy_all
from readback.grading.marks import Marks
from readback.monitor import UNWATCHED, Monitor
from readback.term.grade import grade
from readback.term.pages import outcome_of
from readback.term.summary import Summary


@dataclass(frozen=True)
class CellChange:
    """None is no mark. `why` is the diagnosis that the student would get, if there is one."""

    notebook: str
    cell: str
    before: float | None
    after: float | None
    why: str = ""


@dataclass(frozen=True)
class Change:
    """One student's totals and late penalties. `before` is None if they have no marks yet."""

    before: float | None
    after: float
    cells: list[CellChange]
    penalty_before: float
    penalty_after: float


@dataclass(frozen=True)
class DryRun:
    """`changes` is by student, and `summary` is what `grade` would return."""

    changes: dict[str, Change]
    summary: Summary


def dry_run(
    course: Course,
    chapter: str | int,
    *,
    force: bool = False,
    download: Path | str | None = None,
    worksheet: Path | str | None = None,
    monitor: Monitor = UNWATCHED,
) -> DryRun:
    """Whose marks `grade` would change, and how. Nothing in the course is changed."""
    assignment = course.assignment(chapter)
    with TemporaryDirectory(prefix="readback-dry-run-") as folder:
        with course.lock(f"a preview of grade {assignment}", monitor):
            copy = _copy(course, assignment, Path(folder))
        try:
            before = class_status(copy, assignment)
            summary = grade(
                copy,
                assignment,
                force=force,
                download=download,
                worksheet=worksheet,
                monitor=monitor,
            )
            after = class_status(copy, assignment)
        except Problem as problem:
            if type(problem) is not Problem:
                raise
            said = _with_real_paths(str(problem), copy, course)
            raise (problem if said == str(problem) else Problem(said)) from None
        changes = {student: _change(student, before, after) for student in summary.totals}
    return DryRun({student: each for student, each in changes.items() if each}, summary)


def _copy(course: Course, assignment: str, folder: Path) -> Course:
    """The same root, settings and exchange, with every folder and table that grading writes."""
    config = deepcopy(course.config)
    config.CourseDirectory.update(
        {f"{step}_directory": str(folder / step) for step in STEPS},
        directory_structure=CourseDirectory.directory_structure.default_value,
        db_url=sqlite_url(folder / "gradebook.db"),
    )
    copy = Course(CourseDirectory(config=config))
    copy.original, copy.copies = course, folder / "copies"
    places = [("source", name, ".") for name in course.assignments()]
    for step in ("submitted", "autograded"):
        places += [(step, assignment, student) for student in course.students(step, assignment)]
    for place in places:
        old, new, links = course.path(*place), copy.path(*place), place[0] == "submitted"
        new.parent.mkdir(parents=True, exist_ok=True)
        if old.is_dir() and not (links and old.is_symlink()):
            shutil.copytree(old, new, symlinks=links, copy_function=_copy_file)
        else:
            _copy_file(old, new)
    with reading(course) as db, transaction(copy.directory.db_url, write=True) as new_book:
        copy_all(db, new_book)
    return copy


def _copy_file(old: Path | str, new: Path | str) -> None:
    """A pipe or a device is never opened. It becomes a link, which grading treats the same."""
    if Path(old).is_file():
        shutil.copyfile(old, new)
    else:
        Path(new).symlink_to("nowhere")


def _with_real_paths(text: str, copy: Course, course: Course) -> str:
    for step in STEPS:
        text = text.replace(str(copy.path(step, ".")), str(course.path(step, ".")))
    return text


def _change(student: str, before: ClassStatus, after: ClassStatus) -> Change | None:
    olds = before.students[student].marks if student in before.students else {}
    status, cells = after.students[student], []
    for master in after.masters:
        old, new = olds.get(master.name), status.marks[master.name]
        for name in dict.fromkeys([*master.points, *(old.scores if old else ())]):
            if (was := _score(old, name)) != (now := _score(new, name)):
                outcome = outcome_of(
                    after.record.course, master, student, status.results[master.name]
                )
                failures = [each.result.failure for each in outcome.checks.get(name, [])]
                why = next((each.mistake.title for each in failures if each), "")
                cells.append(CellChange(master.name, name, was, now, why))
    held = [each for each in olds.values() if each.scores.keys() - each.unmarked]
    penalties = round(sum(each.penalty for each in held), 2), round(status.penalty, 2)
    if not cells and penalties[0] == penalties[1]:
        return None
    total = sum(each.total for each in held) if held else None
    return Change(total, status.total or 0, cells, *penalties)


def _score(marks: Marks | None, name: str) -> float | None:
    if marks is None or name in marks.unmarked or name not in marks.scores:
        return None
    return round(marks.scores[name], 2)
