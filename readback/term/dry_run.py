"""`readback grade --dry-run`: the real run, on a copy of the work and the marks."""

import shutil
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.api import Base
from nbgrader.coursedir import CourseDirectory

from readback.course.folder import STEPS, Course
from readback.errors import Problem
from readback.gradebook import notes
from readback.gradebook.recorder import Recorder
from readback.grading.marks import Marks
from readback.monitor import UNWATCHED, Monitor
from readback.term.grade import grade
from readback.term.standing import Standing, standings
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
        with course.lock(f"grade {assignment} --dry-run", monitor):
            copy = _copy(course, assignment, Path(folder))
        try:
            before = standings(copy, assignment)
            summary = grade(
                copy,
                assignment,
                force=force,
                download=download,
                worksheet=worksheet,
                monitor=monitor,
            )
            after = standings(copy, assignment)
        except Problem as problem:
            if type(problem) is not Problem:
                raise
            raise Problem(_with_real_paths(str(problem), copy, course)) from None
        changes = {student: _change(student, before, after) for student in summary.totals}
    return DryRun({student: each for student, each in changes.items() if each}, summary)


def _copy(course: Course, assignment: str, folder: Path) -> Course:
    """The same root, settings and exchange, with every folder and table that grading writes."""
    config = deepcopy(course.config)
    config.CourseDirectory.update(
        {f"{step}_directory": str(folder / step) for step in STEPS},
        directory_structure=CourseDirectory.directory_structure.default_value,
        db_url=f"sqlite:///{folder / 'gradebook.db'}",
    )
    copy = Course(CourseDirectory(config=config))
    copy.original = course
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
    if course.has_gradebook:
        with Recorder(course) as recorder, copy.gradebook() as new_book:
            for table in Base.metadata.sorted_tables:
                new_book.db.execute(table.delete())
                if rows := recorder.rows(table):
                    new_book.db.execute(table.insert(), rows)
            if recorder.patiently(lambda gradebook: notes.exist(gradebook.db)):
                notes.TABLE.create(new_book.db.connection())
                if rows := recorder.rows(notes.TABLE):
                    new_book.db.execute(notes.TABLE.insert(), rows)
            new_book.db.commit()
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


def _change(student: str, before: list[Standing], after: list[Standing]) -> Change | None:
    olds = [each.marks.get(student) or each.earlier.get(student) for each in before]
    news = [each.marks.get(student, Marks()) for each in after]
    cells = []
    for standing, old, new in zip(after, olds, news, strict=True):
        for name in dict.fromkeys([*standing.master.points, *(old.scores if old else ())]):
            if (was := _score(old, name)) != (now := _score(new, name)):
                outcome = standing.outcome(student)
                failures = (
                    [s.result.failure for s in outcome.checks.get(name, [])] if outcome else []
                )
                why = next((each.mistake.title for each in failures if each), "")
                cells.append(CellChange(standing.master.name, name, was, now, why))
    held = [each for each in olds if each and each.scores.keys() - each.unmarked]
    penalties = [round(sum(each.penalty for each in some), 2) for some in (held, news)]
    if not cells and penalties[0] == penalties[1]:
        return None
    total = sum(each.total for each in held) if held else None
    return Change(total, sum(each.total for each in news), cells, *penalties)


def _score(marks: Marks | None, name: str) -> float | None:
    if marks is None or name in marks.unmarked or name not in marks.scores:
        return None
    return round(marks.scores[name], 2)
