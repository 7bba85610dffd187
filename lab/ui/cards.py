"""Cards for checks, hints and predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from lab.checking import Comparison, Exercise, Result
from lab.questions import Question, Review
from lab.records import Record, bundle
from lab.ui.view import View, view

NOT_TRIED = (
    "The exercise is still as it was handed out. Change it, run its cell, then run this one."
)


def notice(text: str, *, warning: bool = False) -> View:
    return view("notice.html", text, warning=warning)


def _sides(comparison: Comparison) -> list[tuple[str, list[tuple[bool, str]]]]:
    """Each side's label and lines, with the lines that the other side lacks marked."""
    got, want = comparison.got, comparison.want
    blocks = SequenceMatcher(None, got, want, autojunk=False).get_matching_blocks()
    same_got = {block.a + step for block in blocks for step in range(block.size)}
    same_want = {block.b + step for block in blocks for step in range(block.size)}
    return [
        (comparison.got_label, [(at not in same_got, line) for at, line in enumerate(got)]),
        (comparison.want_label, [(at not in same_want, line) for at, line in enumerate(want)]),
    ]


def check_text(result: Result) -> str:
    """A check's card in plain text."""
    lines = [f"{result.state.capitalize()}: {result.sentence}"]
    if failure := result.failure:
        lines += [failure.mistake.title, failure.mistake.advice, failure.situation, failure.error]
        for comparison in failure.comparisons:
            for label, side in _sides(comparison):
                lines += [f"{label}:", *(f"  {line}" for _, line in side or [(False, "(nothing)")])]
    if result.printed:
        lines += ["Your code printed:", result.printed]
    return "\n".join(line for line in lines if line)


def check_card(result: Result, *, aside: str = "", data: Mapping[str, Any] | None = None) -> View:
    comparisons = result.failure.comparisons if result.failure else ()
    return view(
        "check.html",
        check_text(result),
        styles=("check",),
        data=data,
        result=result,
        aside=aside,
        not_tried=NOT_TRIED,
        comparisons=[_sides(comparison) for comparison in comparisons],
    )


def hints_card(exercise: Exercise) -> View:
    text = f"{len(exercise.hints)} hints for {exercise.name}. Open this in JupyterLab to read them."
    return view("hints.html", text, hints=exercise.hints)


def prompt_card(question: Question, instruction: str) -> View:
    return view("prompt.html", question.prompt, question=question, instruction=instruction)


def answer_card(question: Question, record: Record, problem: str) -> View:
    review = question.review(record.answer)
    verdict = "Right." if review.right else f"Not this time. The answer: {review.truth}"
    text = "\n".join([question.prompt, f"You said: {review.answer}", verdict, review.note, problem])
    return view(
        "answer.html",
        text.strip(),
        data=bundle([record]),
        question=question,
        review=review,
        problem=problem,
    )


@dataclass(frozen=True)
class Row:
    """A line in a list of predictions. `review` is missing for a question that `lab` lacks."""

    prompt: str
    record: Record | None
    review: Review | None


def prediction_rows(
    asked: Sequence[str], questions: Mapping[str, Question], answers: Mapping[str, Record]
) -> list[Row]:
    rows = []
    for name in asked:
        question, record = questions.get(name), answers.get(name)
        review = question.review(record.answer) if question and record else None
        rows.append(Row(question.prompt if question else name, record, review))
    return rows


def predictions_card(rows: Sequence[Row], text: str, problem: str = "") -> View:
    records = [row.record for row in rows if row.record]
    return view(
        "predictions.html",
        text,
        data=bundle(records),
        rows=rows,
        done=len(records),
        problem=problem,
    )
