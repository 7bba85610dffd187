"""One student's rows in a gradebook of any version, found by following its foreign keys."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import ColumnElement, Connection, MetaData, Table, or_, select

from readback.course.folder import sqlite_url
from readback.gradebook.connection import PATIENCE_SECONDS, explained, transaction

Rows = dict[str, list[dict[str, Any]]]
"""By table."""


def _theirs(db: Connection, student: str) -> dict[Table, ColumnElement[bool]]:
    """A table comes after those that it refers to."""
    (schema := MetaData()).reflect(db)
    found: dict[Table, ColumnElement[bool]] = {}
    for table in schema.sorted_tables:
        own = ("id",) if table.name == "student" else ("student", "student_id")
        tests: list[Any] = [table.c[name] == student for name in own if name in table.c]
        for key in (each for each in table.foreign_keys if each.column.table in found):
            tests.append(key.parent.in_(select(key.column).where(found[key.column.table])))
        if tests:
            found[table] = or_(*tests)
    return found


def rows_of(db: Connection, student: str) -> Rows:
    found = {
        table.name: [*map(dict, db.execute(table.select().where(test)).mappings())]
        for table, test in _theirs(db, student).items()
    }
    return {name: rows for name, rows in found.items() if rows}


def others_words(db: Connection, student: str) -> Iterator[str]:
    """What people typed in the rows that are about other students."""
    for table, test in _theirs(db, student).items():
        for name in {"comment", "manual_comment", "reason", "reply", "text", "by"} & {
            *table.c.keys()
        }:
            query = select(table.c[name]).distinct().where(test.is_not(True))
            yield from filter(None, db.scalars(query))


def delete_rows(db: Connection, student: str) -> None:
    if db.dialect.name == "sqlite":
        db.exec_driver_sql("PRAGMA secure_delete = ON")
    for table, test in reversed(_theirs(db, student).items()):
        db.execute(table.delete().where(test))


def vacuum(file: Path) -> None:
    """SQLite keeps what was deleted or replaced in free pages, until it is told to rebuild."""
    with explained(), closing(sqlite3.connect(file, PATIENCE_SECONDS, isolation_level=None)) as db:
        db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def _as_file(content: bytes) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "gradebook.db")).write_bytes(content)
        yield file


def rows_in_copy(content: bytes, student: str) -> Rows:
    with _as_file(content) as file, transaction(sqlite_url(file), write=False) as db:
        return rows_of(db, student)


def copy_without(content: bytes, student: str) -> bytes:
    with _as_file(content) as file:
        with transaction(sqlite_url(file), write=True) as db:
            delete_rows(db, student)
        vacuum(file)
        return file.read_bytes()


def has_remains(content: bytes, student: str) -> bool:
    """Whether its free pages have the id, as they do after nbgrader removes a student."""
    count = content.count(student.encode())
    return count > 0 and copy_without(content, student).count(student.encode()) < count
