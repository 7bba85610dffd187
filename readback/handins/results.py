"""What a student is told of a hand-in, on their panel."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from readback.errors import Problem
from readback.gradebook.chapters import read_record
from readback.gradebook.reconcile import reconcile
from readback.gradebook.record import ChapterRecord
from readback.gradebook.status import status
from readback.grading.feedback import feedback_page
from readback.handins.inbox import Inbox, Receipt
from readback.handins.policy import HandInPolicy
from readback.term.pages import outcome_of


@dataclass(frozen=True)
class HandInResult:
    """Work is `grading` while it is in the queue, and `ungraded` if it waits for the instructor.

    There is a page for each notebook once it is `graded` or `returned`. It is `changed` if the
    pages that were returned no longer say what the record does.
    """

    state: Literal["withheld", "grading", "ungraded", "graded", "returned", "changed"]
    pages: list[str] = field(default_factory=list)


def result(policy: HandInPolicy, inbox: Inbox, receipt: Receipt) -> HandInResult:
    """Only automatic marks, so that no hand mark or comment is seen before it is returned."""
    student, assignment = policy.student(receipt.student), receipt.assignment
    if returned := [page for page in inbox.feedback(receipt).values() if page]:
        pages = [*dict.fromkeys(each.read_text("utf-8") for each in returned)]
        with suppress(Problem):  # While the record cannot be read, they still have their pages.
            record = _record(policy, assignment, student)
            if status(record, record.histories[student]).holds_the_same("exchange") is False:
                return HandInResult("changed", pages)
        return HandInResult("returned", pages)
    due, shown = policy.arranged.due(assignment, student), policy.terms(assignment).shown
    if due and due.is_past:
        shown = "diagnoses"
    if shown == "receipt":
        return HandInResult("withheld")
    if inbox.is_waiting(receipt):
        return HandInResult("grading")
    record, pages = _record(policy, assignment, student), []
    automatic = status(record, record.histories[student], by_hand=False)
    if automatic.outdated or not automatic.marks or automatic.handed_in != receipt.time:
        return HandInResult("ungraded")
    for name, master in record.masters.items():
        outcome = outcome_of(policy.course, master, student, automatic.results[name])
        if shown == "marks":
            outcome = replace(outcome, checks={}, notes=[], flags=[], cells=[])
        pages.append(
            feedback_page(master, student, outcome, automatic.marks[name], predictions=False)
        )
    return HandInResult("graded" if pages else "ungraded", pages)


def _record(policy: HandInPolicy, assignment: str, student: str) -> ChapterRecord:
    reconcile(record := read_record(policy.course, assignment, [student]))
    return record
