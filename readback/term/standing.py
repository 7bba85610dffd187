"""Where the class stands in a chapter: who is missing, late or left out, and everyone's marks."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from readback.course import Course
from readback.flags import Flag, flag
from readback.gradebook.recorder import Recorder
from readback.grading.marks import Marks
from readback.grading.outcome import Outcome, read_outcome
from readback.masters.master import Master, masters_of
from readback.submissions.origin import Origin


@dataclass(frozen=True)
class Standing:
    """One master's marks, by student, with hand marks and the late policy as they are now."""

    course: Course
    master: Master
    deadline: datetime | None
    marks: dict[str, Marks]

    def outcome(self, student: str) -> Outcome | None:
        folder = self.course.path("autograded", self.master.assignment, student)
        return read_outcome(folder / self.master.file)


def standings(course: Course, assignment: str, *, store: bool = False) -> list[Standing]:
    """With `store`, the late penalties that were worked out also go into the gradebook."""
    with Recorder(course) as recorder:
        deadline = recorder.deadline(assignment)
        return [
            Standing(course, master, deadline, recorder.settle(master, store=store))
            for master in masters_of(course, assignment)
        ]


def graded_assignments(course: Course) -> list[str]:
    if not course.has_gradebook:
        return []
    with Recorder(course) as recorder:
        names = recorder.patiently(
            lambda book: {a.name for a in book.assignments if a.num_submissions}
        )
    return [name for name in course.assignments() if name in names]


def missing(
    course: Course, assignment: str, class_list: Iterable[str], marked: Iterable[str] = ()
) -> list[str]:
    """Those who have neither handed in nor been marked, and are not excluded."""
    heard_from = {*course.students("submitted", assignment), *marked}
    return sorted(set(class_list) - heard_from - course.excluded)


def is_late(marks: Marks, origin: Origin | None) -> bool:
    """By our own clock, or on the word of an LMS whose download has no times."""
    return bool(marks.seconds_late or (origin and origin.late))


def flags_of(outcome: Outcome, marks: Marks, *, timed: bool) -> list[Flag]:
    return [
        *outcome.flags,
        *([] if timed else [flag("no-time")]),
        *(flag("stale-mark", cell=name) for name in sorted(marks.waiting & marks.by_hand)),
    ]
