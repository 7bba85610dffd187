"""Writing a student's feedback, with the receipt by which it finds its way back to them."""

import secrets

from readback.course import Course
from readback.files import replace_file
from readback.grading.feedback import feedback_page
from readback.grading.marks import Marks
from readback.grading.outcome import Outcome
from readback.masters.master import Master
from readback.submissions.submission import SECRET, TIMESTAMP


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
