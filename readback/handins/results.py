"""What a student is told of their work in one chapter."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Literal

from readback.errors import Problem
from readback.gradebook.chapters import read_record
from readback.gradebook.reconcile import reconcile
from readback.gradebook.record import ChapterRecord
from readback.gradebook.status import Status, status
from readback.gradebook.totals import Score
from readback.grading.feedback import feedback_page
from readback.handins.inbox import Inbox, Receipt
from readback.handins.policy import HandInPolicy
from readback.term.pages import outcome_of

State = Literal["none", "withheld", "grading", "ungraded", "graded", "returned", "changed"]


@dataclass(frozen=True)
class HandInResult:
    """Work is `grading` while it is in the queue, and `ungraded` if it waits for the instructor.

    It has a page for each notebook once it is `graded` or `returned`. It is `changed` if what was
    returned no longer says what the record does. `score` is what it adds to their total, with
    `unmarked` points still to be marked. `reason` is for a mark that missing work was given.
    `version` changes whenever the pages do.
    """

    state: State
    score: Score | None = None
    unmarked: float = 0.0
    late_days: int = 0
    reason: str = ""
    version: str = ""
    pages: list[str] = field(default_factory=list)


def result(policy: HandInPolicy, inbox: Inbox, receipt: Receipt) -> HandInResult:
    """With its pages."""
    student, assignment = policy.student(receipt.student), receipt.assignment
    record = cache(partial(record_of, policy, assignment, [student]))
    if returned := [page for page in inbox.feedback(receipt).values() if page]:
        found = HandInResult("returned")
        with suppress(Problem):  # While the record cannot be read, they still have their pages.
            found = summary(policy, inbox, student, assignment, receipt, record)
        return replace(found, pages=[*dict.fromkeys(p.read_text("utf-8") for p in returned)])
    if (found := summary(policy, inbox, student, assignment, receipt, record)).state != "graded":
        return found
    automatic = status(record(), record().histories[student], by_hand=False)
    for name, master in record().masters.items():
        outcome = outcome_of(policy.course, master, student, automatic.results[name])
        if policy.shown(assignment, student) == "marks":
            outcome = replace(outcome, checks={}, notes=[], flags=[], cells=[])
        marks = automatic.marks[name]
        found.pages.append(feedback_page(master, student, outcome, marks, predictions=False))
    return found


def summary(
    policy: HandInPolicy,
    inbox: Inbox,
    student: str,
    assignment: str,
    receipt: Receipt | None,
    record: Callable[[], ChapterRecord],
) -> HandInResult:
    """Only automatic marks, so that no hand mark is seen before it is returned.

    `receipt` is their last. `record` is read only if it is needed.
    """
    if receipt is None or any(inbox.feedback(receipt).values()):
        return _delivered(
            status(record(), record().histories[student]), "exchange" if receipt else None
        )
    if (shown := policy.shown(assignment, student)) == "receipt":
        return HandInResult("withheld")
    if inbox.is_waiting(receipt):
        return HandInResult("grading")
    automatic = status(record(), record().histories[student], by_hand=False)
    is_theirs = automatic.marks and record().masters and automatic.handed_in == receipt.time
    if automatic.outdated or not is_theirs:
        return HandInResult("ungraded")
    return replace(_told("graded", automatic), version=shown + automatic.digest)


def _delivered(now: Status, channel: str | None) -> HandInResult:
    """With no `channel`, any work came some other way than through the Hub."""
    if not channel and now.state in ("missing", "excused") and not now.attempt:
        return HandInResult(
            "none", now.score, reason=now.missing_mark.reason if now.missing_mark else ""
        )
    if not (given := [e for e in now.deliveries if e.done and channel in (None, e.channel)]):
        return HandInResult("returned" if channel else "ungraded")
    if now.holds_the_same(channel):
        return _told("returned", now)
    score = None if now.excused else now.score_as_given(given[-1])
    return HandInResult("changed", score, version=str(given[-1].id))


def _told(state: State, now: Status) -> HandInResult:
    unmarked = sum(marks.worth[name] for marks in now.marks.values() for name in marks.unmarked)
    return HandInResult(state, now.score, unmarked, now.late_days, version=now.digest)


def record_of(policy: HandInPolicy, assignment: str, students: list[str]) -> ChapterRecord:
    reconcile(record := read_record(policy.course, assignment, students))
    return record
