"""`readback harness` and `readback chat` for a notebook's cell, where there is no terminal."""

from copy import deepcopy
from pathlib import Path

from lab import Message, ScriptedModel, forgetful
from lab._ui.cards import notice
from lab._ui.view import View
from readback.errors import Problem
from readback.learner import gathering
from readback.learner.harness import Harness

FILE = "harness.py"
_FOR_A_CELL = {
    "run `readback harness`": "run gather()",
    " Or name a file with --harness.": "",
    ", or use --to": "",
}


class Text(str):
    """Shown as it is, when it is a cell's result."""

    def __repr__(self) -> str:
        return str(self)


def gather(folder: str | Path = ".") -> Text | View:
    """Write harness.py from the saved chapters in `folder`, and say what it has."""
    try:
        return Text("\n".join(gathering.gather(Path(folder), Path(folder) / FILE)))
    except Problem as problem:
        return _warning(problem)


class Talk:
    """A chat with the stand-in, through the `chat()` in harness.py as that file now is."""

    def __init__(self, harness: str | Path = FILE) -> None:
        self.model = ScriptedModel([forgetful()])
        self.messages: list[Message] = []
        self._file = Path(harness)

    def say(self, text: str) -> Text | View:
        """Take one turn. If it fails, the list stays as it was."""
        draft, before = deepcopy(self.messages), self.model.bill
        try:
            harness = Harness(self._file)
            reply = harness.chat(self.model, draft, text)
        except Problem as problem:
            return _warning(problem)
        self.messages = draft
        return Text(
            f"you> {text}\nmodel> {reply}\n{harness.title} sent {self.model.bill - before:,} "
            f"tokens, {self.model.bill:,} in total. The list has {len(draft)} messages."
        )


def _warning(problem: Problem) -> View:
    words = str(problem)
    for in_a_terminal, here in _FOR_A_CELL.items():
        words = words.replace(in_a_terminal, here)
    return notice(words, warning=True)
