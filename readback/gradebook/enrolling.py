"""People into nbgrader's gradebook, all or none. Nobody is ever removed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from nbgrader import api

from readback.course.folder import Course
from readback.flags import Flag, flag
from readback.gradebook import notes
from readback.gradebook.identities import with_ids
from readback.gradebook.people import STUDENT, Person, id_problem
from readback.gradebook.recorder import Recorder
from readback.naming import some_of
from readback.text import printable

DETAILS = ("first_name", "last_name", "email", "lms_user_id")


def enrolled(gradebook: api.Gradebook) -> list[Person]:
    columns = [getattr(api.Student, name) for name in ("id", *DETAILS)]
    rows: list[Any] = gradebook.db.query(*columns).order_by(api.Student.id).all()
    return [Person(*[value or "" for value in row]) for row in rows]


@dataclass(frozen=True)
class Enrolment:
    """Students are given by id. `matched` has the id that each was known by, under the file's.

    `dropped` are in the file, and stay dropped.
    """

    students: list[str]
    new: list[str]
    updated: list[str]
    matched: dict[str, str]
    unlisted: list[str]
    staff: list[str]
    flags: list[Flag] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)


def enrol(course: Course, people: Sequence[Person]) -> Enrolment:
    """Add and update the students among `people`."""
    students = [each for each in people if each.role == STUDENT]
    staff = [each.id or each.email or each.name for each in people if each.role != STUDENT]
    dropped = course.dropped

    def write(gradebook: api.Gradebook) -> Enrolment:
        before = enrolled(gradebook)
        settled, known = with_ids(students, before), {each.id for each in before}
        changed = []
        for person in settled:
            row: Any = gradebook.db.get(api.Student, person.id) or api.Student(id=person.id)
            news = {n: v for n in DETAILS if (v := getattr(person, n)) and v != getattr(row, n)}
            changed += [person.id] if news and person.id in known else []
            for name, value in news.items():
                setattr(row, name, value)
            gradebook.db.add(row)
        if sections := [each for each in settled if each.section]:
            # One that was set by hand is signed, and stays.
            held = notes.read(gradebook.db, "section")
            abouts = {notes.About(student=each.id): {"name": each.section} for each in sections}
            fresh = {about: new for about, new in abouts.items() if "by" not in held.get(about, ())}
            notes.write(gradebook.db, "section", fresh)
        gradebook.db.commit()
        listed = {each.id for each in settled}
        pairs = list(zip(students, settled, strict=True))
        made = [
            printable(f"{a.id or a.name} as {b.id}")
            for a, b in pairs
            if b.id not in known and id_problem(a.id) and (a.id or not a.email)
        ]
        addresses = {each.email.casefold() for each in before}
        kept = {
            a.id or a.email or a.name: b.id
            for a, b in pairs
            if b.id in known and a.id != b.id and (a.id or a.email.casefold() not in addresses)
        }
        new, unlisted = sorted(listed - known - dropped), sorted(known - listed - dropped)
        return Enrolment(
            sorted(listed - dropped),
            new,
            changed,
            kept,
            unlisted,
            staff,
            [flag("id-made", students=some_of(made))] if made else [],
            sorted(listed & dropped),
        )

    with Recorder(course) as recorder:
        return recorder.patiently(write)
