"""`readback roster`: a class list into the gradebook."""

from dataclasses import replace
from pathlib import Path

from readback.course import Course
from readback.gradebook.enrolling import Enrolment, enrol
from readback.lms.rosters import read_roster


def roster(
    course: Course, file: Path | str, *, id_column: str | None = None, encoding: str | None = None
) -> Enrolment:
    """Add and update the students in a CSV or .xlsx file. Nobody is removed.

    If any row is bad, nothing is imported.
    """
    listed = read_roster(Path(file).expanduser(), id_column, encoding)
    return replace(enrol(course, listed.people), flags=listed.remarks)
