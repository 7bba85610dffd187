"""`readback roster`: a class list into the gradebook, and students out of the class."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.arrangements import Arrangements, arrange
from readback.gradebook.database import writing
from readback.gradebook.enrolling import Enrolment, enrol, enrolled
from readback.gradebook.rows import add_students
from readback.gradebook.tables import ArrangementRow
from readback.lms.rosters import read_roster
from readback.monitor import UNWATCHED, Monitor


def roster(
    course: Course,
    file: Path | str,
    *,
    id_column: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> Enrolment:
    """Add and update the students in a CSV or .xlsx file. Nobody is removed.

    If any row is bad, nothing is imported. `columns` has the header for any field, such as
    `last_name`, whose column is not recognised.
    """
    listed = read_roster(Path(file).expanduser(), id_column, encoding, columns)
    done = enrol(course, listed.people)
    return replace(done, flags=listed.remarks + done.flags)


def drop(
    course: Course, students: Sequence[str] | str, *, monitor: Monitor = UNWATCHED
) -> list[str]:
    """Leave students out of grading, feedback, reports and exports. Their work and marks stay.

    Returns their ids. If any is unknown, nobody is dropped.
    """
    with course.lock("drop", monitor), writing(course) as db:
        known = [each.id for each in enrolled(db)]
        spelt = {each.casefold() for each in known}
        folders = (s for name in course.assignments() for s in course.students("submitted", name))
        known += [each for each in folders if each.casefold() not in spelt]
        found = _among(known, students, "There is no student {}. Give the id that exports show.")
        add_students(db, found)
        rows = [ArrangementRow(kind="drop", student=each) for each in found]
        arrange(db, "drop", [(None, each) for each in found], rows)
    return found


def restore(
    course: Course, students: Sequence[str] | str, *, monitor: Monitor = UNWATCHED
) -> list[str]:
    """Take dropped students back, with their work and marks. Returns their ids."""
    with course.lock("take back", monitor), writing(course) as db:
        dropped = Arrangements(db, course).dropped
        found = _among(dropped, students, "{} has not been dropped.")
        arrange(db, "drop", [(None, each) for each in found], [])
    return found


def _among(known: Collection[str], typed: Sequence[str] | str, refusal: str) -> list[str]:
    ids = {spelt(each): each for spelt in (str.casefold, str) for each in known}
    found = set()
    for name in [typed] if isinstance(typed, str) else typed:
        if not (student := ids.get(name) or ids.get(name.casefold())):
            raise Problem(f"{refusal.format(repr(name))} Nothing was changed.")
        found.add(student)
    return sorted(found)
