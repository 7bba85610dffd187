"""Where the class stands in a chapter now, with hand marks and the late policy as they are."""

from dataclasses import dataclass
from datetime import datetime

from readback.course import Course
from readback.grading.gradebook import Marks, Recorder
from readback.grading.master import Master, masters_of
from readback.grading.outcome import Outcome, read_outcome


@dataclass(frozen=True)
class Standing:
    """One master's marks, by student."""

    course: Course
    master: Master
    deadline: datetime | None
    marks: dict[str, Marks]

    def outcome(self, student: str) -> Outcome | None:
        folder = self.course.path("autograded", self.master.assignment, student)
        return read_outcome(folder / self.master.file)


def standings(course: Course, assignment: str) -> list[Standing]:
    with Recorder(course) as recorder:
        deadline = recorder.deadline(assignment)
        return [
            Standing(course, master, deadline, recorder.settle(master))
            for master in masters_of(course, assignment)
        ]


def graded_assignments(course: Course) -> list[str]:
    with Recorder(course) as recorder:
        names = recorder.patiently(
            lambda book: {a.name for a in book.assignments if a.num_submissions}
        )
    return [name for name in course.assignments() if name in names]
