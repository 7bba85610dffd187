"""A student's quiz, in their notebook. The service has the clock, the answers and the keys."""

import asyncio
import json
import math
import random
import time
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from lab._ui.asking import action_button
from lab._ui.boxes import VerticalBox
from lab._ui.quizzing import QuestionBox
from lab._ui.view import view
from readback.errors import Problem
from readback.student import client

SYNC_SECONDS = 20
BEAT_SECONDS = 4
SILENCE = (
    '<p class="rb-silence" hidden data-beat="{:.0f}">⚠ This page has lost touch with your server. '
    "It saves no answer now, and you have less time than it says. If this stays, reload it.</p>"
)
"""A kernel that is dead or cut off cannot say so. The page shows this unless it is renewed."""
TAKEN_OUT = "{} was taken out, and counts for nobody. Skip it."
STATES = {
    "waiting": "This quiz is not open yet. This page will say when it is.",
    "closed": "This quiz has closed, and you did not start it.",
    "over": "Your quiz is over, with {count} saved. Your mark comes to the course page.",
}


def sit() -> None:
    """Show the quiz whose folder this notebook is in."""
    display(_page().widget)


@cache
def _page() -> "QuizPage":
    """One for a kernel, so that an answer which waits to be sent outlasts a reload."""
    return QuizPage(Path.cwd())


class QuizPage:
    """Acts wait in `_outbox`, and leave it only once the service has answered them."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._outbox = folder, dict[tuple[str, str], dict[str, Any]]()
        self._known: dict[str, Any] = {"state": "", "answers": {}, "taken_out": []}
        self._known_at, self._trouble, self._refusal = 0.0, "", ""
        self._boxes: dict[str, tuple[QuestionBox, dict[str, Any]]] = {}
        self._notes: dict[str, Any] = {}
        self._clock, self._alert, self._beat = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self._top = VerticalBox([self._clock, self._alert, self._beat]).add_class("rb-clock")
        self._code = widgets.Text(description="Room code", continuous_update=False)
        self._starting = _row(self._code, action_button("Start the quiz", "rb-commit", self._start))
        self._finishing = _row(action_button("Finish early…", "rb-skip", self._ask_to_finish))
        self._sure = _row(
            widgets.Label("You cannot change an answer after this."),
            action_button("Finish now", "rb-commit", partial(self._send, "finish")),
            action_button("Keep working", "rb-skip", self._ask_to_finish),
        )
        self._is_finishing, self._wake = False, asyncio.Event()
        self.widget = VerticalBox([self._top]).add_class("rb-paper")
        self._draw()
        self._task = asyncio.get_running_loop().create_task(self._keep_in_touch())

    def _start(self) -> None:
        self._send("start", code=self._code.value)

    def _ask_to_finish(self) -> None:
        self._is_finishing = not self._is_finishing
        self._draw()

    def _answer(self, cell: str, answer: float) -> None:
        self._send("answer", cell=cell, answer=answer)

    def _send(self, route: str, **body: Any) -> None:
        self._outbox[route, body.get("cell", "")], self._refusal = body, ""
        self._wake.set()
        self._draw()

    async def _keep_in_touch(self) -> None:
        ask_at = 0.0
        while True:
            self._wake.clear()
            if self._outbox or time.monotonic() >= ask_at:
                await self._exchange()
                ask_at = time.monotonic() + (2 if self._trouble else self._quiet_seconds())
            self._draw()
            if self._trouble or not self._outbox:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wake.wait(), 1)

    async def _exchange(self) -> None:
        act, body = next(
            iter(self._outbox.items()), (("clock" if self._boxes else "paper", ""), None)
        )
        try:
            about = client.course_at(self._folder), act[0], self._folder.name
            sent = None if body is None else json.dumps(body).encode()
            self._known = await asyncio.to_thread(client.call, *about, sent)
            self._known_at, self._trouble = time.monotonic(), ""
        except client.Refused as refusal:
            self._refusal, self._trouble = str(refusal), ""
            if act[0] == "answer":
                self._refusal = f"Your last answer was not saved. {refusal}"
                self._boxes[act[1]][0].show_answer(self._known["answers"].get(act[1]))
        except Problem as problem:
            self._trouble = str(problem).removesuffix(" Try again soon.")
            return
        if self._outbox.get(act) is body:  # Otherwise they have changed it meanwhile.
            self._outbox.pop(act, None)

    def _quiet_seconds(self) -> float:
        """Until the quiz opens or ends, if that is soon. A class does not all ask at once."""
        known = self._known
        field = {"waiting": "opens_in", "running": "seconds_left"}.get(known["state"], "")
        soonest = known.get(field) or math.inf
        return min(SYNC_SECONDS * random.uniform(0.8, 1.2), max(soonest, 0) + random.random())

    def _draw(self) -> None:
        known, state = self._known, self._known["state"]
        for shown in (
            each for each in known.get("questions", ()) if each["cell"] not in self._boxes
        ):
            cell = shown["cell"]
            answered, given = partial(self._answer, cell), known["answers"].get(cell)
            self._boxes[cell] = (
                QuestionBox(shown, answered, title=shown["title"], answer=given),
                shown,
            )
            note = view("notice.html", TAKEN_OUT.format(shown["title"]), warning=True)
            self._notes[cell] = widgets.HTML(note.html)
        self._clock.value = view("note.html", self._headline(), styles=("widgets",)).html
        warning = self._trouble and f"{self._trouble} This page keeps trying. Leave it open."
        warning = warning or self._refusal
        self._alert.value = view("notice.html", warning, warning=True).html if warning else ""
        beat = SILENCE.format(time.monotonic() // BEAT_SECONDS)
        self._beat.value = beat if state == "running" else ""
        self._code.layout.display = None if known.get("has_code") else "none"
        parts = [self._starting] if state == "open" else []
        if state == "running":
            for cell, (box, shown) in self._boxes.items():
                box.saved(self._remark(cell, shown))
            parts = [
                self._notes[cell] if cell in known["taken_out"] else box.widget
                for cell, (box, _) in self._boxes.items()
            ]
            parts.append(self._sure if self._is_finishing else self._finishing)
        self.widget.children = (self._top, *parts)

    def _headline(self) -> str:
        known, state = self._known, self._known["state"]
        count = len(known["answers"])
        if state == "running":
            left = known["seconds_left"] - (time.monotonic() - self._known_at)
            asked = self._boxes.keys() - known["taken_out"]
            saved = asked & known["answers"].keys()
            return f"{_in_words(left)} left. Saved: {len(saved)} of {len(asked)} answers."
        if state == "open":
            left = min(
                60 * known["minutes"], known["closes_in"] - (time.monotonic() - self._known_at)
            )
            return f"You have {_in_words(left)} from when you start, and you can start only once."
        return STATES.get(state, "" if self._refusal else "Asking your course…").format(
            count=f"{count} answer{'' if count == 1 else 's'}"
        )

    def _remark(self, cell: str, shown: dict[str, Any]) -> str:
        """It names the answer, so it stays true if a click never reaches this kernel."""
        if ("answer", cell) in self._outbox:
            return "Not saved yet…"
        if (answer := self._known["answers"].get(cell)) is None:
            return ""
        said = shown["options"][answer] if shown["options"] else f"{answer:,.15g} {shown['unit']}"
        return f"✓ Saved: {said.replace('`', '')}"


def _row(*controls: Any) -> Any:
    return VerticalBox([widgets.HBox(controls)]).add_class("rb-question")


def _in_words(seconds: float) -> str:
    """Never more than there is."""
    return (
        f"{seconds // 60:.0f} minutes"
        if seconds >= 120
        else f"{max(seconds, 0) // 5 * 5:.0f} seconds"
    )
