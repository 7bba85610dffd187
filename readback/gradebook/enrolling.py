"""People into nbgrader's gradebook, all or none. Nobody is ever removed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from readback.course.folder import Course
from readback.flags import Flag, flag
from readback.gradebook import tables
from readback.gradebook.arrangements import Arrangements, arrange
from readback.gradebook.database import reading, writing
from readback.gradebook.identities import spellings, with_ids
from readback.gradebook.people import STUDENT, Person, id_problem
from readback.gradebook.rows import add_students
from readback.gradebook.tables import ArrangementRow
from readback.naming import some_of
from readback.text import printable

DETAILS = ("first_name", "last_name", "email", "lms_user_id")


def enrolled(db: Connection) -> list[Person]:
    query = select(*(tables.STUDENT.c[name] for name in ("id", *DETAILS)))
    return [Person(*[value or "" for value in row]) for row in db.execute(query.order_by("id"))]


@dataclass(frozen=True)
class Student(Person):
    dropped: bool = False


def students(course: Course) -> list[Student]:
    """Everyone in the gradebook, with their sections, and whether they have been dropped."""
    with reading(course) as db:
        people, arranged = enrolled(db), Arrangements(db, course, only=())
    return [
        Student(
            **vars(each) | {"section": arranged.section(each.id)},
            dropped=each.id in arranged.dropped,
        )
        for each in people
    ]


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
    given = [each for each in people if each.role == STUDENT]
    staff = [each.id or each.email or each.name for each in people if each.role != STUDENT]
    with writing(course) as db:
        known, arranged = {each.id: each for each in enrolled(db)}, Arrangements(db, course)
        settled = with_ids(given, [*known.values()])
        changed = _store(db, settled, known, arranged)
    listed, dropped = {each.id for each in settled}, arranged.dropped
    pairs = list(zip(given, settled, strict=True))
    made = [
        printable(f"{a.id or a.name} as {b.id}")
        for a, b in pairs
        if b.id not in known and id_problem(a.id) and (a.id or not a.email)
    ]
    addresses = {each.email.casefold() for each in known.values()}
    kept = {
        a.id or a.email or a.name: b.id
        for a, b in pairs
        if b.id in known and a.id != b.id and (a.id or a.email.casefold() not in addresses)
    }
    return Enrolment(
        sorted(listed - dropped),
        sorted(listed - known.keys() - dropped),
        [student for student in changed if student in known],
        kept,
        sorted(known.keys() - listed - dropped),
        staff,
        ([flag("id-made", students=some_of(made))] if made else []) + _names_kept(pairs),
        sorted(listed & dropped),
    )


def _names_kept(pairs: list[tuple[Person, Person]]) -> list[Flag]:
    """A remark on those whose guessed name was not taken, though it is not the one we know."""
    others = [
        printable(f"{kept.id} ({given.name})")
        for given, kept in pairs
        if given.name != kept.name and not spellings(given) & spellings(kept)
    ]
    return [flag("names-kept", students=some_of(others))] if others else []


def _store(
    db: Connection, people: list[Person], known: dict[str, Person], arranged: Arrangements
) -> list[str]:
    """Returns whose details changed. A section that was set at the desk stays."""
    add_students(db, [each.id for each in people])
    changed, sections = [], []
    for person in people:
        held = known.get(person.id, Person())
        if news := {n: v for n in DETAILS if (v := getattr(person, n)) and v != getattr(held, n)}:
            db.execute(tables.STUDENT.update().filter_by(id=person.id).values(news))
            changed.append(person.id)
        section = arranged.get("section", None, person.id)
        if person.section and not (section and section.source == "desk"):
            sections.append(
                ArrangementRow(
                    kind="section", student=person.id, text=person.section, source="roster"
                )
            )
    arrange(db, "section", [(None, each.student) for each in sections], sections)
    return changed
