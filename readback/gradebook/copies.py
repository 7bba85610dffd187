"""The recent copies that a course keeps of its gradebook, and its count of the writes to it.

They are `gradebook-<time>.db`, and the empty file `serial-N` names the highest serial so far.
`before-removal-*.db` have hand marks that left the gradebook, and five such are kept. Marks given
through nbgrader are copied within a minute while the desk or a Hub runs. Commands also name any
conflicted copy that a tool for syncing has left.
"""

import atexit
import os
import secrets
import sqlite3
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from readback.course.folder import Course, sqlite_url
from readback.errors import Problem
from readback.gradebook.connection import check_whole, copy_file, transaction
from readback.gradebook.rows import copy_all
from readback.gradebook.tables import now
from readback.limits import MB

MOST, MOST_MB, MOST_SET_ASIDE = 20, 250, 5
SMALL_MB = 2
"""Up to this size a copy follows every write. Each further MB lets it wait a second longer."""
LONGEST_WAIT_SECONDS = 120
_NAME = "gradebook-%Y%m%d-%H%M%S-%f.db"
_SET_ASIDE = "before-removal-"
_behind: dict[Path, Course] = {}


def recent(course: Course) -> list[Path]:
    """Newest first."""
    return sorted(course.copies.glob("gradebook-????????-??????-??????.db"), reverse=True)


def made_at(copy: Path) -> datetime:
    return datetime.strptime(copy.name, _NAME)


def last_serial(course: Course) -> int:
    """The highest that the gradebook has had. An empty file is named after it."""
    names = (each.name.removeprefix("serial-") for each in course.copies.glob("serial-*"))
    return max((int(name) for name in names if name.isdecimal()), default=0)


def after_write(course: Course, serial: int) -> None:
    """The write is safe already, so a full disk here fails nothing. `doctor` tells of it."""
    _behind[course.copies] = course
    with suppress(OSError, Problem), course.sharing():
        _make_folder(course)
        earlier = last_serial(course)
        (course.copies / f"serial-{serial}").touch()
        if earlier < serial:
            (course.copies / f"serial-{earlier}").unlink(missing_ok=True)
        newest = next(iter(recent(course)), None)
        wait = min(newest.stat().st_size / MB - SMALL_MB, LONGEST_WAIT_SECONDS) if newest else 0
        if not newest or time.time() - newest.stat().st_mtime >= wait:
            keep(course)


@atexit.register
def catch_up() -> None:
    """Copy each gradebook that this process has written to since its last copy."""
    for course in [*_behind.values()]:
        with suppress(OSError, Problem):
            if course.copies.exists():
                keep(course)


def is_behind(course: Course) -> bool:
    """Whether the gradebook may have changed since the last copy, by any program's hand."""
    newest, file = next(iter(recent(course)), None), course.database_file
    return not (
        newest and file and file.stat().st_mtime < made_at(newest).replace(tzinfo=UTC).timestamp()
    )


def keep(course: Course) -> None:
    """Add a copy. A damaged or older gradebook is not copied, so it pushes no good copy out."""
    _behind.pop(course.copies, None)
    before, new = next(iter(recent(course)), None), course.copies / now().strftime(_NAME)
    write_copy(course, new, least_serial=last_serial(course))
    with suppress(FileNotFoundError):
        if before and _has_more_marks(before, new):
            before.rename(before.with_name(_SET_ASIDE + before.name))
    _thin_out(course)


def with_removed_marks(course: Course) -> list[Path]:
    """Copies with hand marks that have gone since, as when nbgrader removes a student."""
    aside = sorted(course.copies.glob(f"{_SET_ASIDE}*.db"))
    newest = next(iter(recent(course)), None) if aside else None
    return [each for each in aside if newest and _has_more_marks(each, newest)]


def _has_more_marks(copy: Path, other: Path) -> bool:
    with suppress(sqlite3.Error), closing(sqlite3.connect("", uri=True)) as db:
        for name, path in (("one", copy), ("other", other)):
            db.execute(f"ATTACH ? AS {name}", [f"{path.absolute().as_uri()}?mode=ro"])
        marks = "SELECT book, cell, kind, points, ticks, comment FROM {}.readback_mark"
        query = f"{marks.format('one')} EXCEPT {marks.format('other')} LIMIT 1"
        return bool(db.execute(query).fetchall())
    return False


def write_copy(course: Course, path: Path, *, least_serial: int = 0) -> None:
    """The gradebook as it is now, as an SQLite file that nbgrader can open."""
    if path.parent == course.copies:
        _make_folder(course)
    partial, file = path.with_name(f".{secrets.token_hex(8)}.partial"), course.database_file
    try:
        partial.touch(file.stat().st_mode & 0o666 if file else 0o600)
        if file:
            copy_file(file, partial)
        with transaction(sqlite_url(partial), write=True) as copy:
            if not file:
                with transaction(course.directory.db_url, write=False) as db:
                    copy_all(db, copy)
            check_whole(copy)
            count = "SELECT serial FROM readback_record"
            if least_serial and (copy.exec_driver_sql(count).scalar() or 0) < least_serial:
                raise Problem("The gradebook is older than it was, so it was not copied.")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _make_folder(course: Course) -> None:
    if not course.copies.exists():
        course.copies.mkdir(exist_ok=True)
        (course.copies / ".gitignore").write_text("*\n")


def _thin_out(course: Course) -> None:
    """One stays for every ten minutes of the last hour, and one for each day before that."""
    periods, size, hour_ago = set[str](), 0, now() - timedelta(hours=1)
    for copy in recent(course):
        made = made_at(copy)
        period = f"{made:%F %H %M}"[:-1] if made > hour_ago else f"{made:%F}"
        with suppress(FileNotFoundError):
            grown = size + copy.stat().st_size
            too_much = len(periods) >= MOST or (len(periods) >= 2 and grown > MOST_MB * MB)
            if period in periods or too_much:
                copy.unlink()
            else:
                periods.add(period)
                size = grown
    for copy in sorted(course.copies.glob(f"{_SET_ASIDE}*.db"))[:-MOST_SET_ASIDE]:
        copy.unlink(missing_ok=True)
    for partial in course.copies.glob(".*.partial*"):  # What a killed process left.
        with suppress(FileNotFoundError):
            if time.time() - os.lstat(partial).st_mtime > 3600:
                partial.unlink()
