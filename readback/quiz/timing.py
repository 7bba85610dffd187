"""When a quiz can be sat, for how long, and who has extra time."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from readback.course.deadlines import EXAMPLE, parse_moment, stored
from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.arrangements import Arrangements, arrange, set_deadline
from readback.gradebook.database import reading
from readback.gradebook.tables import ArrangementRow, now
from readback.monitor import UNWATCHED, Monitor
from readback.quiz.drawing import drawer, quiz_master
from readback.term.arrange import arranging, one_line
from readback.term.release import release

MOST_MINUTES, MOST_PERCENT, MOST_CODE = 1440, 400, 40


@dataclass(frozen=True)
class Schedule:
    """A quiz can be started from when it `opens`, and ends after `minutes` or when it `closes`."""

    opens: datetime
    closes: datetime
    minutes: float
    code: str = ""

    def end_of(self, started: datetime) -> datetime:
        return min(started + timedelta(minutes=self.minutes), self.closes)


def schedule_in(arranged: Arrangements, quiz: str, student: str = "") -> Schedule | None:
    """The class's, or one student's with their extra time and any extension."""
    row, due = arranged.get("quiz", quiz), arranged.due(quiz, student)
    if not (row and row.until and row.amount and due):
        return None
    return Schedule(
        row.until, due.own_deadline, row.amount + arranged.extra_minutes(quiz, student), row.text
    )


def quiz_schedule(course: Course, quiz: str) -> Schedule | None:
    with reading(course) as db:
        return schedule_in(Arrangements(db, course), quiz_master(course, quiz).assignment)


def schedule_quiz(
    course: Course,
    quiz: str,
    *,
    opens: str | None = None,
    closes: str | None = None,
    minutes: float | None = None,
    code: str | None = None,
    by: str = "",
    monitor: Monitor = UNWATCHED,
) -> Schedule:
    """Set its times, and release it. What is not given stays as it was. It `opens` "now" too."""
    name, before = quiz_master(course, quiz).assignment, quiz_schedule(course, quiz)
    opening = _moment(course, opens) if opens else before and before.opens
    closing = _moment(course, closes) if closes else before and before.closes
    minutes = before.minutes if before and minutes is None else minutes
    if not (opening and closing) or minutes is None:
        raise Problem("A quiz needs an opening time, a closing time and its minutes.")
    if closing <= opening:
        raise Problem("A quiz must close after it opens.")
    if not 0 < minutes <= MOST_MINUTES:
        raise Problem(f"A quiz takes more than 0 minutes, and {MOST_MINUTES:,} at the most.")
    code = one_line((before.code if before else "") if code is None else code, MOST_CODE)
    if not drawer(course, name)(""):  # So that a fault is met now, and not by the first student.
        raise Problem("None of this quiz's questions is worth any points.")
    release(course, name, monitor=monitor)
    row = ArrangementRow(
        kind="quiz", assignment=name, until=opening, amount=minutes, text=code, by=by
    )
    with arranging(course, name, None) as db:
        set_deadline(db, name, closing)
        arrange(db, "quiz", [(name, None)], [row])
    return Schedule(opening, closing, minutes, code)


def _moment(course: Course, typed: str) -> datetime:
    if typed.strip().lower() == "now":
        return now().replace(microsecond=0)
    try:
        return stored(parse_moment(typed, course.settings.timezone))
    except ValueError as error:
        cause = f"The time {typed[:60]!r} cannot be used, as {error}."
        raise Problem(f"{cause} Write it as in {EXAMPLE}.") from None


def give_extra_time(course: Course, student: str, percent: float, by: str = "") -> None:
    """In every quiz, their minutes grow by `percent`, and it closes so much later. 0 is none."""
    if not 0 <= percent <= MOST_PERCENT:
        raise Problem(f"Extra time is a percentage from 0 to {MOST_PERCENT}.")
    row = ArrangementRow(kind="extra time", student=student, amount=percent, by=by)
    with arranging(course, None, student) as db:
        arrange(db, "extra time", [(None, student)], [row] if percent else [])
