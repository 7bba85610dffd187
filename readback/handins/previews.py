"""Any student's quiz paper as a page for staff, with its keys."""

from readback.course.folder import Course
from readback.grading.feedback import TEMPLATES, page_styles, worked_through
from readback.grading.sitting import sittings_of
from readback.marking.student import student_named
from readback.masters.quiz import question_title
from readback.quiz.drawing import drawer, quiz_master


def preview_paper(course: Course, quiz: str, student: str = "") -> str:
    """The one that they have started, or else would get. With no `student`, it is a sample."""
    master = quiz_master(course, quiz)
    student = student and student_named(course, student).id
    sitting = sittings_of(course, master.assignment).get(student)
    paper = sitting.paper if sitting else drawer(course, quiz)(student)
    return TEMPLATES.get_template("paper.html").render(
        title=master.title,
        student=student,
        has_started=bool(sitting),
        styles=page_styles("page.css"),
        questions={
            question_title(cell): worked_through(each, master.points.get(cell, 0))
            for cell, each in paper.items()
        },
    )
