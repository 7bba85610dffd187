"""Putting a `Conversation` class through a plan, and recording what each step did."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lab.chapters.ch04_memory_is_a_file.steps import Ask, Load, New, Reset, Save, Step
from lab.checking import Trace, attempt, calls_of, plain
from lab.model import ScriptedModel
from lab.standins.forgetful import forgetful

MAX_FILE = 50_000

# A list on the class outlives a check. With a stranger's chat first, that fault shows on the
# first run of a check just as it does on the second.
STRANGER = "This line belongs to a different chat."
WARM_UP = (New("stranger", "Be brief.", "the stranger's model"), Ask("stranger", STRANGER))


def play(kind: Any, plan: Sequence[Step]) -> Trace:
    """One record for each step of the plan."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        player = Player(kind, Path(folder) / "chat.json")
        return [player.record(step) for step in (*WARM_UP, *plan)][len(WARM_UP) :]


def value_of(conversation: Any, name: str) -> Any:
    """`history` or `total_tokens`, whether it is a method or an attribute."""
    found = getattr(conversation, name)
    return found() if callable(found) else found


class Player:
    """The conversations and models that a plan has made so far, and its file."""

    def __init__(self, kind: Any, path: Path) -> None:
        self.kind, self.path = kind, path
        self.chats: dict[str, Any] = {}
        self.models: dict[str, ScriptedModel] = {}
        self.model_of: dict[str, ScriptedModel] = {}

    def record(self, step: Step) -> Trace:
        if isinstance(step, New | Load):
            name = step.model if isinstance(step, New) else step.who
            self.model_of[step.who] = self.models.setdefault(name, ScriptedModel([forgetful()]))
        model = self.model_of[step.who]
        earlier = len(model.calls)
        done = attempt(self.do, step)
        chat = self.chats.get(step.who)
        history, total = (attempt(value_of, chat, name) for name in ("history", "total_tokens"))
        return {
            "result": plain(done["result"]),
            "error": done["error"],
            "made": isinstance(self.kind, type) and isinstance(chat, self.kind),
            "calls": calls_of(model.calls[earlier:]),
            "history": plain(history["result"]),
            "total": plain(total["result"]),
            "reading_error": history["error"] or total["error"],
            "file": self.file() if isinstance(step, Save) else None,
        }

    def do(self, step: Step) -> Any:
        match step:
            case Ask(who, text):
                return self.chats[who].ask(text)
            case Reset(who):
                self.chats[who].reset()
            case Save(who, as_str):
                self.chats[who].save(str(self.path) if as_str else self.path)
            case New(who, system):
                self.chats[who] = self.kind(self.model_of[who], system)
            case Load(who, data, as_str):
                self.path.write_text(json.dumps(data, ensure_ascii=False, indent=1), "utf-8")
                path = str(self.path) if as_str else self.path
                self.chats[who] = self.kind.load(path, self.model_of[who])
                return self.chats[who]
        return None

    def file(self) -> str | None:
        """The file's text, with U+FFFD for any bytes that are not UTF-8."""
        if not self.path.is_file():
            return None
        with self.path.open("rb") as file:
            return file.read(MAX_FILE).decode("utf-8-sig", errors="replace")
