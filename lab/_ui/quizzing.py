"""The widget for one quiz question. It has only what a student may see, and so judges nothing."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from lab._ui.asking import NumberBox, action_button
from lab._ui.boxes import VerticalBox
from lab._ui.view import View, view
from lab.quiz import html_of

TYPING_SECONDS = 0.8


class QuestionBox:
    """Display its `widget`. `answered` gets an option's index, or a number.

    It gets each answer as it is given: at a click, or at a pause in typing. With `commit`,
    it gets one only when the learner commits it. `answer` is one that was given earlier.
    """

    def __init__(
        self,
        shown: Mapping[str, Any],
        answered: Callable[[float], None],
        *,
        title: str = "",
        answer: float | None = None,
        commit: bool = False,
    ) -> None:
        self._answered, self._commit, self._locked = answered, commit, False
        self._options, self._picked = shown["options"], answer
        self._remark, self._saved = widgets.HTML(), widgets.HTML()
        self._pause: asyncio.TimerHandle | None = None
        self._number = None if self._options else NumberBox(f"Your answer, in {shown['unit']}:")
        self._inputs = self._number.controls if self._number else self._option_buttons()
        self.show_answer(answer)
        if self._number and commit:
            self._number.on_enter(self._report)
        elif self._number:
            self._inputs[0].continuous_update = True  # Time may end before the box is left.
            self._inputs[0].observe(self._report_at_a_pause, "value")
        name = "Commit" if commit else "Save" if self._number else ""
        self._buttons = [action_button(name, "rb-commit", self._report)] if name else []
        heading = Markup('<p class="rb-title">{}</p>').format(title) if title else Markup()
        prompt = widgets.HTML(View(heading + html_of(shown), "", ("widgets",)).html)
        last_row = widgets.HBox([*self._buttons, VerticalBox([self._remark, self._saved])])
        self.widget = VerticalBox([prompt, *self._inputs, last_row])
        self.widget.add_class("rb-question").add_class("rb-quiz")

    def remark(self, text: str) -> None:
        """A line under the answer, such as why it is no number."""
        self._remark.value = view("remark.html", text).body

    def saved(self, text: str) -> None:
        """Which answer is saved. It stays in view beside a remark on a newer one."""
        self._saved.value = view("remark.html", text).body

    def show_answer(self, answer: float | None) -> None:
        """Show this as the answer, without reporting it."""
        self._picked, locked, self._locked = answer, self._locked, True
        if self._number:
            self._inputs[0].value = "" if answer is None else _typed(answer)
        for index, text in enumerate(self._options):
            button, picked = self._inputs[index], index == answer
            button.description = f"{'●' if picked else '○'} {text.replace('`', '')}"
            (button.add_class if picked else button.remove_class)("rb-picked")
        self._locked = locked

    def focus(self) -> None:
        """Put the keyboard on the number box, or on the first option."""
        self._inputs[0].focus()

    def lock(self) -> None:
        """Take no more answers."""
        self._locked = True
        for control in (*self._inputs, *self._buttons):
            control.disabled = True

    def _option_buttons(self) -> list[Any]:
        buttons = [widgets.Button().add_class("rb-option") for _ in self._options]
        for index, button in enumerate(buttons):
            button.on_click(lambda _, index=index: self._pick(index))
        return buttons

    def _pick(self, index: int) -> None:
        if not self._locked:
            self.show_answer(index)
            if not self._commit:
                self._report()

    def _report_at_a_pause(self, _: Any) -> None:
        if self._pause:
            self._pause.cancel()
        if not self._locked:
            self._pause = asyncio.get_running_loop().call_later(TYPING_SECONDS, self._report)

    def _report(self) -> None:
        if self._locked:
            return
        try:
            answer = self._number.answer() if self._number else self._picked
        except ValueError as error:
            self.remark(str(error))
            return
        self.remark("Pick an option first." if answer is None else "")
        if answer is not None:
            self._answered(answer)


def _typed(number: float) -> str:
    """As `parse_number` reads it back, for which 1.234 has two meanings."""
    text = f"{number:.15g}"
    return f"{text}0" if text[-4:-3] == "." else text
