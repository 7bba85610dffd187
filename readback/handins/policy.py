"""On what terms hand-ins are taken: from whom, until when, how often, and what they are told."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlalchemy import select

from readback.course.config import CONFIG
from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.arrangements import Arrangements, arrange
from readback.gradebook.chapters import chapters_with_work
from readback.gradebook.database import reading, writing
from readback.gradebook.enrolling import enrolled
from readback.gradebook.people import Person, id_problem
from readback.gradebook.rows import add_assignment, requests_in
from readback.gradebook.tables import ArrangementRow, RecordRow, RequestRow
from readback.handins.inbox import MOST_ATTEMPTS
from readback.limits import Room
from readback.naming import account_name
from readback.term.arrange import arranging

SHOWN = ("receipt", "marks", "diagnoses")
MOST_DAYS = 365


class NotAllowed(Problem):
    """A refusal whose words are for the student. Another problem may quote a master."""


@dataclass(frozen=True)
class Terms:
    """`shown` is the most that a student sees before their deadline. None sets no `attempts`.

    A regrade can be asked for until `regrade_days` after a return.
    """

    shown: str = SHOWN[-1]
    attempts: int | None = None
    regrade_days: int = 7


def terms(course: Course, chapter: str | int) -> Terms:
    """A chapter's terms for hand-ins on a Hub."""
    return HandInPolicy(course).terms(course.assignment(chapter))


def terms_in(arranged: Arrangements, assignment: str) -> Terms:
    found, days = Terms(), arranged.amount("regrades", assignment)
    if row := arranged.get("terms", assignment):
        found = Terms(row.text, int(row.amount) if row.amount else None)
    return found if days is None else replace(found, regrade_days=int(days))


def set_terms(course: Course, chapter: str | int, wanted: Terms) -> None:
    """They hold within seconds, for later hand-ins and for results that are looked at again."""
    assignment = course.assignment(chapter)
    if wanted.shown not in SHOWN:
        raise Problem(f"What is shown is one of: {', '.join(SHOWN)}.")
    if wanted.attempts is not None and not 1 <= wanted.attempts <= MOST_ATTEMPTS:
        raise Problem(f"Attempts are a whole number from 1 to {MOST_ATTEMPTS}, or none.")
    if wanted.regrade_days not in range(MOST_DAYS + 1):
        raise Problem(f"The days for regrade requests are a whole number from 0 to {MOST_DAYS}.")
    row = ArrangementRow(
        kind="terms", assignment=assignment, text=wanted.shown, amount=wanted.attempts
    )
    days = ArrangementRow(kind="regrades", assignment=assignment, amount=wanted.regrade_days)
    with writing(course) as db:
        add_assignment(db, course, assignment)
        arrange(db, "terms", [(assignment, None)], [row])
        arrange(db, "regrades", [(assignment, None)], [days])


def give_attempts(
    course: Course, student: str, chapter: str | int, count: int, by: str = ""
) -> None:
    """They may hand in `count` times more than the class. 0 takes that back."""
    assignment = course.assignment(chapter)
    if count not in range(MOST_ATTEMPTS + 1):
        raise Problem(f"Attempts that are given back are a whole number up to {MOST_ATTEMPTS}.")
    row = ArrangementRow(
        kind="attempts", assignment=assignment, student=student, amount=count, by=by
    )
    with arranging(course, assignment, student) as db:
        arrange(db, "attempts", [(assignment, student)], [row] if count else [])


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
        files = [
            each for each in (course.database_file, course.root / CONFIG) if each and each.exists()
        ]
        looks = [each.stat().st_mtime_ns for each in files]
        with reading(course) as db:
            self.arranged, self.ids = Arrangements(db, course), _ids(enrolled(db))
            self.stamp = looks, db.scalar(select(RecordRow.serial))
            """It changes whenever the gradebook or the config does."""
            self.requests: dict[tuple[str, str], list[RequestRow]] = {}
            """For a regrade, by student and chapter."""
            for row in requests_in(db):
                self.requests.setdefault((row.student, row.assignment), []).append(row)
        self.with_work = {*chapters_with_work(course)}
        for name in self.arranged.deadlines:  # So that a slip in the config is met now.
            self.arranged.configured(name)

    def room(self, assignment: str) -> Room:
        """`assignment` may be any text."""
        if assignment in self.arranged.deadlines and assignment not in self._rooms:
            self._rooms[assignment] = self.course.room(assignment)
        return self._rooms.get(assignment) or Room(self.course.settings.submission_mb)

    def terms(self, assignment: str) -> Terms:
        return terms_in(self.arranged, assignment)

    def attempts(self, assignment: str, student: str) -> int | None:
        """With any that they were given back."""
        most = self.terms(assignment).attempts
        return most and most + int(self.arranged.amount("attempts", assignment, student) or 0)

    def shown(self, assignment: str, student: str) -> str:
        """How much they see of work that is not returned yet."""
        if self.arranged.get("quiz", assignment):
            return SHOWN[0]
        due = self.arranged.due(assignment, student)
        return SHOWN[-1] if due and due.is_past else self.terms(assignment).shown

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
