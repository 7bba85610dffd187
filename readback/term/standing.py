"""Where the class stands in a chapter: who is missing, waiting or late, and everyone's marks."""

import fnmatch
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from readback.course import exchange
from readback.course.folder import Course
from readback.errors import in_words
from readback.flags import NO_FLAG, Flag, flag
from readback.gradebook import notes
from readback.gradebook.enrolling import enrolled
from readback.gradebook.recorder import Recorder
from readback.grading.marks import Marks
from readback.grading.outcome import Outcome, read_outcome
from readback.masters.master import Master, masters_of
from readback.naming import some_of
from readback.submissions.origin import Origin
from readback.submissions.spelling import misspelt
from readback.submissions.submission import read_submission
from readback.text import printable


@dataclass(frozen=True)
class Standing:
    """One master's marks, by student, with hand marks and the late policy as they are now.

    `waiting` has the reason for each student whose latest work is not graded yet. They have no
    `marks`, and whatever the gradebook holds for them is in `earlier`. So it is for the
    `excused`, who never wait.
    """

    course: Course
    master: Master
    deadline: datetime | None
    marks: dict[str, Marks] = field(default_factory=dict)
    waiting: dict[str, Flag] = field(default_factory=dict)
    earlier: dict[str, Marks] = field(default_factory=dict)
    excused: frozenset[str] = frozenset()
    weight: float = 1.0

    def shown_to(self, student: str) -> Marks:
        """The marks for a student's page, which says so if they are waiting."""
        held = self.marks.get(student) or self.earlier.get(student)
        return held or Marks(ungraded=flag("not-graded"))

    def outcome(self, student: str) -> Outcome | None:
        folder = self.course.path("autograded", self.master.assignment, student)
        return read_outcome(folder / self.master.file)


def standings(
    course: Course, assignment: str, *, store: bool = False, only: str = "*"
) -> list[Standing]:
    """Where every route gets its totals from, for the class or `only` the ids that fit a pattern.

    With `store`, the late penalties that were worked out also go into the gradebook.
    """
    found, excluded, dropped = [], course.excluded, course.dropped
    with Recorder(course) as recorder:
        strays = misspelt(course, assignment, [each.id for each in recorder.patiently(enrolled)])
        new = {*exchange.uncollected(course, assignment), *strays.values()} - excluded
        handed = {*course.students("submitted", assignment), *new} - excluded - strays.keys()
        deadline, excused = recorder.deadline(assignment), recorder.excused(assignment)
        weight = recorder.patiently(lambda book: notes.weights(book.db)).get(assignment, 1.0)
        for master in masters_of(course, assignment):
            found.append(
                standing := Standing(course, master, deadline, {}, {}, {}, excused, weight)
            )
            everyone = recorder.settle(master, store=store)
            students = {*everyone, *handed} - dropped
            for student in sorted(fnmatch.filter(students, only or "*")):
                marks, why = everyone.get(student), flag("new-work") if student in new else NO_FLAG
                if student not in excluded:
                    why = why or _why_waiting(standing, student, marks)
                if why and student not in excused:
                    standing.waiting[student] = why
                if marks:
                    marks.ungraded = why
                    (standing.earlier if why or marks.excused else standing.marks)[student] = marks
    return found


def totals(parts: Sequence[Standing]) -> dict[str, Marks]:
    """Each student's marks over an assignment's notebooks, unless one of those is waiting."""
    waiting = {student for part in parts for student in part.waiting}
    found: dict[str, Marks] = {}
    for part in parts:
        for student in part.marks.keys() - waiting:
            marks, whole = part.marks[student], found.setdefault(student, Marks())
            whole.scores[part.master.name] = sum(marks.scores.values())
            whole.penalty += marks.penalty
    return found


def remarks_on(assignment: str, parts: Sequence[Standing]) -> list[Flag]:
    """What the instructor should know before these marks go anywhere."""
    marked = [pair for part in parts for pair in part.marks.items()]
    about = {
        "ungraded": {printable(student) for part in parts for student in part.waiting},
        "earlier-answer": {student for student, m in marked if m.stale or m.stale_comments},
        "over-points": {student for student, marks in marked if marks.over_maximum},
    }
    return [
        flag(kind, chapter=assignment, students=some_of(sorted(students)))
        for kind, students in about.items()
        if students
    ]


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
    if folder.exists():
        try:
            work = read_submission(folder, student, course.settings.submission_mb)
        except OSError as error:
            return flag("trouble", reason=in_words(error))
        other = outcome and outcome.work != work.digest
        if other or work.timestamp not in (None, marks.handed_in):
            return flag("new-work")
    unscored = any(test.name in marks.unmarked for test in master.tests)
    return flag("new-cells") if unscored or marks.worth != master.points else NO_FLAG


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
        *([] if timed or not marks.due else [flag("no-time")]),
        *(flag("stale-mark", cell=name) for name in sorted(marks.stale)),
        *(flag("stale-comment", cell=name) for name in sorted(marks.stale_comments - marks.stale)),
        *(flag("over-maximum", cell=n, points=marks.worth[n]) for n in sorted(marks.over_maximum)),
    ]
