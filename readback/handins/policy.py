"""On what terms hand-ins are taken: from whom, until when, how often, and what they are told."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from nbgrader.api import Gradebook
from sqlalchemy import select

from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook import notes
from readback.gradebook.enrolling import enrolled
from readback.gradebook.handmarks import ASSIGNMENT, HANDED
from readback.gradebook.lateness import Due, Extension, due_for, own_deadlines
from readback.gradebook.people import Person, id_problem
from readback.gradebook.recorder import Recorder
from readback.handins.inbox import MOST_ATTEMPTS
from readback.naming import account_name

SHOWN = ("receipt", "marks", "diagnoses")


@dataclass(frozen=True)
class Terms:
    """`shown` is the most that a student sees before their deadline. None sets no `attempts`."""

    shown: str = SHOWN[-1]
    attempts: int | None = None


def terms(course: Course, chapter: str | int) -> Terms:
    """A chapter's terms for hand-ins on a Hub."""
    read = partial(_terms, assignment=course.assignment(chapter))
    with Recorder(course) as recorder:
        return recorder.patiently(read) if course.has_gradebook else Terms()


def set_terms(course: Course, chapter: str | int, wanted: Terms) -> None:
    """They hold within seconds, for later hand-ins and for results that are looked at again."""
    about = notes.About(course.assignment(chapter))
    if wanted.shown not in SHOWN:
        raise Problem(f"What is shown is one of: {', '.join(SHOWN)}.")
    if wanted.attempts is not None and not 1 <= wanted.attempts <= MOST_ATTEMPTS:
        raise Problem(f"Attempts are a whole number from 1 to {MOST_ATTEMPTS}, or none.")

    def write(gradebook: Gradebook) -> None:
        notes.write(gradebook.db, "terms", {about: vars(wanted)})
        gradebook.db.commit()

    with Recorder(course) as recorder:
        recorder.patiently(write)


def attempts_in(typed: str) -> int | None:
    if typed.strip().lower() in ("", "none"):
        return None
    try:
        return int(typed)
    except ValueError:
        raise Problem(f"{typed[:30]!r} is not a number of attempts, or none.") from None


def _terms(gradebook: Gradebook, assignment: str) -> Terms:
    held = notes.read(gradebook.db, "terms", assignment=assignment).values()
    return next((Terms(note["shown"], note["attempts"]) for note in held), Terms())


@dataclass
class Reception:
    """The course as it was at one moment, so that a hand-in need not wait for the gradebook."""

    course: Course
    excluded: set[str] = field(default_factory=set)
    ids: dict[str, str] = field(default_factory=dict)
    terms: dict[str, Terms] = field(default_factory=dict)
    deadlines: dict[str, datetime] = field(default_factory=dict)
    own: dict[str, dict[str, datetime | None]] = field(default_factory=dict)
    granted: dict[str, dict[str, Extension]] = field(default_factory=dict)
    held: dict[tuple[str, str], timedelta] = field(default_factory=dict)

    def student(self, login: str) -> str:
        """The id for a Hub's name. One that is not on the roster stands for itself."""
        student = self.ids.get(login) or self.ids.get(login.casefold())
        if (student or login) in self.excluded:
            raise Problem("You are no longer in this class. Ask your instructor.")
        if not student and id_problem(login):
            raise Problem(f"Your login, {login!r}, is not on the roster. Ask your instructor.")
        return student or login

    def due(self, assignment: str, student: str) -> Due | None:
        usual = self.deadlines.get(assignment)
        if not (deadline := self.own.get(assignment, {}).get(student, usual)):
            return None
        granted = self.granted.get(assignment, {}).get(student.casefold())
        held = self.held.get((assignment, student))
        return due_for(self.course.settings, deadline, granted, held)


def reception(course: Course) -> Reception:
    now = Reception(course, course.excluded)

    def read(gradebook: Gradebook) -> None:
        now.ids = _ids(enrolled(gradebook))
        db: Any = gradebook.db
        for name, deadline in db.execute(select(ASSIGNMENT.c.name, ASSIGNMENT.c.duedate)).all():
            now.terms[name] = _terms(gradebook, name)
            if deadline:
                now.deadlines[name], now.granted[name] = deadline, recorder.extensions(name)
                now.own[name] = own_deadlines(db, name)
        extended = select(ASSIGNMENT.c.name, HANDED.c.student_id, HANDED.c.extension)
        extended = extended.join_from(HANDED, ASSIGNMENT).where(HANDED.c.extension.is_not(None))
        now.held = {(name, student): extra for name, student, extra in db.execute(extended)}

    if course.has_gradebook:
        with Recorder(course) as recorder:
            recorder.patiently(read)
    return now


def _ids(people: list[Person]) -> dict[str, str]:
    """By each name that a Hub may know somebody under, unless two people would share it."""
    spellings: tuple[Callable[[Person], str], ...] = (
        lambda each: account_name(each.id),
        lambda each: each.email.casefold(),
        lambda each: each.id.casefold(),
        lambda each: each.id,
    )
    ids: dict[str, str] = {}
    for spelt in spellings:
        names = Counter(spelling := [*map(spelt, people)])
        ids |= {n: each.id for n, each in zip(spelling, people, strict=True) if names[n] == 1}
    return ids
