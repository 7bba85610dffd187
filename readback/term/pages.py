"""A student's pages of feedback, with the receipt by which they find their way back."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from readback.course.folder import Course
from readback.files import replace_file
from readback.flags import OUR_TROUBLE, flag_from
from readback.gradebook.status import Status
from readback.gradebook.tables import ResultRow
from readback.grading.feedback import feedback_page
from readback.grading.marks import Marks
from readback.grading.outcome import Outcome, read_outcome
from readback.masters.master import Master
from readback.submissions.submission import SECRET, TIMESTAMP, read_receipt, stamp

LONG_AGO = datetime(1970, 1, 1)
"""The time on work that met trouble. nbgrader redoes whatever is older than its submission."""


def outcome_of(course: Course, master: Master, student: str, result: ResultRow | None) -> Outcome:
    """A result's details. What stock nbgrader graded has only answers: it shows hidden tests."""
    if result is None:
        return Outcome()
    graded = course.path("autograded", master.assignment, student) / master.file
    flags = [*map(flag_from, result.flags)]
    return read_outcome(graded) or Outcome(answers=result.answers, flags=flags)


def page_for(
    course: Course, master: Master, status: Status, outcome: Outcome | None = None, name: str = ""
) -> str:
    """`outcome` saves reading it. `name` is what to call the student, if not their id."""
    why = status.outdated.get(master.name)
    marks = status.marks.get(master.name) or Marks(ungraded=next(iter(status.outdated.values())))
    if why and why.kind in OUR_TROUBLE:
        outcome = Outcome(flags=[why])
    outcome = outcome or outcome_of(course, master, status.student, status.results.get(master.name))
    return feedback_page(master, name or status.student, outcome, marks)


def is_ours_to_write(course: Course, result: ResultRow | None) -> bool:
    """With our plugins switched off, stock nbgrader writes the pages for what it graded."""
    is_stock = result is not None and result.grader == "nbgrader"
    return not is_stock or "exporter_class" in course.config.GenerateFeedback


def is_up_to_date(course: Course, master: Master, status: Status) -> bool:
    """Whether the page in feedback/ says this. Its first line tells."""
    page = f"{course.path('feedback', master.assignment, status.student)}/{master.name}.html"
    with suppress(OSError), open(page, "rb") as file:  # noqa: PTH123
        return file.read(len(line := _first_line(status).encode())) == line
    return False


def _first_line(status: Status) -> str:
    return f"<!-- {status.digest} -->\n"


def page_to_keep(
    course: Course, master: Master, status: Status, outcome: Outcome | None = None
) -> str:
    """As it is in feedback/."""
    return _first_line(status) + page_for(course, master, status, outcome)


def write_pages(
    course: Course, masters: list[Master], status: Status, outcomes: Mapping[str, Outcome] = {}
) -> None:
    """nbgrader's release_feedback needs a time and a secret, so a missing secret is made up."""
    submitted, feedback, graded = (
        course.path(step, status.assignment, status.student)
        for step in ("submitted", "feedback", "autograded")
    )
    ours = [each for each in masters if is_ours_to_write(course, status.results.get(each.name))]
    met_trouble = any(why.kind in OUR_TROUBLE for why in status.outdated.values())
    receipt = read_receipt(graded)
    if met_trouble or not status.outdated:  # Otherwise the page is still about the earlier work.
        receipt |= read_receipt(submitted)
        receipt[TIMESTAMP] = stamp(LONG_AGO if met_trouble else status.handed_in)
    if not (receipt.get(SECRET) and receipt[SECRET].isascii()):
        receipt[SECRET] = read_receipt(feedback).get(SECRET) or secrets.token_hex(32).encode()
    for name, content in receipt.items() if ours else ():
        replace_file(feedback / name, content)
        replace_file(graded / name, content)
    for master in ours:
        page = page_to_keep(course, master, status, outcomes.get(master.name))
        replace_file(feedback / f"{master.name}.html", page.encode("utf-8", "replace"))
