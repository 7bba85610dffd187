"""`readback export`: a row for each student and a column for each graded chapter."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from readback.course.folder import Course
from readback.errors import Problem
from readback.files import replace_file
from readback.flags import Flag, flag
from readback.gradebook.chapters import ClassStatus, chapters_with_work, class_status
from readback.gradebook.database import marks_elsewhere
from readback.gradebook.enrolling import students
from readback.gradebook.status import remarks_on
from readback.gradebook.totals import Total
from readback.lms import canvas, folder, moodle
from readback.lms.grades import Column, Grades, for_import
from readback.lms.spreadsheets import Rows, as_csv
from readback.monitor import UNWATCHED, Monitor
from readback.remedies import advice
from readback.submissions.intake import keep_earlier

FORMATS = ("csv", "canvas", "moodle")


@dataclass(frozen=True)
class Exported:
    """`scores` is by student and then by chapter, with None where the file has no mark.

    `ungraded` has the chapters in which each student's work waits to be graded, and `excused`
    those from which they are excused. Points and scores are multiplied by their chapter's weight.
    `totals` are by student, and drop the lowest marks only if no chapters were named.
    `more` are the further files that an LMS needs. `kept` is where a different file that was at
    `path` has gone.
    """

    points: dict[str, float]
    scores: dict[str, dict[str, float | None]]
    flags: list[Flag]
    ungraded: dict[str, list[str]]
    excused: dict[str, list[str]]
    path: Path | None = None
    more: list[Path] = field(default_factory=list)
    kept: Path | None = None
    totals: dict[str, Total] = field(default_factory=dict)


def export(
    course: Course,
    chapters: Sequence[str | int] | str | int = (),
    *,
    to: Path | str | None = None,
    form: str = "csv",
    zeros: bool = False,
    out_of: float | None = None,
    monitor: Monitor = UNWATCHED,
) -> Exported:
    """Everyone's totals, for some chapters or for all that are graded. No mark is changed.

    With `to`, they are also written there, in the `form` csv, canvas or moodle. `zeros` gives 0
    for missing work. `out_of` scales each chapter to that maximum, before its weight.
    """
    path = Path(to).expanduser() if to else None
    if path and (path.suffix.lower() not in (".csv", ".txt") or path.is_dir()):
        raise Problem(f"{path} is not the name of a CSV file. End it with .csv")
    if form not in FORMATS:
        raise Problem(f"There is no format {form!r}. Choose from: {', '.join(FORMATS)}.")
    if out_of is not None and not 0 < out_of < math.inf:
        raise Problem(f"Marks cannot be out of {out_of:g}. Give a number above 0.")
    typed = [chapters] if isinstance(chapters, str | int) else chapters
    with_work, people = chapters_with_work(course), students(course)
    names = sorted(set(map(course.assignment, typed))) or with_work
    if not (with_work or any(course.students("submitted", name) for name in names)):
        raise Problem(advice("Nothing is graded yet.", "grade", chapter="CHAPTER"))
    grades = Grades([each for each in people if not each.dropped], [], marks_elsewhere(course))
    for name in monitor.each(names, "adding up"):
        everyone = class_status(course, name)
        grades.drop_rules = () if typed else everyone.record.arranged.drop_rules
        grades.columns.append(_column(everyone, out_of, zeros=zeros, for_lms=form != "csv"))
        grades.remarks += _remarks(everyone, out_of, zeros=zeros, for_lms=form != "csv")
    more, kept = _write(path, _files(grades, form), names) if path else ([], None)
    return Exported(
        {column.chapter: column.points for column in grades.columns},
        {
            p.id: {column.chapter: column.score(p.id) for column in grades.columns}
            for p in grades.people
        },
        grades.remarks,
        grades.chapters_by_student("ungraded"),
        grades.chapters_by_student("excused"),
        path,
        more,
        kept,
        {p.id: grades.total(p.id) for p in grades.people},
    )


def _column(everyone: ClassStatus, out_of: float | None, *, zeros: bool, for_lms: bool) -> Column:
    chapter, points = everyone.record.assignment, everyone.points
    if out_of and not points:
        raise Problem(f"{chapter} is worth no points, so it cannot be scaled.")
    scale = everyone.record.arranged.weight(chapter) * (out_of / points if out_of else 1)
    return Column(chapter, everyone.students, points * scale, scale, zeros, for_lms)


def _remarks(
    everyone: ClassStatus, out_of: float | None, *, zeros: bool, for_lms: bool
) -> list[Flag]:
    chapter = everyone.record.assignment
    found = remarks_on(chapter, everyone.students.values())
    if not everyone.masters:
        found.append(flag("no-master", chapter=chapter))
    if missing := [s for s in everyone.having("missing") if everyone.students[s].total is None]:
        kind = "missing-zero" if zeros else "missing-blank"
        found.append(flag(kind, chapter=chapter, count=len(missing)))
    if waiting := everyone.having("to mark"):
        found.append(flag("held" if for_lms else "unmarked", chapter=chapter, count=len(waiting)))
    if out_of and (weight := everyone.record.arranged.weight(chapter)) not in (0, 1):
        found.append(flag("weighted", chapter=chapter, weight=weight, points=weight * out_of))
    return found


def _files(grades: Grades, form: str) -> dict[str, Rows]:
    """By the chapter that each further file is for. The main file has no name."""
    if form == "csv":
        return {"": folder.grade_rows(grades)}
    return for_import(grades, canvas if form == "canvas" else moodle)


def _write(
    path: Path, files: dict[str, Rows], chapters: list[str]
) -> tuple[list[Path], Path | None]:
    """A further file of an earlier export is put away, so that nobody imports its old marks."""
    more = []
    for chapter in chapters:
        further = path.with_stem(f"{path.stem}-more-{chapter}")
        content = as_csv(files[chapter]) if chapter in files else b""
        keep_earlier(further, content)
        if content:
            replace_file(further, content)
            more.append(further)
        elif further.is_file():
            further.unlink()
    kept = keep_earlier(path, content := as_csv(files[""]))
    replace_file(path, content)
    return more, kept


def usual_name(form: str) -> str:
    return "grades.csv" if form == "csv" else f"grades-{form}.csv"
