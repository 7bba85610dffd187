"""The record's tables. They hold what happened, and nothing that can be worked out from it.

They stand beside nbgrader's own. A row goes when the student or assignment that it is about does.
Times are in UTC, with no zone, as nbgrader has them.
"""

from datetime import UTC, datetime
from typing import Annotated, Any

from nbgrader import api
from sqlalchemy import JSON, Connection, ForeignKey, Index, String, Text, inspect
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedAsDataclass, mapped_column

VERSION = 2
"""Version 2 added regrade requests, and kinds of arrangement that change a total."""

NBGRADER = api.Base.metadata
COURSE, STUDENT, ASSIGNMENT, NOTEBOOK = (
    NBGRADER.tables[name] for name in ("course", "student", "assignment", "notebook")
)
CELL, GRADE_CELL, TASK_CELL, SOURCE_CELL = (
    NBGRADER.tables[name] for name in ("base_cell", "grade_cells", "task_cells", "source_cell")
)
SUBMISSION, SUBMITTED_NOTEBOOK, GRADE, COMMENT = (
    NBGRADER.tables[name]
    for name in ("submitted_assignment", "submitted_notebook", "grade", "comment")
)


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _of(column: Any, **options: Any) -> Any:
    return mapped_column(ForeignKey(column, ondelete="CASCADE"), index=True, **options)


Name = Annotated[str, mapped_column(String(128))]


class Row(MappedAsDataclass, DeclarativeBase, kw_only=True):
    type_annotation_map = {str: Text}  # noqa: RUF012

    def values(self) -> dict[str, Any]:
        return {column.name: getattr(self, column.name) for column in self.__table__.columns}


class Numbered(Row, kw_only=True):
    """Of two rows, the later has the greater `id`."""

    __abstract__ = True
    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False, default=0)


class RecordRow(Row, kw_only=True):
    """The only row. `serial` counts the writes, which tells an older gradebook from today's."""

    __tablename__ = "readback_record"
    version: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    serial: Mapped[int]


class AttemptRow(Numbered, kw_only=True):
    """Work that came. A student's last attempt is the one that is in submitted/.

    `source` is exchange, canvas, moodle, folder or, for work that was simply put there, submitted.
    `late` is the word of an LMS whose download has no times.
    """

    __tablename__ = "readback_attempt"
    assignment: Mapped[str] = _of(ASSIGNMENT.c.name)
    student: Mapped[str] = _of(STUDENT.c.id)
    time: Mapped[datetime | None]
    digest: Mapped[str]
    source: Mapped[str] = mapped_column(default="submitted")
    late: Mapped[bool] = mapped_column(default=False)


class ResultRow(Numbered, kw_only=True):
    """The outcome of one notebook of an attempt, on one `basis`: a master, its checks and limits.

    `work` is the digest of the files that were run, and `file` that of the graded notebook, which
    has the details for feedback. `grader` is readback, nbgrader, or earlier for a Readback that
    had no record. The dicts are by cell. `subjects` has a hash of what a hand mark there is about.
    """

    __tablename__ = "readback_result"
    attempt: Mapped[int] = _of("readback_attempt.id")
    notebook: Mapped[Name]
    basis: Mapped[str]
    work: Mapped[str]
    file: Mapped[str]
    grader: Mapped[str]
    found: Mapped[bool]
    scores: Mapped[dict[str, float | None]] = mapped_column(JSON)
    answers: Mapped[dict[str, str]] = mapped_column(JSON)
    pictures: Mapped[dict[str, str]] = mapped_column(JSON)
    subjects: Mapped[dict[str, str]] = mapped_column(JSON)
    flags: Mapped[list[dict[str, Any]]] = mapped_column(JSON)


class MarkRow(Numbered, kw_only=True):
    """One person's act on one answer. Rows are only appended, so they are also its history.

    `kind` is mark, override, comment or undo. `points` are added to those of the `ticks`, and are
    out of `worth`. A `comment` of None leaves the one before. `by` is None for a change that was
    made through nbgrader. `result` is what the marker saw. A mark from before the record has none:
    it is for the first result, unless it was already for an `earlier_answer`.
    """

    __tablename__ = "readback_mark"
    book: Mapped[str] = _of(SUBMITTED_NOTEBOOK.c.id)
    cell: Mapped[Name]
    kind: Mapped[str]
    worth: Mapped[float]
    points: Mapped[float | None] = mapped_column(default=None)
    ticks: Mapped[list[int]] = mapped_column(JSON, default_factory=list)
    reason: Mapped[str] = mapped_column(default="")
    comment: Mapped[str | None] = mapped_column(default=None)
    result: Mapped[int | None] = _of("readback_result.id", default=None)
    earlier_answer: Mapped[str | None] = mapped_column(default=None)
    by: Mapped[str | None] = mapped_column(default=None)
    at: Mapped[datetime] = mapped_column(default_factory=now)


class RubricRow(Row, kw_only=True):
    """A question's rubric, from the first tick or edit. Its items are out of `worth`."""

    __tablename__ = "readback_rubric"
    assignment: Mapped[str] = _of(ASSIGNMENT.c.name, primary_key=True)
    notebook: Mapped[Name] = mapped_column(primary_key=True)
    cell: Mapped[Name] = mapped_column(primary_key=True)
    worth: Mapped[float]
    items: Mapped[list[dict[str, Any]]] = mapped_column(JSON)


class ArrangementRow(Numbered, kw_only=True):
    """Something agreed for a student, a chapter or both. `arrangements.Kind` lists the kinds.

    `source` is desk, roster or canvas. What the config arranges is read from there each time.
    """

    __tablename__ = "readback_arrangement"
    kind: Mapped[str]
    assignment: Mapped[str | None] = _of(ASSIGNMENT.c.name, default=None)
    student: Mapped[str | None] = _of(STUDENT.c.id, default=None)
    text: Mapped[str] = mapped_column(default="")
    amount: Mapped[float | None] = mapped_column(default=None)
    until: Mapped[datetime | None] = mapped_column(default=None)
    source: Mapped[str] = mapped_column(default="desk")
    by: Mapped[str] = mapped_column(default="")
    at: Mapped[datetime] = mapped_column(default_factory=now)


class DeliveryRow(Numbered, kw_only=True):
    """What one student was given through one `channel`: exchange, zip or canvas.

    `digest` is that of their status then. Of a delivery from before the record, only the `total`
    is known. For Canvas, `sent` has the assignment's number there, the mark and the names of the
    feedback files, and a row that is not `done` says what was about to be sent. For the others,
    it has what the total was `out_of`.
    """

    __tablename__ = "readback_delivery"
    assignment: Mapped[str] = _of(ASSIGNMENT.c.name)
    student: Mapped[str] = _of(STUDENT.c.id)
    channel: Mapped[str]
    digest: Mapped[str | None]
    total: Mapped[float | None]
    sent: Mapped[dict[str, Any]] = mapped_column(JSON, default_factory=dict)
    done: Mapped[bool] = mapped_column(default=True)
    at: Mapped[datetime] = mapped_column(default_factory=now)


class RequestRow(Numbered, kw_only=True):
    """A student's request to have one `cell` marked again. `points` are what they had been given.

    It is open until it has a `reply`. `given` is the cell's mark once that was written.
    """

    __tablename__ = "readback_request"
    assignment: Mapped[str] = _of(ASSIGNMENT.c.name)
    student: Mapped[str] = _of(STUDENT.c.id)
    notebook: Mapped[Name]
    cell: Mapped[Name]
    points: Mapped[float]
    reason: Mapped[str]
    at: Mapped[datetime] = mapped_column(default_factory=now)
    reply: Mapped[str | None] = mapped_column(default=None)
    given: Mapped[float | None] = mapped_column(default=None)
    by: Mapped[str] = mapped_column(default="")
    replied_at: Mapped[datetime | None] = mapped_column(default=None)


class LooksRow(Row, kw_only=True):
    """How a student's files looked when they were last read. It only saves reading them again."""

    __tablename__ = "readback_looks"
    assignment: Mapped[str] = _of(ASSIGNMENT.c.name, primary_key=True)
    student: Mapped[str] = _of(STUDENT.c.id, primary_key=True)
    submitted: Mapped[str]
    autograded: Mapped[str]


Index("readback_attempt_whose", AttemptRow.assignment, AttemptRow.student)
OURS: list[Any] = [
    each.__table__
    for each in (
        *(RecordRow, AttemptRow, ResultRow, MarkRow),
        *(RubricRow, ArrangementRow, DeliveryRow, RequestRow, LooksRow),
    )
]
"""A table comes after those that it refers to."""


def create(db: Connection) -> None:
    """Those that are missing. nbgrader leaves SQLite's foreign keys off, so triggers cascade."""
    present = {*inspect(db).get_table_names()}
    for table in (each for each in OURS if each.name not in present):
        table.create(db)
        for key in table.foreign_keys if db.dialect.name == "sqlite" else ():
            db.exec_driver_sql(
                f"CREATE TRIGGER {table.name}_{key.parent.name} "
                f"AFTER DELETE ON {key.column.table.name} BEGIN "
                f"DELETE FROM {table.name} WHERE {key.parent.name} = OLD.{key.column.name}; END"
            )
