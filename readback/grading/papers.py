"""A student's quiz paper: the questions that they were given, and their answers.

A handed-in paper is `metadata.readback.paper` of a notebook with no cells. It has a `signature`,
and `questions`, each with its `cell`, `generator`, `variant` and `answer`.
"""

import json
from dataclasses import dataclass, replace
from typing import Any

from lab._lesson.formats import Data, Format
from lab.quiz import Review, Variant, variant_from
from readback.course.folder import Course
from readback.course.secret import keyed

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
    signed = FORMAT.stamp({"questions": questions, "signature": signature(course, quiz, questions)})
    notebook = {"cells": [], "metadata": {"readback": {"paper": signed}}}
    return json.dumps({**notebook, "nbformat": 4, "nbformat_minor": 5}).encode()


def signature(course: Course, quiz: str, questions: Any) -> str:
    return keyed(course.original or course, "paper", quiz, json.dumps(questions))
