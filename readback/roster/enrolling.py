"""People into nbgrader's gradebook, all or none. Nobody is ever removed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nbgrader import api

from readback.course import Course
from readback.grading.gradebook import Recorder
from readback.naming import listing
from readback.roster.identities import with_ids
from readback.roster.people import STUDENT, Person, read_roster

DETAILS = ("first_name", "last_name", "email", "lms_user_id")


def enrolled(gradebook: api.Gradebook) -> list[Person]:
    rows: list[Any] = gradebook.db.query(api.Student).order_by(api.Student.id).all()
    return [Person(row.id, *(getattr(row, name) or "" for name in DETAILS)) for row in rows]


def enrol(course: Course, people: Sequence[Person]) -> list[str]:
    """Add and update the students among `people`. Returns what was done, in words."""
    students = [each for each in people if each.role == STUDENT]

    def write(gradebook: api.Gradebook) -> list[str]:
        before = enrolled(gradebook)
        settled, known = with_ids(students, before), {each.id for each in before}
        changed = 0
        for person in settled:
            row: Any = gradebook.db.get(api.Student, person.id) or api.Student(id=person.id)
            news = {n: v for n in DETAILS if (v := getattr(person, n)) and v != getattr(row, n)}
            changed += bool(news) and person.id in known
            for name, value in news.items():
                setattr(row, name, value)
            gradebook.db.add(row)
        gradebook.db.commit()
        listed = {each.id for each in settled}
        pairs = zip(students, settled, strict=True)
        addresses = {each.email.casefold() for each in before}
        kept = [
            f"{a.id or a.email} as {b.id}"
            for a, b in pairs
            if b.id in known and a.id != b.id and (a.id or a.email.casefold() not in addresses)
        ]
        return [
            f"{len(settled)} students: {len(listed - known)} new, {changed} updated.",
            *listing("Known already, and kept under their earlier ids", kept),
            *listing("Not in this file, and kept", sorted(known - listed)),
        ]

    with Recorder(course) as recorder:
        lines = recorder.patiently(write)
    staff = [each.id or each.email for each in people if each.role != STUDENT]
    return lines + listing("Staff, who are not graded", staff)


def import_roster(
    course: Course, path: Path, id_column: str | None = None, encoding: str | None = None
) -> list[str]:
    roster = read_roster(path, id_column, encoding)
    return enrol(course, roster.people) + roster.remarks
