"""The class list, and all that is known of one student in one chapter."""

import glob
from dataclasses import dataclass, field, replace
from datetime import datetime

from nbgrader.api import Gradebook

from lab._lesson.formats import Data
from readback.course.folder import Course
from readback.errors import Problem
from readback.flags import NO_FLAG, Flag
from readback.gradebook import notes
from readback.gradebook.enrolling import enrolled
from readback.gradebook.lateness import EVERY_CHAPTER
from readback.gradebook.people import Person
from readback.gradebook.recorder import Recorder
from readback.grading.feedback import feedback_page
from readback.grading.marks import Marks
from readback.marking.questions import Answer, outcome_in, questions, reader
from readback.submissions.origin import read_origin
from readback.submissions.submission import read_submission
from readback.term.standing import flags_of, standings


@dataclass
class StudentWork:
    """`marks` and `feedback` are by notebook. `waiting` says why the work is not graded yet.

    `extensions` are those set by `extend`, as typed, under the chapter or under "*".
    """

    person: Person
    assignment: str
    files: dict[str, bytes] = field(default_factory=dict)
    handed_in: datetime | None = None
    due: datetime | None = None
    waiting: Flag = NO_FLAG
    flags: list[Flag] = field(default_factory=list)
    marks: dict[str, Marks] = field(default_factory=dict)
    cells: list[Answer] = field(default_factory=list)
    feedback: dict[str, str] = field(default_factory=dict)
    extensions: dict[str, str] = field(default_factory=dict)
    excuse: Data = field(default_factory=dict)


def students(course: Course) -> list[Person]:
    """Everyone in the gradebook, with their sections. `course.dropped` says who has left."""

    def read(gradebook: Gradebook) -> list[Person]:
        sections = notes.sections(gradebook.db)
        return [replace(each, section=sections.get(each.id, "")) for each in enrolled(gradebook)]

    with Recorder(course) as recorder:
        return recorder.patiently(read) if course.has_gradebook else []


def student_work(course: Course, student: str, chapter: str | int) -> StudentWork:
    """With today's marks, late policy and feedback. Nothing is written."""
    if not (person := next((each for each in students(course) if each.id == student), None)):
        raise Problem(f"There is no student {student!r}. Give the id that exports show.")
    work = StudentWork(person, assignment := course.assignment(chapter))
    if (folder := course.path("submitted", assignment, student)).exists():
        submission = read_submission(folder, student, course.settings.submission_mb)
        work.files, work.handed_in = submission.files, submission.timestamp
    for standing in standings(course, assignment, only=glob.escape(student)):
        master, work.waiting = standing.master, standing.waiting.get(student) or work.waiting
        if marks := standing.marks.get(student) or standing.earlier.get(student):
            outcome = outcome_in(
                course.path("autograded", assignment, student) / master.file, master
            )
            timed = bool(work.handed_in or read_origin(folder))
            work.flags += flags_of(outcome, marks, timed=timed)
            work.marks[master.name] = marks
            work.feedback[master.name] = feedback_page(master, student, outcome, marks)

    def read(gradebook: Gradebook) -> None:
        db, asked = gradebook.db, questions(course, assignment, tests=True)
        work.cells = [
            reader(course, q)(held)
            for q in asked
            for held in q.column(gradebook).read(student=student)
        ]
        theirs = notes.read(
            db, "extension", assignment=[assignment, EVERY_CHAPTER], student=student
        )
        work.extensions = {about.assignment: note["typed"] for about, note in theirs.items()}
        excuses = notes.read(db, "excuse", assignment=assignment, student=student)
        work.excuse = next(iter(excuses.values()), {})

    with Recorder(course) as recorder:
        recorder.patiently(read)
        due = recorder.due(assignment, student)
    work.due = due.own_deadline if due else None
    return work
