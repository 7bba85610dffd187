"""Setting when a quiz can be sat, for how long, and who has extra time."""

from datetime import datetime

from readback.course.deadlines import EXAMPLE, parse_moment, stored
from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.arrangements import Arrangements, arrange, set_deadline
from readback.gradebook.database import reading
from readback.gradebook.tables import ArrangementRow, now
from readback.monitor import UNWATCHED, Monitor
from readback.quiz.drawing import drawer, quiz_master
from readback.term.arrange import arranging, one_line
from readback.term.quiz_times import Schedule, schedule_in
from readback.term.release import release

MOST_MINUTES, MOST_PERCENT, MOST_CODE = 1440, 400, 40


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
    name = quiz_master(course, quiz).assignment
    given = (
        _moment(course, opens, day_starts=True) if opens else None,
        _moment(course, closes) if closes else None,
        minutes,
        None if code is None else one_line(code, MOST_CODE),
    )
    _changed(quiz_schedule(course, name), *given)
    if not drawer(course, name)(""):  # So that a fault is met now, and not by the first student.
        raise Problem("None of this quiz's questions is worth any points.")
    release(course, name, monitor=monitor)
    with arranging(course, name, None) as db:  # Somebody else may have changed it meanwhile.
        new = _changed(schedule_in(Arrangements(db, course), name), *given)
        row = ArrangementRow(
            kind="quiz", assignment=name, until=new.opens, amount=new.minutes, text=new.code, by=by
        )
        set_deadline(db, name, new.closes)
        arrange(db, "quiz", [(name, None)], [row])
    return new


def _changed(
    before: Schedule | None,
    opens: datetime | None,
    closes: datetime | None,
    minutes: float | None,
    code: str | None,
) -> Schedule:
    if before:
        opens, closes = opens or before.opens, closes or before.closes
        minutes = before.minutes if minutes is None else minutes
        code = before.code if code is None else code
    if not (opens and closes) or minutes is None:
        raise Problem("A quiz needs an opening time, a closing time and its minutes.")
    if closes <= opens:
        raise Problem("A quiz must close after it opens.")
    if not 0 < minutes <= MOST_MINUTES:
        raise Problem(f"A quiz takes more than 0 minutes, and {MOST_MINUTES:,} at the most.")
    return Schedule(opens, closes, minutes, code or "")


def _moment(course: Course, typed: str, *, day_starts: bool = False) -> datetime:
    if typed.strip().lower() == "now":
        return now().replace(microsecond=0)
    try:
        return stored(parse_moment(typed, course.settings.timezone, day_starts=day_starts))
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
