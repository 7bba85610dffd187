"""People into nbgrader's gradebook, all or none. Nobody is ever removed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbgrader import api

from readback.course import Course
from readback.errors import Problem
from readback.grading.gradebook import Recorder
from readback.roster.people import MAX_FIELD, STUDENT, Person, read_roster

DETAILS = ("first_name", "last_name", "email", "lms_user_id")


def enrolled(gradebook: api.Gradebook) -> list[Person]:
    rows: list[Any] = gradebook.db.query(api.Student).order_by(api.Student.id).all()
    return [Person(row.id, *(getattr(row, name) or "" for name in DETAILS)) for row in rows]


def with_ids(people: Sequence[Person], known: Sequence[Person]) -> list[Person]:
    """Each under the id that they have already, or their own, or one made from their address."""
    by_id = {each.id.casefold(): each for each in known}
    by_email = {each.email.casefold(): each for each in known if each.email}
    by_lms = {each.lms_user_id: each for each in known if each.lms_user_id}
    settled = []
    for person in people:
        same = by_lms.get(person.lms_user_id) or by_email.get(person.email.casefold())
        if person.id.casefold() in by_id:
            person = replace(person, id=by_id[person.id.casefold()].id)
        elif same:
            person = replace(person, id=same.id)
        elif not person.id:
            person = replace(person, id=_id_from(person.email, by_id))
            by_id[person.id.casefold()] = person
        settled.append(person)
    seen: dict[str, Person] = {}
    for given, person in zip(people, settled, strict=True):
        if (other := seen.setdefault(person.id, given)) is not given:
            raise Problem(
                f"{other.id or other.email} and {given.id or given.email} both match the student "
                f"{person.id}, by id or email address. Mend the file. Nothing was imported."
            )
    return settled


def _id_from(email: str, taken: dict[str, Person]) -> str:
    whole = re.sub(r"[^\w.@-]+|\.\.+", "-", email.casefold()).strip(".-@")[:MAX_FIELD]
    short = whole.partition("@")[0].rstrip(".")
    return whole if short in taken and taken[short].email else short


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
        kept = [f"{a.id} as {b.id}" for a, b in pairs if a.id and a.id != b.id]
        return [
            f"{len(settled)} students: {len(listed - known)} new, {changed} updated.",
            *_some("Known already, and kept under their earlier ids", kept),
            *_some("Not in this file, and kept", sorted(known - listed)),
        ]

    with Recorder(course) as recorder:
        lines = recorder.patiently(write)
    staff = [each.id or each.email for each in people if each.role != STUDENT]
    return lines + _some("Staff, who are not graded", staff)


def _some(label: str, names: Sequence[str]) -> list[str]:
    more = f" and {len(names) - 10} more" * (len(names) > 10)
    return [f"{label}: {', '.join(names[:10])}{more}."] if names else []


def import_roster(
    course: Course, path: Path, id_column: str | None = None, encoding: str | None = None
) -> list[str]:
    roster = read_roster(path, id_column, encoding)
    return enrol(course, roster.people) + roster.remarks
