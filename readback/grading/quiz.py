"""Marking a quiz paper that the Hub's service handed in."""

import hmac
import json

from lab._lesson.formats import Data, NewerFormat
from readback.course.folder import Course
from readback.errors import Trouble
from readback.flags import flag
from readback.grading.outcome import Outcome
from readback.grading.papers import FORMAT, Paper, paper_from, signature, stored
from readback.grading.sitting import sitting_of
from readback.masters.master import Master
from readback.submissions.submission import Submission


def mark_paper(course: Course, submission: Submission, master: Master) -> Outcome:
    """By today's points. A question that is not on this paper waits for a person."""
    outcome = Outcome(master.basis, submission.digest, master.file)
    if not (paper := _handed_in(course, submission, master)):
        outcome.flags.append(flag("no-paper"))
    outcome.paper = stored({cell: each for cell, each in paper.items() if cell in master.points})
    for cell, points in master.points.items():
        if cell in paper:
            review = paper[cell].review
            outcome.scores[cell], outcome.answers[cell] = (
                points if review.right else 0.0,
                review.said,
            )
        else:
            outcome.scores[cell] = None if points else 0.0
    return outcome


def _handed_in(course: Course, submission: Submission, master: Master) -> Paper:
    try:
        held = FORMAT.read(
            json.loads(submission.files[master.file])["metadata"]["readback"]["paper"]
        )
        is_ours = _is_ours(course, master.assignment, submission.student, held)
        return paper_from(held["questions"]) if is_ours else {}
    except NewerFormat as newer:
        raise Trouble(str(newer)) from None
    except (ValueError, KeyError, TypeError, RecursionError):
        return {}


def _is_ours(course: Course, quiz: str, student: str, held: Data) -> bool:
    """If the course's secret was lost since, the sitting itself vouches for the paper."""
    if hmac.compare_digest(signature(course, quiz, held["questions"]), held["signature"]):
        return True
    sitting = sitting_of(course.original or course, quiz, student)
    return bool(sitting and stored(sitting.paper) == held["questions"])
