"""When a quiz can be sat, and who is still at work on it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.arrangements import Arrangements
from readback.gradebook.chapters import ClassStatus
from readback.gradebook.database import reading
from readback.gradebook.tables import now
from readback.grading.sitting import Sitting, sitting_of, sittings_of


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


def time_left(arranged: Arrangements, quiz: str, student: str, sitting: Sitting) -> float:
    """In seconds, by today's schedule."""
    if sitting.finished or not (schedule := schedule_in(arranged, quiz, student)):
        return 0
    return max((schedule.end_of(sitting.started) - now()).total_seconds(), 0)


def refuse_open_papers(course: Course, student: str) -> None:
    """Before a student gets their own records, in which a sitting has its keys."""
    with reading(course) as db:
        arranged = Arrangements(db, course, [student])
    for quiz in arranged.deadlines:
        schedule = schedule_in(arranged, quiz)
        if not (schedule and (sitting := sitting_of(course, quiz, student))):
            continue
        if now() < schedule.closes or time_left(arranged, quiz, student, sitting):
            raise Problem(
                f"{quiz} is still open, and the paper of {student} has its keys. "
                "Wait until it closes, or move its closing time to now."
            )


def refuse_open_quiz(everyone: ClassStatus) -> None:
    """Also while anybody is sitting it, as on an extension, since a return would end that."""
    arranged, quiz = everyone.record.arranged, everyone.record.assignment
    sittings = sittings_of(everyone.record.course, quiz) if arranged.get("quiz", quiz) else {}
    at_work = [
        student
        for student, status in everyone.students.items()
        if student in sittings
        and not (status.left_out or status.deliveries)
        and time_left(arranged, quiz, student, sittings[student])
    ]
    everyone.refuse_open_quiz(at_work)
