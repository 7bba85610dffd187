"""When a quiz can be sat, and who is still at work on it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from readback.errors import Problem
from readback.gradebook.arrangements import Arrangements
from readback.gradebook.chapters import ClassStatus
from readback.gradebook.tables import now
from readback.grading.sitting import Sitting, sittings_of
from readback.naming import some_of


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


def refuse_open_quiz(everyone: ClassStatus) -> None:
    """Also while a paper that was marked has been given more time, which a return would end."""
    everyone.refuse_open_quiz()
    arranged, quiz = everyone.record.arranged, everyone.record.assignment
    sittings = sittings_of(everyone.record.course, quiz) if arranged.get("quiz", quiz) else {}
    at_work = [
        student
        for student, status in everyone.students.items()
        if student in sittings
        and not (status.left_out or status.deliveries or arranged.extension(quiz, student))
        and time_left(arranged, quiz, student, sittings[student])
    ]
    if at_work:
        raise Problem(
            f"{quiz} is still open for {some_of(at_work)}, and its feedback has the answers. "
            "Wait until it closes, or move its closing time to now."
        )
