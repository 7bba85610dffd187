"""Adding rows to the gradebook, many at a time, and copying all of them to another."""

from collections.abc import Iterable, Sequence
from typing import Any

from nbgrader.api import new_uuid
from sqlalchemy import Connection, MetaData, func, inspect, select

from readback.course.folder import Course
from readback.gradebook import tables
from readback.gradebook.tables import (
    ASSIGNMENT,
    COURSE,
    NBGRADER,
    STUDENT,
    Numbered,
    RequestRow,
    Row,
)


def last_id(db: Connection, kind: type[Numbered]) -> int:
    return db.scalar(select(func.max(kind.id))) or 0


def insert(db: Connection, rows: Sequence[Row]) -> None:
    """Rows of one table. Those that have no id yet get the next ones."""
    unnumbered = [row for row in rows if isinstance(row, Numbered) and not row.id]
    last = last_id(db, type(unnumbered[0])) if unnumbered else 0
    for number, row in enumerate(unnumbered, last + 1):
        row.id = number
    if rows:
        table: Any = rows[0].__table__
        db.execute(table.insert(), [row.values() for row in rows])


def add_students(db: Connection, students: Iterable[str]) -> None:
    """Those who are not in the gradebook yet."""
    if new := sorted(set(students).difference(db.scalars(select(STUDENT.c.id)))):
        db.execute(STUDENT.insert(), [{"id": each} for each in new])


def add_assignment(db: Connection, course: Course, name: str) -> None:
    """Unless it is in the gradebook already."""
    if db.scalar(select(ASSIGNMENT.c.id).filter_by(name=name)):
        return
    course_id = course.directory.course_id or "default_course"
    if not db.scalar(select(COURSE.c.id).filter_by(id=course_id)):
        db.execute(COURSE.insert(), {"id": course_id})
    db.execute(ASSIGNMENT.insert(), {"id": new_uuid(), "name": name, "course_id": course_id})


def requests_in(db: Connection, **only: object) -> list[RequestRow]:
    """For a regrade, oldest first."""
    if not inspect(db).has_table(RequestRow.__tablename__):  # Version 1 has none.
        return []
    query = select(RequestRow.__table__).filter_by(**only).order_by(RequestRow.id)
    return [RequestRow(**row) for row in db.execute(query).mappings()]


def is_nbgraders(db: Connection) -> bool:
    return inspect(db).has_table(ASSIGNMENT.name)


def create_nbgraders(db: Connection) -> None:
    """As nbgrader would, but without the seconds that it takes to start `alembic`."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from nbgrader.dbutil import ALEMBIC_DIR

    NBGRADER.create_all(db)
    MigrationContext.configure(db).stamp(ScriptDirectory(ALEMBIC_DIR), "head")


def copy_all(source: Connection, target: Connection) -> None:
    """Make `target` hold what `source` does, whatever kind of database each is."""
    held, others = set(inspect(source).get_table_names()), MetaData()
    others.reflect(source, only=[*held & {"readback_notes"}])
    every = [*NBGRADER.sorted_tables, *tables.OURS, *others.sorted_tables]
    present = set(inspect(target).get_table_names())
    for table in (each for each in reversed(every) if each.name in present):
        target.execute(table.delete())
    if ASSIGNMENT.name not in present:
        create_nbgraders(target)
    if tables.RecordRow.__tablename__ in held:
        tables.create(target)
    others.create_all(target)
    for table in (each for each in every if each.name in held):
        if rows := [*map(dict, source.execute(table.select()).mappings())]:
            target.execute(table.insert(), rows)
