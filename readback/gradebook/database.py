"""Opening the gradebook. One that is missing, empty, damaged or older stops whoever opens it."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, inspect, select, update

from readback.course.deadlines import in_words
from readback.course.folder import Course
from readback.errors import Problem
from readback.flags import Flag, flag
from readback.gradebook import copies, migration
from readback.gradebook.connection import IN_MEMORY, Damaged, check_whole, has_changed, transaction
from readback.gradebook.rows import copy_all, create_nbgraders, is_nbgraders
from readback.gradebook.tables import NBGRADER, NOTEBOOK, VERSION, RecordRow, create
from readback.remedies import advice

BEFORE_THE_RECORD = "before-0.2.0.db"
_found_whole: dict[Path, tuple[int, int]] = {}


class GradebookLost(Problem):
    """The gradebook is not the one that this course last wrote. Nothing was changed.

    `copy` is the one to restore, if there is any.
    """

    def __init__(self, message: str, copy: Path | None = None) -> None:
        super().__init__(message)
        self.copy = copy


@contextmanager
def reading(course: Course) -> Iterator[Connection]:
    """Nothing is written. A gradebook from before the record is brought up to date in memory."""
    with _opened(course, write=False) as (db, serial):
        if db and serial is not None:
            yield db
            return
        with transaction(IN_MEMORY, write=True) as copy:
            NBGRADER.create_all(copy)
            if db:
                copy_all(db, copy)
            migration.migrate(copy, course)
            yield copy


@contextmanager
def writing(course: Course) -> Iterator[Connection]:
    """One transaction. The first makes the gradebook, or migrates it once a copy is safe."""
    with course.sharing(), _opened(course, write=True) as (db, serial):
        assert db
        if serial is None:
            if not is_nbgraders(db):
                create_nbgraders(db)
            else:
                copies.write_copy(course, course.copies / BEFORE_THE_RECORD)
            migration.migrate(db, course)
        elif db.scalar(select(RecordRow.version)) != VERSION:
            create(db)
            db.execute(update(RecordRow).values(version=VERSION))
        yield db
        if changed := has_changed(db):
            db.execute(update(RecordRow).values(serial=(serial or 0) + 1))
    if file := course.database_file:
        _found_whole[file] = _looks(file)
        if serial is None and course.directory.groupshared:
            with suppress(OSError):  # SQLite never lets the group write, whatever the umask.
                file.chmod(file.stat().st_mode | 0o060)
    if changed:
        copies.after_write(course, (serial or 0) + 1)
    if serial is None:
        migration.put_away_files(course)


def check(course: Course) -> None:
    """Raises GradebookLost. For an act to call before it changes any file."""
    with _opened(course, write=False) as (db, _):
        if db:
            _check_pages(course, db)


def keep_copy(course: Course) -> None:
    """For a server to call now and then, since the formgrader's marks pass no code of ours."""
    with suppress(Problem, OSError), course.sharing():
        if copies.is_behind(course):
            check(course)
            copies.keep(course)


def marks_elsewhere(course: Course) -> list[Flag]:
    """Names each file that may hold marks which the gradebook lacks."""
    removed = (shlex.quote(str(each)) for each in copies.with_removed_marks(course))
    return [*_rival_copies(course), *(flag("marks-removed", copy=each) for each in removed)]


def _rival_copies(course: Course) -> list[Flag]:
    """A tool that syncs folders leaves a file beside the gradebook if two machines changed it."""
    if not (file := course.database_file):
        return []
    names = sorted(each.name for each in file.parent.glob("*") if each.name != file.name)
    return [
        flag("rival-gradebook", file=name)
        for name in names
        if name.startswith(file.stem) and (name.endswith(file.suffix) or "conflict" in name.lower())
    ]


@contextmanager
def _opened(course: Course, *, write: bool) -> Iterator[tuple[Connection | None, int | None]]:
    """Also gives the record's serial, or None if there is no record yet."""
    last, file = copies.last_serial(course), course.database_file
    if file and not (file.exists() and file.stat().st_size):
        if last or _has_graded_work(course):
            raise _lost(course, "is empty" if file.exists() else "is missing")
        if not write:
            yield None, None
            return
    try:
        with transaction(course.directory.db_url, write=write, seconds=course.patience) as db:
            serial = serial_of(course, db, write=write)
            if serial is None and (last or _has_graded_work(course)) and _is_empty(db):
                raise _lost(course, "is empty")
            if (serial or 0) < last:
                how = "is older than the one that this course last wrote"
                raise _lost(course, how, may_be_meant=bool(file))
            if write:
                _check_pages(course, db)
            yield db, serial
    except Damaged as damage:
        raise _lost(course, f"is damaged ({damage})") from None


def serial_of(course: Course, db: Connection, *, write: bool = False) -> int | None:
    if not inspect(db).has_table(RecordRow.__tablename__):
        return None
    query = select(RecordRow.version, RecordRow.serial)
    version, serial = db.execute(query.with_for_update() if write else query).one()
    if version > VERSION:
        raise Problem(
            f"The record in {course.database_file or 'the gradebook'} has version {version}, and "
            f"this Readback reads up to version {VERSION}. It was left as it is. Upgrade Readback."
        )
    return int(serial)


def _is_empty(db: Connection) -> bool:
    return not (is_nbgraders(db) and db.scalar(select(NOTEBOOK.c.id).limit(1)))


def _has_graded_work(course: Course) -> bool:
    return any(
        any(course.path("autograded", name, student).glob("*.ipynb"))
        for name in course.assignments()
        for student in course.students("autograded", name)
    )


def _looks(file: Path) -> tuple[int, int]:
    about = file.stat()
    return about.st_mtime_ns, about.st_size


def _check_pages(course: Course, db: Connection) -> None:
    """Again only if another process has changed the file."""
    if (file := course.database_file) and _found_whole.get(file) != _looks(file):
        check_whole(db)
        _found_whole[file] = _looks(file)


def _lost(course: Course, how: str, *, may_be_meant: bool = False) -> GradebookLost:
    name = course.database_file or "The gradebook"
    meant = " If that is on purpose, restore from this very file." if may_be_meant else ""
    cause = f"{name} {how}, so nothing was changed.{meant}"
    if copy := next(iter(copies.recent(course)), None):
        when = in_words(copies.made_at(copy), course.settings.timezone)
        return GradebookLost(advice(cause, "restore", when=when, copy=shlex.quote(str(copy))), copy)
    if (stray := course.misplaced_gradebook) and stray.is_file():
        when = "outside the course, where an earlier Readback put it"
        return GradebookLost(
            advice(cause, "restore", when=when, copy=shlex.quote(str(stray))), stray
        )
    afresh = (
        "To start again with no hand marks, move it, autograded/, feedback/ and "
        f"{course.copies.name}/ out of the course."
    )
    return GradebookLost(advice(f"{cause} {afresh}", "back-up"))
