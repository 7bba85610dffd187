"""What has been arranged for students and chapters, at the desk, in the config or in Canvas."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import Connection, select

from readback.course.folder import Course
from readback.gradebook.lateness import Due, Extension, extensions_for, extra_time, grace
from readback.gradebook.rows import insert
from readback.gradebook.tables import ASSIGNMENT, SUBMISSION, ArrangementRow

Kind = Literal[
    "extension",  # Seconds in `amount`, or a deadline in `until`. `text` is as it was typed.
    "excuse",  # The reason, in `text`.
    "drop",
    "weight",  # In `amount`.
    "section",  # In `text`.
    "terms",  # What a hand-in is shown, in `text`, and the most attempts, in `amount`.
    "attempts",  # How many a student was given back, in `amount`.
    "regrades",  # For how many days after a return one may be asked for, in `amount`.
    "quiz",  # When it opens, in `until`, its minutes, in `amount`, and its room code, in `text`.
    "extra time",  # The percent that is added to a quiz's minutes, in `amount`.
    "due",  # A student's own due date in Canvas, in `until`. None is no deadline.
    "deduction",  # The percent of the points that Canvas takes from a late student, in `amount`.
    "floor",  # The percent of the points below which Canvas takes nothing, in `amount`.
]
Whose = tuple[str | None, str | None]
"""An assignment and a student. None stands for all."""
TABLE: Any = ArrangementRow.__table__


class Arrangements:
    """As they were at one moment. It needs no open gradebook after that."""

    def __init__(self, db: Connection, course: Course) -> None:
        self._course = course
        rows: Any = db.execute(TABLE.select()).all()
        self.rows: dict[tuple[str, str | None, str | None], ArrangementRow] = {
            (row.kind, row.assignment, row.student): row for row in rows
        }
        self.deadlines: dict[str, datetime | None] = dict(
            db.execute(select(ASSIGNMENT.c.name, ASSIGNMENT.c.duedate)).all()
        )
        query = select(ASSIGNMENT.c.name, SUBMISSION.c.student_id, SUBMISSION.c.extension)
        query = query.join_from(SUBMISSION, ASSIGNMENT).where(SUBMISSION.c.extension.is_not(None))
        self._nbgraders = {(name, student): extra for name, student, extra in db.execute(query)}
        self._configured: dict[str, dict[str, Extension]] = {}
        self.dropped = {student for kind, _, student in self.rows if kind == "drop" and student}
        """Those who have left the class. Their work and marks are kept, and shown nowhere."""
        self.left_out = {*course.directory.student_id_exclude.split(","), *self.dropped}
        """Those who get no grading and no feedback: the dropped, and `student_id_exclude`."""

    def get(
        self, kind: Kind, assignment: str | None = None, student: str | None = None
    ) -> ArrangementRow | None:
        return self.rows.get((kind, assignment, student))

    def amount(self, kind: Kind, assignment: str, student: str | None = None) -> float | None:
        return row.amount if (row := self.get(kind, assignment, student)) else None

    def weight(self, assignment: str) -> float:
        return 1.0 if (weight := self.amount("weight", assignment)) is None else weight

    def section(self, student: str) -> str:
        return row.text if (row := self.get("section", None, student)) else ""

    def configured(self, assignment: str) -> dict[str, Extension]:
        """The config's extensions, by student id in lower case."""
        course = self._course
        if course.settings.extensions and assignment not in self._configured:
            known = sorted({*course.assignments(), *self.deadlines})
            self._configured[assignment] = extensions_for(course.settings, assignment, known)
        return self._configured.get(assignment, {})

    def extension(self, assignment: str, student: str) -> Extension | None:
        """The desk's for this chapter, or else its one for all chapters, or else the config's."""
        configured = self.configured(assignment).get(student.casefold())
        row = self.get("extension", assignment, student) or self.get("extension", None, student)
        return (row.until or timedelta(seconds=row.amount or 0)) if row else configured

    def deadline_of(self, assignment: str, student: str) -> datetime | None:
        """One student's deadline before any extension: their own in Canvas, or the class's."""
        usual, own = self.deadlines.get(assignment), self.get("due", assignment, student)
        return own.until if own and usual else usual

    def due(self, assignment: str, student: str) -> Due | None:
        """With no extension of ours, one that was granted through nbgrader counts."""
        granted = self.extension(assignment, student)
        if not (deadline := self.deadline_of(assignment, student)):
            return None
        if granted is None:
            granted = self._nbgraders.get((assignment, student), timedelta())
        return Due(deadline + extra_time(granted, deadline), grace(self._course.settings))


def set_deadline(db: Connection, assignment: str, deadline: datetime | None) -> None:
    """nbgrader fails on an extension of no deadline, so its own go with the deadline."""
    db.execute(ASSIGNMENT.update().filter_by(name=assignment).values(duedate=deadline))
    if deadline is None:
        within = select(ASSIGNMENT.c.id).filter_by(name=assignment).scalar_subquery()
        db.execute(SUBMISSION.update().filter_by(assignment_id=within).values(extension=None))


def arrange(
    db: Connection, kind: Kind, scope: Iterable[Whose], rows: Iterable[ArrangementRow]
) -> None:
    """Make `rows` the only arrangements of this kind within `scope`."""
    scope, new = set(scope), {(row.assignment, row.student): row for row in rows}
    for old in db.execute(TABLE.select().filter_by(kind=kind)).all():
        if (whose := (old.assignment, old.student)) in scope:
            terms = ("text", "amount", "until", "source")
            if whose in new and all(getattr(old, n) == getattr(new[whose], n) for n in terms):
                del new[whose]
            else:
                db.execute(TABLE.delete().filter_by(id=old.id))
    insert(db, [*new.values()])
