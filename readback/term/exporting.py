"""`readback export`: a row for each student and a column for each graded chapter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from readback.course import Course
from readback.errors import Problem
from readback.files import replace_file
from readback.grading.gradebook import Recorder
from readback.progress import with_bar
from readback.roster.enrolling import enrolled
from readback.roster.people import Person
from readback.submissions.intake import earlier_place
from readback.term.spreadsheets import Cell, as_csv
from readback.term.standing import graded_assignments, standings

Rows = list[Sequence[Cell]]


@dataclass(frozen=True)
class Sheet:
    """A score is None where nothing was handed in."""

    points: dict[str, float]
    scores: dict[Person, list[float | None]]
    remarks: list[str]


def _plain(sheet: Sheet) -> Rows:
    return [
        ["id", "last_name", "first_name", "email", *sheet.points, "total"],
        *(
            [p.id, p.last_name, p.first_name, p.email, *scores, sum(filter(None, scores))]
            for p, scores in sheet.scores.items()
        ),
    ]


def _canvas(sheet: Sheet) -> Rows:
    """Canvas needs these five columns first. It goes by ID, and failing that by login or name."""
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *sheet.points],
        ["    Points Possible", "", "", "", "", *sheet.points.values()],
        *(
            [
                ", ".join(filter(None, [p.last_name, p.first_name])) or p.id,
                p.lms_user_id,
                "",
                p.id,
                "",
                *scores,
            ]
            for p, scores in sheet.scores.items()
        ),
    ]


def _moodle(sheet: Sheet) -> Rows:
    """Moodle cannot place a row whose identifying cell is blank, so there must be none."""
    by_email = any(each.email for each in sheet.scores)
    if without := [each.id for each in sheet.scores if by_email and not each.email]:
        sheet.remarks.append(f"Left out, having no email address: {', '.join(without)}.")
    key = "Email address" if by_email else "Username"
    sheet.remarks.append(f"In Moodle's grade import, map from and to {key}.")
    return [
        [key, "First name", "Last name", *sheet.points],
        *(
            [p.email if by_email else p.id, p.first_name, p.last_name, *scores]
            for p, scores in sheet.scores.items()
            if p.email or not by_email
        ),
    ]


FORMATS: dict[str, Callable[[Sheet], Rows]] = {"csv": _plain, "canvas": _canvas, "moodle": _moodle}


def grade_sheet(course: Course, assignments: Sequence[str], *, zeros: bool) -> Sheet:
    with Recorder(course) as recorder:
        people = recorder.patiently(enrolled)
    sheet = Sheet({}, {person: [] for person in people}, [])
    for name in with_bar(assignments, "Adding up"):
        parts = standings(course, name)
        sheet.points[name] = sum(sum(part.master.points.values()) for part in parts)
        missing = waiting = 0
        for person, scores in sheet.scores.items():
            marks = [part.marks[person.id] for part in parts if person.id in part.marks]
            scores.append(sum(each.total for each in marks) if marks or zeros else None)
            missing += not marks
            waiting += any(each.unmarked for each in marks)
        if missing:
            how = "get 0" if zeros else "are left blank (--zeros gives them 0)"
            sheet.remarks.append(f"{name}: {missing} with nothing graded {how}.")
        if waiting:
            sheet.remarks.append(
                f"{name}: {waiting} have answers not marked yet, which count as 0."
            )
    return sheet


def export(
    course: Course, form: str, to: Path, chapters: Sequence[str] = (), *, zeros: bool = False
) -> list[str]:
    """A different file that is already at `to` is kept. Returns what was done, in words."""
    if to.suffix.lower() not in (".csv", ".txt") or to.is_dir():
        raise Problem(f"{to} is not the name of a CSV file. End it with .csv")
    with course.lock():
        assignments = sorted(set(map(course.assignment, chapters))) or graded_assignments(course)
        if not assignments:
            raise Problem("Nothing is graded yet. Run `readback grade` on a chapter first.")
        sheet = grade_sheet(course, assignments, zeros=zeros)
    content = as_csv(FORMATS[form](sheet))
    if to.is_file() and to.read_bytes() != content:
        (shelf := earlier_place(to)).mkdir()
        replace_file(shelf / to.name, to.read_bytes())
        sheet.remarks.append(f"The file that was there is kept as {shelf / to.name}")
    replace_file(to, content)
    return [f"Wrote the grades for {', '.join(assignments)} to {to}", *sheet.remarks]
