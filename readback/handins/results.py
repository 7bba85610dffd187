"""What a student is told of a hand-in before their instructor has returned it."""

from dataclasses import dataclass, field, replace
from typing import Literal

from readback.gradebook.recorder import Recorder
from readback.grading.feedback import feedback_page
from readback.grading.marks import Marks
from readback.grading.outcome import Outcome, read_outcome
from readback.handins.inbox import Inbox, Receipt
from readback.handins.policy import Reception, Terms
from readback.masters.master import recent_masters
from readback.submissions.submission import time_handed_in


@dataclass(frozen=True)
class Result:
    """Work is `grading` while it is in the queue, and `ungraded` if it waits for the instructor.

    There is a page for each notebook once it is `graded` or `returned`.
    """

    state: Literal["withheld", "grading", "ungraded", "graded", "returned"]
    pages: list[str] = field(default_factory=list)


def result(now: Reception, inbox: Inbox, receipt: Receipt) -> Result:
    """Only automatic marks, so that no hand mark or comment is seen before it is returned."""
    if returned := [page for page in inbox.feedback(receipt).values() if page]:
        return Result("returned", [*dict.fromkeys(p.read_text("utf-8") for p in returned)])
    student, assignment = now.student(receipt.student), receipt.assignment
    due, shown = now.due(assignment, student), now.terms.get(assignment, Terms()).shown
    if due and due.is_past:
        shown = "diagnoses"
    if shown == "receipt":
        return Result("withheld")
    if inbox.is_waiting(receipt):
        return Result("grading")
    folder, pages = now.course.path("autograded", assignment, student), []
    for master in recent_masters(now.course, assignment):
        outcome = read_outcome(folder / master.file)
        fits = outcome and outcome.scores.keys() == master.points.keys()
        if not (outcome and fits) or outcome.trouble or time_handed_in(folder) != receipt.time:
            return Result("ungraded")
        marks = _automatic(outcome, due.seconds_late(receipt.time) if due else 0)
        marks.penalty = Recorder(now.course).penalty(student, marks) or 0
        if shown == "marks":
            outcome = replace(outcome, checks={}, notes=[], flags=[], cells=[])
        pages.append(feedback_page(master, student, outcome, marks, predictions=False))
    return Result("graded" if pages else "ungraded", pages)


def _automatic(outcome: Outcome, seconds_late: float) -> Marks:
    scores = {name: score or 0.0 for name, score in outcome.scores.items()}
    waiting = {name for name, score in outcome.scores.items() if score is None}
    return Marks(scores, waiting, seconds_late=seconds_late)
