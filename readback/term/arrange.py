"""Giving and withdrawing extensions, excuses, marks for missing work, weights and sections."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import Connection, select

from readback.course.deadlines import EXAMPLE
from readback.course.folder import Course
from readback.errors import Problem, no_student
from readback.gradebook.arrangements import Arrangements, arrange
from readback.gradebook.chapters import class_status, show_penalties
from readback.gradebook.database import writing
from readback.gradebook.lateness import EVERY_CHAPTER, parse_extension
from readback.gradebook.people import MAX_FIELD
from readback.gradebook.rows import add_assignment
from readback.gradebook.tables import ASSIGNMENT, STUDENT, SUBMISSION, ArrangementRow

MAX_WEIGHT = 100
MAX_WORDS = 500


def extend(course: Course, student: str, chapter: str | int, until: str, by: str = "") -> None:
    """`until` is "2 days" or a deadline of their own, and nothing withdraws the extension.

    `chapter` may be "*", for all. This overrides an extension in nbgrader_config.py.
    """
    assignment = None if chapter == EVERY_CHAPTER else course.assignment(chapter)
    row = ArrangementRow(
        kind="extension", assignment=assignment, student=student, text=until.strip(), by=by
    )
    try:
        granted = parse_extension(row.text, course.settings.timezone) if row.text else timedelta()
    except ValueError as error:
        how = f'Write "2 days", "36 hours" or {EXAMPLE}.'
        raise Problem(f"{row.text[:60]!r} cannot be used, as {error}. {how}") from None
    with arranging(course, assignment, student) as db:
        if isinstance(granted, timedelta):
            row.amount = granted.total_seconds()
        else:
            every = Arrangements(db, course).deadlines.items()
            deadlines = [due for name, due in every if due and assignment in (None, name)]
            if deadlines and granted <= min(deadlines):
                raise Problem(
                    f"{row.text} is not after the class's deadline, so it extends nothing."
                )
            row.until = granted
        arrange(db, "extension", [(assignment, student)], [row] if row.text else [])
        if assignment:  # It takes the place of one that was granted through nbgrader.
            within = select(ASSIGNMENT.c.id).filter_by(name=assignment).scalar_subquery()
            theirs = SUBMISSION.update().filter_by(student_id=student, assignment_id=within)
            db.execute(theirs.values(extension=None))
    show_penalties(course, [student])


def excuse(course: Course, student: str, chapter: str | int, reason: str, by: str = "") -> None:
    """The chapter no longer counts for or against this student. No reason takes the excuse back."""
    assignment, text = course.assignment(chapter), one_line(reason, MAX_WORDS)
    row = ArrangementRow(kind="excuse", assignment=assignment, student=student, text=text, by=by)
    with arranging(course, assignment, student) as db:
        arrange(db, "excuse", [(assignment, student)], [row] if text else [])
    show_penalties(course, [student])


def mark_missing(
    course: Course,
    student: str,
    chapter: str | int,
    points: float | None,
    reason: str = "",
    by: str = "",
) -> None:
    """A mark for work that never came. None takes it back, and work that comes takes its place."""
    assignment, text = course.assignment(chapter), one_line(reason, MAX_WORDS)
    row = ArrangementRow(kind="missing", assignment=assignment, student=student, text=text, by=by)
    if points is not None:
        status = class_status(course, assignment, [student]).students[student]
        if status.state != "missing":
            why = {"excused": "is excused from", "left out": "is left out of"}
            how = why.get(status.state, "has work in")
            raise Problem(f"{student} {how} {assignment}, so nothing is missing.")
        if not 0 <= points <= status.out_of:
            raise Problem(f"A mark for {assignment} is a number from 0 to {status.out_of:g}.")
        if not text:
            raise Problem("Give a reason for this mark. The student is shown it.")
        row.amount = points and points / status.out_of
    with arranging(course, assignment, student) as db:
        arrange(db, "missing", [(assignment, student)], [] if points is None else [row])


def weigh(course: Course, chapter: str | int, weight: float, by: str = "") -> None:
    """Exports multiply the chapter's marks and points by `weight`."""
    if not 0 <= weight <= MAX_WEIGHT:
        raise Problem(f"A weight is a number from 0 to {MAX_WEIGHT}.")
    assignment = course.assignment(chapter)
    row = ArrangementRow(kind="weight", assignment=assignment, amount=weight, by=by)
    with arranging(course, assignment, None) as db:
        arrange(db, "weight", [(assignment, None)], [] if weight == 1 else [row])
    show_penalties(course)


def set_section(course: Course, student: str, section: str, by: str = "") -> None:
    row = ArrangementRow(kind="section", student=student, text=one_line(section, MAX_FIELD), by=by)
    with arranging(course, None, student) as db:
        arrange(db, "section", [(None, student)], [row] if row.text else [])


def one_line(text: str, most: int) -> str:
    if len(text := " ".join(text.split())) > most:
        raise Problem(f"{text[:30]!r}… is longer than {most} characters.")
    return text


@contextmanager
def arranging(course: Course, assignment: str | None, student: str | None) -> Iterator[Connection]:
    with writing(course) as db:
        if student is not None and not db.scalar(select(STUDENT.c.id).filter_by(id=student)):
            raise no_student(student)
        if assignment:
            add_assignment(db, course, assignment)
        yield db
