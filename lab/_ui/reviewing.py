"""The review page: one fresh question after another, from the chapters that a learner has done."""

import secrets
from pathlib import Path
from random import Random
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from lab import chapters, quiz
from lab._lesson.overview import chapters_in
from lab._ui.asking import action_button
from lab._ui.boxes import VerticalBox
from lab._ui.quizzing import QuestionBox
from lab._ui.view import view
from lab.quiz import practice

NOTHING_YET = (
    "There is nothing to review yet. A chapter joins in when you have answered or skipped all of "
    "its predictions. Then run this cell again."
)
RESUME = "To go on after a break, run this cell again. Your answers so far are saved."


def review(*numbers: int, folder: str | Path = ".") -> Any:
    """Practise the chapters with these numbers, or else those that you have done in `folder`."""
    installed = {int(chapter[:2]): chapter for chapter in chapters.ids()}
    if unknown := [each for each in numbers if type(each) is not int or each not in installed]:
        raise ValueError(
            f"There is no chapter {unknown[0]!r}. Give numbers from 1 to {max(installed)}, "
            "as in lab.review(1, 3)."
        )
    chosen = [installed[number] for number in sorted({*numbers})] or [
        row.chapter.id
        for row in chapters_in(Path(folder))
        if row.committed + row.skipped == len(row.chapter.questions)
    ]
    if generators := [each for chapter in chosen for each in quiz.of_chapter(chapter)]:
        display(view("resume.html", RESUME, styles=("resume",)))
        return _Page(generators, practice.History(Path(folder))).widget
    return view("remark.html", NOTHING_YET)


class _Page:
    def __init__(self, generators: list[quiz.Generator], history: practice.History) -> None:
        self._generators, self._history = generators, history
        self._marks: list[bool] = []
        self._tally = widgets.HTML()
        self._verdict = widgets.HTML()
        self._next = action_button("Next question", "rb-commit", self._go_on)
        self.widget = VerticalBox().add_class("rb-review")
        self._ask()

    def _ask(self) -> None:
        history = self._history.all()
        self._generator = practice.next_of(self._generators, history, Random())
        self._variant = self._generator.variant(secrets.token_hex(8))
        title = f"Chapter {int(self._generator.chapter[:2])}: {self._generator.title}"
        if self._generator in practice.missed(self._generators, history):
            title += " (you missed one like this)"
        self._box = QuestionBox(self._variant.shown(), self._judge, title=title, commit=True)
        self._is_open = True
        self._draw([self._box.widget])

    def _judge(self, answer: float) -> None:
        self._box.lock()
        self._is_open = False
        judged = self._variant.review(answer)
        self._history.add(self._generator, judged)
        self._marks.append(judged.right)
        self._verdict.value = view("quiz-review.html", "", review=judged).html
        self._draw([self._box.widget, self._verdict, self._next])
        self._next.focus()

    def _go_on(self) -> None:
        if not self._is_open:  # A double click must not pass over a question.
            self._ask()
            self._box.focus()

    def _draw(self, parts: list[Any]) -> None:
        self._tally.value = view(
            "quiz-tally.html",
            "",
            chapters=sorted({int(each.chapter[:2]) for each in self._generators}),
            marks=self._marks,
            missed=len(practice.missed(self._generators, self._history.all())),
            problem=self._history.problem,
        ).html
        self.widget.children = [self._tally, *parts]
