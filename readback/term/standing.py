"""Where the class stands in a chapter: who is missing, waiting or late, and everyone's marks."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from readback.course import Course
from readback.flags import NO_FLAG, Flag, flag
from readback.gradebook.recorder import Recorder
from readback.grading.marks import Marks
from readback.grading.outcome import Outcome, read_outcome
from readback.masters.master import Master, masters_of
from readback.submissions.origin import Origin
from readback.submissions.submission import read_submission
from readback.term import exchange


@dataclass(frozen=True)
class Standing:
    """One master's marks, by student, with hand marks and the late policy as they are now.

    `waiting` has the reason for each student whose latest work is not graded yet. They have no
    `marks`, and whatever the gradebook holds for them is in `earlier`.
    """

    course: Course
    master: Master
    deadline: datetime | None
    marks: dict[str, Marks] = field(default_factory=dict)
    waiting: dict[str, Flag] = field(default_factory=dict)
    earlier: dict[str, Marks] = field(default_factory=dict)

    def outcome(self, student: str) -> Outcome | None:
        folder = self.course.path("autograded", self.master.assignment, student)
        return read_outcome(folder / self.master.file)


def standings(course: Course, assignment: str, *, store: bool = False) -> list[Standing]:
    """With `store`, the late penalties that were worked out also go into the gradebook."""
    found, excluded = [], course.excluded
    handed, new = course.students("submitted", assignment), exchange.uncollected(course, assignment)
    with Recorder(course) as recorder:
        for master in masters_of(course, assignment):
            found.append(standing := Standing(course, master, recorder.deadline(assignment)))
            everyone = recorder.settle(master, store=store)
            for student in sorted({*everyone} | {*handed, *new} - excluded):
                marks = everyone.get(student)
                why = flag("new-work") if student in new else _why_waiting(standing, student, marks)
                if why := (NO_FLAG if student in excluded else why):
                    standing.waiting[student] = why
                if marks:
                    marks.ungraded = why
                    (standing.earlier if why else standing.marks)[student] = marks
    return found


def _why_waiting(standing: Standing, student: str, marks: Marks | None) -> Flag:
    """Empty if the marks are for the work that is in submitted/."""
    course, master, outcome = standing.course, standing.master, standing.outcome(student)
    folder, graded = (
        course.path(s, master.assignment, student) for s in ("submitted", "autograded")
    )
    if outcome and outcome.trouble:
        return outcome.trouble
    if not marks or ((folder / master.file).exists() and not (graded / master.file).exists()):
        return flag("not-graded")
    if not folder.exists():
        return NO_FLAG
    work = read_submission(folder, student, course.settings.submission_mb)
    if work.timestamp not in (None, marks.handed_in) or (outcome and outcome.work != work.digest):
        return flag("new-work")
    return NO_FLAG if marks.scores.keys() == master.points.keys() else flag("new-cells")


def graded_assignments(course: Course) -> list[str]:
    if not course.has_gradebook:
        return []
    with Recorder(course) as recorder:
        names = recorder.patiently(
            lambda book: {a.name for a in book.assignments if a.num_submissions}
        )
    return [
        name
        for name in course.assignments()
        if name in names or course.students("autograded", name)
    ]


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
