"""Putting a copy of the gradebook back in its place."""

import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, func, select, update

from readback.course.folder import Course, sqlite_url
from readback.errors import Problem
from readback.gradebook import copies, migration
from readback.gradebook.connection import Damaged, check_whole, copy_file, transaction
from readback.gradebook.database import serial_of
from readback.gradebook.rows import copy_all, insert, is_nbgraders
from readback.gradebook.tables import ASSIGNMENT, STUDENT, DeliveryRow, RecordRow


def is_gradebook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def restore_gradebook(course: Course, copy: Path, kept: Path) -> None:
    """Whatever was in its place, even half a file, goes into the folder `kept`."""
    with TemporaryDirectory() as folder:
        serial = _prepare(course, copy, staged := Path(folder, "gradebook.db"))
        if file := course.database_file:
            for each in (file, file.with_name(f"{file.name}-journal")):
                if each.exists() and each.stat().st_size:
                    kept.mkdir(parents=True, exist_ok=True)
                    shutil.copy(each, kept)
            _write_over(staged, file)
        else:
            kept.mkdir(parents=True, exist_ok=True)
            copies.write_copy(course, kept / "gradebook.db")
            with (
                transaction(sqlite_url(staged), write=False) as source,
                transaction(course.directory.db_url, write=True) as target,
            ):
                copy_all(source, target)
    copies.after_write(course, serial)
    migration.put_away_files(course)


def _prepare(course: Course, copy: Path, staged: Path) -> int:
    """The copy with a record, whose serial is above any that this course has had."""
    try:
        copy_file(copy, staged)
        with transaction(sqlite_url(staged), write=True) as db:
            check_whole(db)
            if not is_nbgraders(db):
                raise Problem(f"{copy} is a database, but no gradebook. Nothing was changed.")
            if (own := serial_of(course, db)) is None:
                migration.migrate(db, course)
            _keep_later_deliveries(course, db)
            serial = max(own or 0, copies.last_serial(course)) + 1
            db.execute(update(RecordRow).values(serial=serial))
    except Damaged as damage:
        raise Problem(f"{copy} is damaged ({damage}). Try an earlier copy.") from None
    return serial


def _keep_later_deliveries(course: Course, db: Connection) -> None:
    """What students were given since that copy cannot be taken back, so it stays on record."""
    file, table = course.database_file, DeliveryRow.__table__
    live = [course.directory.db_url] if file is None or file.exists() else []
    students, chapters = ({*db.scalars(select(c))} for c in (STUDENT.c.id, ASSIGNMENT.c.name))
    for url in (*map(sqlite_url, copies.recent(course)[:1]), *live):
        last = db.scalar(select(func.max(DeliveryRow.at))) or datetime.min
        later = select(table).where(DeliveryRow.at > last).order_by(DeliveryRow.id)
        rows = []
        with suppress(Problem), transaction(url, write=False) as source:
            rows = [DeliveryRow(**{**row, "id": 0}) for row in source.execute(later).mappings()]
        insert(db, [r for r in rows if r.student in students and r.assignment in chapters])


def _write_over(staged: Path, file: Path) -> None:
    """Into the same file, since a formgrader that is running holds that one open."""
    with suppress(Damaged):
        return copy_file(staged, file)
    file.with_name(f"{file.name}-journal").unlink(missing_ok=True)
    file.write_bytes(b"")
    return copy_file(staged, file)
