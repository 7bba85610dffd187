"""Canvas's due dates and late deductions, as arrangements in the record."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import Connection

from readback.canvas.records import LateDeduction, Work
from readback.course.folder import Course
from readback.gradebook.arrangements import Arrangements, arrange, set_deadline
from readback.gradebook.database import writing
from readback.gradebook.enrolling import enrolled
from readback.gradebook.rows import add_assignment
from readback.gradebook.tables import ArrangementRow
from readback.submissions.origin import read_origin


def take_dues(
    course: Course, chapter: str, works: Mapping[str, Work]
) -> tuple[datetime | None, datetime | None, dict[str, datetime | None]]:
    """Returns ours until now, Canvas's, and those that differ. With none in Canvas, ours stays.

    The commonest is the class's deadline.
    """
    counts = Counter(work.due for work in works.values() if work.due)
    deadline = max(counts, key=lambda due: (counts[due], due), default=None)
    own = {student: work.due for student, work in works.items() if work.due != deadline}
    with writing(course) as db:
        arranged = Arrangements(db, course)
        before = arranged.deadlines.get(chapter)
        # A marker may see one section only. Work that was pulled for the others keeps its date.
        unseen = {*course.students("submitted", chapter)} & {each.id for each in enrolled(db)}
        kept = {
            student: before
            for student in (unseen - works.keys() if deadline not in (None, before) else ())
            if read_origin(course.path("submitted", chapter, student))
            and not arranged.get("due", chapter, student)
        }
        add_assignment(db, course, chapter)
        if deadline:
            set_deadline(db, chapter, deadline)
        rows = [
            ArrangementRow(
                kind="due", assignment=chapter, student=student, until=due, source="canvas"
            )
            for student, due in (kept | own).items()
        ]
        arrange(db, "due", [(chapter, student) for student in (*works, *kept)], rows)
    return before, deadline, own


def deductions(
    chapter: str, works: Mapping[str, Work], policy: LateDeduction | None
) -> list[ArrangementRow]:
    """What Canvas will take from each late student's mark."""
    if policy is None:
        return []
    late = {s: policy.percent_off(work.seconds_late) for s, work in works.items() if work.late}
    return [
        ArrangementRow(kind="floor", amount=policy.floor, assignment=chapter, source="canvas"),
        *(
            ArrangementRow(
                kind="deduction", student=s, amount=late[s], assignment=chapter, source="canvas"
            )
            for s in late
        ),
    ]


def take_deductions(
    db: Connection, chapter: str, works: Mapping[str, Work], rows: list[ArrangementRow]
) -> None:
    arrange(db, "floor", [(chapter, None)], [each for each in rows if not each.student])
    arrange(db, "deduction", [(chapter, s) for s in works], [each for each in rows if each.student])
