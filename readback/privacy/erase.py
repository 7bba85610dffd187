"""`readback student erase`: one student out of a course, and nothing of anybody else's."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path, PurePosixPath

from readback.course.folder import Course
from readback.errors import Problem, in_words
from readback.gradebook.database import writing
from readback.monitor import UNWATCHED, Monitor
from readback.privacy.holdings import Found, Holdings, search, summary
from readback.privacy.rows import delete_rows, vacuum
from readback.privacy.subject import Subject


def erase_student(course: Course, student: str, *, monitor: Monitor = UNWATCHED) -> Holdings:
    """It cannot be undone. One that was stopped is finished by calling this again.

    Whatever tells their part of a shared file from the rest goes after it: first their own
    folders, and last their rows.
    """
    with course.lock("student erase", monitor):
        subject = Subject(course, student)
        held = summary(subject, found := [*search(subject)])
        for is_own in (False, True):
            _remove([each for each in found if each.is_own == is_own], monitor)
        _remove_emptied(subject, found)
        if (file := course.database_file) is None or file.exists():
            if file:
                vacuum(file)  # So that the copy which follows the next write has no old pages.
            with writing(course) as db:
                delete_rows(db, student)
            if file:
                vacuum(file)
        _remove([*search(subject)], monitor)  # Copies and hand-ins may have come meanwhile.
    return held


def _remove(found: list[Found], monitor: Monitor) -> None:
    failures = []
    for each in monitor.each([each for each in found if each.trace.what], "erasing"):
        try:
            with suppress(FileNotFoundError):
                if not each.trace.rest:
                    _delete(each.place)
                elif each.trace.grows:
                    with each.place.open("r+b") as file:
                        file.write(each.trace.rest())
                else:
                    _replace(each.place, each.trace.rest())
        except OSError as error:
            failures.append(f"{each.place}: {error.strerror or in_words(error)}.")
    if failures:
        advice = "The erase is not finished. Mend or remove these, and run it again:"
        raise Problem("\n".join([advice, *failures]))


def _remove_emptied(subject: Subject, found: list[Found]) -> None:
    """In a download that was unzipped, a folder's name is all that is left of them."""
    for each in (each for each in found if each.trace.what and not each.is_own):
        for path, place in zip(PurePosixPath(each.path).parents, each.place.parents, strict=False):
            if subject.named_part(f"{path}/"):
                with suppress(OSError):
                    place.rmdir()


def _delete(place: Path) -> None:
    """nbgrader makes its output read-only, and a student's own folders may be."""
    if place.is_symlink():
        return place.unlink()
    _make_writable(place)
    if not place.is_dir():
        return place.unlink()
    for where, folders, names in os.walk(place):
        for each in (Path(where, name) for name in (*folders, *names)):
            if not each.is_symlink():
                _make_writable(each)
    return shutil.rmtree(place)


def _make_writable(path: Path) -> None:
    with suppress(PermissionError):
        path.chmod(path.stat().st_mode | stat.S_IRWXU)


def _replace(path: Path, content: bytes) -> None:
    """In one step, and readable by nobody who could not read it before."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.touch(0o600)
        partial.write_bytes(content)
        shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
