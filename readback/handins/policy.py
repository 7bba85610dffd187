"""On what terms hand-ins are taken: from whom, until when, how often, and what they are told."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.arrangements import Arrangements, arrange
from readback.gradebook.database import reading, writing
from readback.gradebook.enrolling import enrolled
from readback.gradebook.people import Person, id_problem
from readback.gradebook.rows import add_assignment
from readback.gradebook.tables import ArrangementRow
from readback.handins.inbox import MOST_ATTEMPTS
from readback.limits import Room
from readback.naming import account_name

SHOWN = ("receipt", "marks", "diagnoses")


@dataclass(frozen=True)
class Terms:
    """`shown` is the most that a student sees before their deadline. None sets no `attempts`."""

    shown: str = SHOWN[-1]
    attempts: int | None = None


def terms(course: Course, chapter: str | int) -> Terms:
    """A chapter's terms for hand-ins on a Hub."""
    return HandInPolicy(course).terms(course.assignment(chapter))


def set_terms(course: Course, chapter: str | int, wanted: Terms) -> None:
    """They hold within seconds, for later hand-ins and for results that are looked at again."""
    assignment = course.assignment(chapter)
    if wanted.shown not in SHOWN:
        raise Problem(f"What is shown is one of: {', '.join(SHOWN)}.")
    if wanted.attempts is not None and not 1 <= wanted.attempts <= MOST_ATTEMPTS:
        raise Problem(f"Attempts are a whole number from 1 to {MOST_ATTEMPTS}, or none.")
    row = ArrangementRow(
        kind="terms", assignment=assignment, text=wanted.shown, amount=wanted.attempts
    )
    with writing(course) as db:
        add_assignment(db, course, assignment)
        arrange(db, "terms", [(assignment, None)], [row])


def attempts_in(typed: str) -> int | None:
    if typed.strip().lower() in ("", "none"):
        return None
    try:
        return int(typed)
    except ValueError:
        raise Problem(f"{typed[:30]!r} is not a number of attempts, or none.") from None


class HandInPolicy:
    """The course as it was at one moment, so that a hand-in need not wait for the gradebook."""

    def __init__(self, course: Course) -> None:
        self.course, self._rooms = course, dict[str, Room]()
        with reading(course) as db:
            self.arranged, self.ids = Arrangements(db, course), _ids(enrolled(db))
        for name in self.arranged.deadlines:  # So that a slip in the config is met now.
            self.arranged.configured(name)

    def room(self, assignment: str) -> Room:
        """`assignment` may be any text."""
        if assignment in self.arranged.deadlines and assignment not in self._rooms:
            self._rooms[assignment] = self.course.room(assignment)
        return self._rooms.get(assignment) or Room(self.course.settings.submission_mb)

    def terms(self, assignment: str) -> Terms:
        row = self.arranged.get("terms", assignment)
        return Terms(row.text, int(row.amount) if row.amount else None) if row else Terms()

    def student(self, login: str) -> str:
        """The id for a Hub's name. One that is not on the roster stands for itself."""
        student = self.ids.get(login) or self.ids.get(login.casefold())
        if (student or login) in self.arranged.left_out:
            raise Problem("You are no longer in this class. Ask your instructor.")
        if not student and id_problem(login):
            raise Problem(f"Your login, {login!r}, is not on the roster. Ask your instructor.")
        return student or login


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
