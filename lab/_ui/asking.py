"""The widget in which a learner chooses, then commits.

Every control is a button or a text box. JupyterLab keeps the arrow keys for moving between cells,
so radio buttons and menus cannot be worked from the keyboard there; Tab and Space can.
"""

import asyncio
import random
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from lab._lesson.questions import Choice, Estimate, Option, Order, Question, parse_number
from lab._ui.boxes import VerticalBox
from lab._ui.cards import prompt_card
from lab._ui.view import View, view

ENTER_SECONDS = 0.25


def shuffled(question: Choice | Order, learner: str) -> list[Option]:
    """The options in this learner's order. Steps to be ordered never start out in order."""
    declared = list(question.options if isinstance(question, Choice) else question.steps)
    options, dice = declared.copy(), random.Random(f"{learner}/{question.id}")
    dice.shuffle(options)
    while isinstance(question, Order) and options == declared:
        dice.shuffle(options)
    return options


class Buttons:
    """Options to pick from: one for a Choice, all of them in turn for an Order."""

    def __init__(self, question: Choice | Order, learner: str) -> None:
        self._ordered = isinstance(question, Order)
        self._options = shuffled(question, learner)
        self._picked: list[str] = []
        self.instruction = (
            "Pick them from first to last. Pick one again to take it back."
            if self._ordered
            else "Pick one, then commit."
        )
        self.controls = [widgets.Button() for _ in self._options]
        for button, option in zip(self.controls, self._options, strict=True):
            button.add_class("rb-option")
            button.on_click(lambda _, option=option: self._pick(option.id))
        self._label()

    def _pick(self, option: str) -> None:
        if not self._ordered:
            self._picked = [option]
        elif option in self._picked:
            self._picked.remove(option)
        else:
            self._picked.append(option)
        self._label()

    def _label(self) -> None:
        for button, option in zip(self.controls, self._options, strict=True):
            picked = option.id in self._picked
            mark = "●" if picked else "○"
            if picked and self._ordered:
                mark = f"{self._picked.index(option.id) + 1}."
            button.description = f"{mark} {option.text.replace('`', '')}"
            (button.add_class if picked else button.remove_class)("rb-picked")

    def answer(self) -> Any:
        if self._ordered and len(self._picked) < len(self._options):
            raise ValueError("Give every step a place first.")
        if not self._picked:
            raise ValueError("Pick an option first.")
        return list(self._picked) if self._ordered else self._picked[0]


class NumberBox:
    """A box for a number."""

    def __init__(self, label: str, *, rough: bool = False) -> None:
        self.instruction = "Type a number, then commit."
        if rough:
            self.instruction += " A rough guess is fine."
        # Sent key by key, the last digits queue behind a busy kernel, and a commit overtakes them.
        box = widgets.Text(description=label, continuous_update=False)
        box.style.description_width = "initial"
        box.layout.width = "24em"
        box.layout.max_width = "100%"
        self.controls = [box]

    def answer(self) -> Any:
        return parse_number(self.controls[0].value)

    def on_enter(self, action: Callable[[], None]) -> None:
        """The page reports Enter first, and then the text, but only if that has changed."""
        pending: list[asyncio.TimerHandle] = []

        def entered(_: Any, content: dict[str, Any], __: Any) -> None:
            if content.get("event") == "submit" and not pending:
                pending.append(asyncio.get_running_loop().call_later(ENTER_SECONDS, act))

        def act(*_: Any) -> None:
            if pending:
                pending.pop().cancel()
                action()

        self.controls[0].on_msg(entered)
        self.controls[0].observe(act, "value")


def question_widget(
    question: Question,
    learner: str,
    commit: Callable[[Any], None],
    skip: Callable[[], None] | None = None,
    *,
    again: bool = False,
) -> Any:
    """The open question. The verdict is not in it: `commit` and `skip` decide what comes next.

    Asked `again` after a skip, it has no prompt of its own, and cannot be skipped.
    """
    form = (
        NumberBox(f"Your estimate, in {question.unit}:", rough=question.tolerance >= 0.1)
        if isinstance(question, Estimate)
        else Buttons(question, learner)
    )
    prompt, remark = prompt_card(question, form.instruction, again=again), widgets.HTML()

    def on_commit() -> None:
        try:
            answer = form.answer()
        except ValueError as error:
            remark.value = view("remark.html", str(error)).body
        else:
            commit(answer)

    buttons = [action_button("Commit", "rb-commit", on_commit)]
    if skip and not again:
        buttons.append(action_button("Skip", "rb-skip", skip))
    if isinstance(form, NumberBox):
        form.on_enter(on_commit)
    heading = widgets.HTML(View(prompt.body, prompt.text, ("widgets",)).html)
    box = VerticalBox([heading, *form.controls, widgets.HBox([*buttons, remark])])
    kind = next(kind for kind in (Choice, Order, Estimate) if isinstance(question, kind))
    return box.add_class("rb-question").add_class(f"rb-{kind.__name__.lower()}")


def action_button(text: str, style: str, action: Callable[[], None]) -> Any:
    button = widgets.Button(description=text)
    button.on_click(lambda _: action())
    return button.add_class(style)
