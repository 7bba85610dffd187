"""Writing a student's feedback, with the receipt by which it finds its way back to them."""

import secrets
from pathlib import Path

from readback.course.folder import Course
from readback.files import replace_file
from readback.grading.feedback import feedback_page
from readback.grading.marks import Marks
from readback.grading.outcome import Outcome
from readback.masters.master import Master
from readback.reading.notebook import read_notebook
from readback.submissions.answers import answers_in
from readback.submissions.submission import SECRET, TIMESTAMP, read_receipt
from readback.term.standing import Standing


def write_feedback(
    course: Course,
    master: Master,
    student: str,
    outcome: Outcome,
    marks: Marks,
    receipt: dict[str, bytes],
) -> None:
    """nbgrader's release_feedback needs a time and a secret, so a missing secret is made up."""
    feedback, graded = (
        course.path(step, master.assignment, student) for step in ("feedback", "autograded")
    )
    page = feedback_page(master, student, outcome, marks)
    replace_file(feedback / f"{master.name}.html", page.encode("utf-8", "replace"))
    files = {TIMESTAMP: receipt.get(TIMESTAMP, b"")}
    if (secret := receipt.get(SECRET)) and secret.isascii():
        files[SECRET] = secret[:200]
    elif not (feedback / SECRET).exists():
        files[SECRET] = secrets.token_hex(32).encode()
    for name, content in files.items():
        replace_file(feedback / name, content)
        replace_file(graded / name, content)


def refresh_feedback(standing: Standing, student: str) -> None:
    """Write a page again with today's marks, unless it is stock nbgrader's to write."""
    course, master = standing.course, standing.master
    graded = course.path("autograded", master.assignment, student)
    if (graded / master.file).is_file():
        outcome = standing.outcome(student)
        if outcome or "exporter_class" in course.config.GenerateFeedback:
            shown = outcome or answers_alone(graded / master.file, master)
            marks = standing.shown_to(student)
            write_feedback(course, master, student, shown, marks, read_receipt(graded))


def answers_alone(graded: Path, master: Master) -> Outcome:
    """Of a notebook that stock nbgrader graded, whose outputs may show hidden tests."""
    return Outcome(answers=answers_in(read_notebook(graded.read_bytes()), master).given)
