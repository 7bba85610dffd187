"""All that is known of one student in one chapter."""

from dataclasses import dataclass, field

from readback.course.folder import Course
from readback.errors import no_student
from readback.gradebook.chapters import class_status
from readback.gradebook.enrolling import Student, students
from readback.gradebook.lateness import EVERY_CHAPTER
from readback.gradebook.status import Status
from readback.gradebook.tables import ArrangementRow
from readback.marking.questions import Answer, answer_in, questions
from readback.submissions.submission import read_submission
from readback.term.pages import page_for


@dataclass
class StudentWork:
    """`feedback` is by notebook. `extensions` are as typed, under the chapter or under "*"."""

    person: Student
    status: Status
    excuse: ArrangementRow | None
    files: dict[str, bytes] = field(default_factory=dict)
    cells: list[Answer] = field(default_factory=list)
    feedback: dict[str, str] = field(default_factory=dict)
    extensions: dict[str, str] = field(default_factory=dict)


def student_named(course: Course, student: str) -> Student:
    if not (person := next((each for each in students(course) if each.id == student), None)):
        raise no_student(student)
    return person


def student_work(course: Course, student: str, chapter: str | int) -> StudentWork:
    """With today's marks, late policy and feedback. Nothing is written."""
    person = student_named(course, student)
    alone = class_status(course, assignment := course.assignment(chapter), [student])
    record, status = alone.record, alone.students[student]
    work = StudentWork(person, status, record.arranged.get("excuse", assignment, student))
    if (folder := course.path("submitted", assignment, student)).exists():
        work.files = read_submission(folder, student, course.room(assignment)).files
    graded = [master for master in alone.masters if master.name in status.marks]
    work.feedback = {master.name: page_for(course, master, status) for master in graded}
    asked = questions(course, assignment, tests=True)
    work.cells = [*filter(None, (answer_in(record, record.histories[student], q) for q in asked))]
    for scope in (assignment, None):
        if row := record.arranged.get("extension", scope, student):
            work.extensions[scope or EVERY_CHAPTER] = row.text
    return work
