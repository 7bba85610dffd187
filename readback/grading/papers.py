"""A student's quiz paper: the questions that they were given, and their answers.

A handed-in paper is `metadata.readback.paper` of a notebook with no cells. It has a `signature`,
and `questions`, each with its `cell`, `generator`, `variant` and `answer`.
"""

import hmac
import json
from dataclasses import dataclass, replace
from typing import Any

from lab._lesson.formats import Data, Format, NewerFormat
from lab.quiz import Review, Variant, variant_from
from readback.course.folder import Course
from readback.course.secret import keyed
from readback.errors import Trouble
from readback.flags import flag
from readback.grading.outcome import Outcome
from readback.masters.master import Master
from readback.submissions.submission import Submission

FORMAT = Format("quiz paper")


@dataclass(frozen=True)
class Asked:
    """One question, as it was drawn for one student. It is kept whole, key included."""

    generator: str
    variant: Variant
    answer: float | None = None

    @property
    def review(self) -> Review:
        return self.variant.review(self.answer)


Paper = dict[str, Asked]
"""By the id of each question's cell."""


def stored(paper: Paper) -> list[Data]:
    return [
        {"cell": cell, "generator": e.generator, "variant": e.variant.stored(), "answer": e.answer}
        for cell, e in paper.items()
    ]


def paper_from(questions: list[Data]) -> Paper:
    return {
        each["cell"]: Asked(each["generator"], variant_from(each["variant"]), each["answer"])
        for each in questions
    }


def answered(paper: Paper, answers: dict[str, float]) -> Paper:
    return {cell: replace(each, answer=answers.get(cell)) for cell, each in paper.items()}


def as_notebook(course: Course, quiz: str, paper: Paper) -> bytes:
    """What the service hands in. It is signed, since a student's own file could claim any key."""
    questions = stored(paper)
    signed = FORMAT.stamp(
        {"questions": questions, "signature": _signature(course, quiz, questions)}
    )
    notebook = {"cells": [], "metadata": {"readback": {"paper": signed}}}
    return json.dumps({**notebook, "nbformat": 4, "nbformat_minor": 5}).encode()


def _signature(course: Course, quiz: str, questions: Any) -> str:
    return keyed(course.original or course, "paper", quiz, json.dumps(questions))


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
        signature = _signature(course, master.assignment, held["questions"])
        return (
            paper_from(held["questions"])
            if hmac.compare_digest(signature, held["signature"])
            else {}
        )
    except NewerFormat as newer:
        raise Trouble(str(newer)) from None
    except (ValueError, KeyError, TypeError, RecursionError):
        return {}
