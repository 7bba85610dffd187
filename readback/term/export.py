"""`readback export`: a row for each student and a column for each graded chapter."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from readback.course.folder import Course
from readback.errors import Problem
from readback.files import replace_file
from readback.flags import Flag, flag
from readback.gradebook import notes
from readback.gradebook.enrolling import enrolled
from readback.gradebook.recorder import Recorder
from readback.lms import canvas, folder, moodle
from readback.lms.spreadsheets import Rows, Sheet, as_csv
from readback.monitor import UNWATCHED, Monitor
from readback.submissions.intake import keep_earlier
from readback.term.standing import graded_assignments, remarks_on, standings, totals

FORMATS: dict[str, Callable[[Sheet], Rows]] = {
    "csv": folder.grade_rows,
    "canvas": canvas.grade_rows,
    "moodle": moodle.grade_rows,
}


@dataclass(frozen=True)
class Exported:
    """`scores` is by student and then by chapter, with None where nothing is graded.

    `ungraded` has the chapters in which each student's work waits to be graded, and `excused`
    those from which they are excused. Points and scores are multiplied by their chapter's weight.
    `kept` is where a different file that was at `path` has gone.
    """

    points: dict[str, float]
    scores: dict[str, dict[str, float | None]]
    flags: list[Flag]
    path: Path | None = None
    kept: Path | None = None
    ungraded: dict[str, list[str]] = field(default_factory=dict)
    excused: dict[str, list[str]] = field(default_factory=dict)


def grade_sheet(
    course: Course, assignments: Sequence[str], *, zeros: bool, monitor: Monitor = UNWATCHED
) -> Sheet:
    dropped = course.dropped
    with Recorder(course) as recorder:
        people = [each for each in recorder.patiently(enrolled) if each.id not in dropped]
        sections = recorder.patiently(lambda gradebook: notes.sections(gradebook.db))
    sheet = Sheet({}, {person: [] for person in people}, [], sections=sections)
    for name in monitor.each(assignments, "adding up"):
        parts = standings(course, name)
        weight, excused = parts[0].weight, parts[0].excused
        sheet.points[name] = weight * sum(sum(part.master.points.values()) for part in parts)
        marked, ungraded = totals(parts), {student for part in parts for student in part.waiting}
        blank = {each.id for each in people} - marked.keys() - ungraded - course.excluded - excused
        for person, scores in sheet.scores.items():
            nothing = 0.0 if zeros and person.id in blank else None
            scores.append(weight * marked[person.id].total if person.id in marked else nothing)
        for student in sorted(ungraded):
            sheet.ungraded.setdefault(student, []).append(name)
        for student in sorted(excused - dropped):
            sheet.excused.setdefault(student, []).append(name)
        sheet.remarks.extend(remarks_on(name, parts))
        if blank:
            kind = "missing-zero" if zeros else "missing-blank"
            sheet.remarks.append(flag(kind, chapter=name, count=len(blank)))
        if unmarked := {who for part in parts for who, m in part.marks.items() if m.unmarked}:
            sheet.remarks.append(flag("unmarked", chapter=name, count=len(unmarked)))
    return sheet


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
    for missing work. `out_of` scales each chapter to that maximum.
    """
    path, kept = Path(to).expanduser() if to else None, None
    if path and (path.suffix.lower() not in (".csv", ".txt") or path.is_dir()):
        raise Problem(f"{path} is not the name of a CSV file. End it with .csv")
    if form not in FORMATS:
        raise Problem(f"There is no format {form!r}. Choose from: {', '.join(FORMATS)}.")
    if out_of is not None and not 0 < out_of < math.inf:
        raise Problem(f"Marks cannot be out of {out_of:g}. Give a number above 0.")
    with course.lock("export", monitor):
        typed = [chapters] if isinstance(chapters, str | int) else chapters
        assignments = sorted(set(map(course.assignment, typed))) or graded_assignments(course)
        if not assignments or not course.has_gradebook:
            raise Problem("Nothing is graded yet. Run `readback grade` on a chapter first.")
        sheet = grade_sheet(course, assignments, zeros=zeros, monitor=monitor)
    sheet = sheet.scaled(out_of) if out_of else sheet
    if path:
        kept = keep_earlier(path, content := as_csv(FORMATS[form](sheet)))
        replace_file(path, content)
    scores = {p.id: dict(zip(sheet.points, row, strict=True)) for p, row in sheet.scores.items()}
    return Exported(sheet.points, scores, sheet.remarks, path, kept, sheet.ungraded, sheet.excused)


def usual_name(form: str) -> str:
    return "grades.csv" if form == "csv" else f"grades-{form}.csv"
