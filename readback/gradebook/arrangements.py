"""What has been arranged for students and chapters, at the desk, in the config or in Canvas."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Literal

from sqlalchemy import Connection, exists, or_, select

from readback.course.folder import Course
from readback.files import sha256
from readback.gradebook.drop_rules import as_typed, parse_drop_rules
from readback.gradebook.lateness import (
    Due,
    Extension,
    LateSetting,
    extensions_for,
    extra_time,
    has_own_plugin,
    late_policies,
)
from readback.gradebook.rows import insert
from readback.gradebook.tables import ASSIGNMENT, SUBMISSION, ArrangementRow, AttemptRow
from readback.gradebook.totals import DropRule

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
    "missing",  # The share of the points given for missing work, in `amount`, and why, in `text`.
    "drop_lowest",  # As it was typed, in `text`.
    LateSetting,  # In `amount`, for the course or a chapter. `late_days` may be one student's.
]
Whose = tuple[str | None, str | None]
"""An assignment and a student. None stands for all."""
TABLE: Any = ArrangementRow.__table__
FEW = 500
"""Up to so many students are asked for by name."""


class Arrangements:
    """As they were at one moment. It needs no open gradebook after that."""

    def __init__(self, db: Connection, course: Course, only: Collection[str] | None = None) -> None:
        """With `only`, late days can be told for those students alone."""
        self.course = course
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
        self._late_policies = (
            late_policies(course.settings, self._known) if course.settings.late_policies else {}
        )
        self.dropped = {student for kind, _, student in self.rows if kind == "drop" and student}
        """Those who have left the class. Their work and marks are kept, and shown nowhere."""
        self.left_out = {*course.directory.student_id_exclude.split(","), *self.dropped}
        """Those who get no grading and no feedback: the dropped, and `student_id_exclude`."""
        self.has_bank = bool(course.settings.late_days) or any(
            kind == "late_days" and not assignment for kind, assignment, _ in self.rows
        )
        self.late_hand_ins = maybe_late(db, only) if self.has_bank else {}
        """They decide where late days are spent, so with no bank none are read."""

    def version(self, kinds: Iterable[str], assignment: str | None, student: str | None) -> str:
        """It tells whether these are still as a form showed them."""
        rows = (self.rows.get((kind, assignment, student)) for kind in sorted(kinds))
        shown = [row and (row.amount, row.text, row.until) for row in rows]
        return sha256(repr(shown).encode())[:16]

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
        settings = self.course.settings
        if settings.extensions and assignment not in self._configured:
            self._configured[assignment] = extensions_for(
                settings, assignment, self._known, is_chapter=not self.get("quiz", assignment)
            )
        return self._configured.get(assignment, {})

    @cached_property
    def _known(self) -> list[str]:
        return sorted({*self.course.assignments(), *self.deadlines})

    @property
    def drop_lowest(self) -> str:
        """As it is typed at the desk, which overrides the config."""
        row = self.get("drop_lowest")
        return row.text if row else as_typed(self.course.settings.drop_lowest)

    @cached_property
    def drop_rules(self) -> list[DropRule]:
        return parse_drop_rules(self.drop_lowest, self._known)

    def chapters_own(self, name: LateSetting, assignment: str) -> float | None:
        """The desk's or else the config's. Its `late_days` are the most to be spent on it."""
        row = self.get(name, assignment)
        return row.amount if row else self._late_policies.get(assignment, {}).get(name)

    def late_setting(self, name: LateSetting, assignment: str | None = None) -> float:
        """The chapter's own, or else the desk's for the course, or else the config's."""
        if assignment and (own := self.chapters_own(name, assignment)) is not None:
            return own
        row = self.get(name)
        return (row.amount or 0) if row else float(getattr(self.course.settings, name))

    def percent_per_day(self, assignment: str) -> float | None:
        """None leaves the penalty to nbgrader's settings, or to the course's own plugin."""
        name: LateSetting = "late_percent_per_day"
        percent = self.late_setting(name, assignment)
        if self.get(name) or self.chapters_own(name, assignment) is not None:
            return percent
        return percent if percent and not has_own_plugin(self.course) else None

    def late_days(self, student: str) -> int:
        """Their whole bank, spent or not."""
        own = self.get("late_days", None, student)
        return int((own.amount or 0) if own else self.late_setting("late_days"))

    def canvas_deduction(self, assignment: str, student: str) -> float | None:
        """Where Canvas's own late policy takes points, it takes the place of ours."""
        percent = self.amount("deduction", assignment, student)
        return percent if percent is not None and self.course.settings.canvas_course else None

    def extension(self, assignment: str, student: str) -> Extension | None:
        """The desk's for this chapter, or else its one for all chapters, or else the config's."""
        configured = self.configured(assignment).get(student.casefold())
        row = self.get("extension", assignment, student)
        if not (row or self.get("quiz", assignment)):
            row = self.get("extension", None, student)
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
        deadline += extra_time(granted, deadline)
        if self.get("quiz", assignment):
            extra = timedelta(minutes=self.extra_minutes(assignment, student))
            return Due(deadline + extra, timedelta(), can_be_late=False)
        return Due(deadline, timedelta(minutes=self.late_setting("late_grace_minutes", assignment)))

    def extra_minutes(self, quiz: str, student: str) -> float:
        row = self.get("extra time", None, student)
        return (self.amount("quiz", quiz) or 0) * (row.amount or 0) / 100 if row else 0.0


def maybe_late(
    db: Connection, only: Collection[str] | None = None
) -> dict[str, dict[str, datetime]]:
    """By student and chapter, when the last work came, unless that was plainly on time."""
    attempts: Any = AttemptRow.__table__
    other, name, deadline = attempts.alias(), ASSIGNMENT.c.name, ASSIGNMENT.c.duedate

    def none_of(student: Any, *more: Any) -> Any:
        return ~exists().where(other.c.assignment == name, other.c.student == student, *more)

    own_dates = name.in_(select(TABLE.c.assignment).filter_by(kind="due"))
    ours = select(attempts.c.student, name, attempts.c.time).join_from(attempts, ASSIGNMENT)
    ours = ours.where(or_(attempts.c.time > deadline, own_dates))
    ours = ours.where(none_of(attempts.c.student, other.c.id > attempts.c.id))
    # Stock nbgrader's work has no attempt until the record next takes it in.
    whose, handed_in = SUBMISSION.c.student_id, SUBMISSION.c.timestamp
    stock = select(whose, name, handed_in).join_from(SUBMISSION, ASSIGNMENT)
    stock = stock.where(handed_in > deadline, none_of(whose))
    if only is not None and len(only) <= FEW:
        ours, stock = ours.where(attempts.c.student.in_(only)), stock.where(whose.in_(only))
    found: dict[str, dict[str, datetime]] = {}
    for student, assignment, time in db.execute(ours.union_all(stock)):
        if time:
            found.setdefault(student, {})[assignment] = time
    return found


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
