"""Putting `chat` through a planned conversation, and reading the record afterwards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lab.checking import Trace, attempt, pairs, plain
from lab.messages import Message, read, say, user
from lab.model import ScriptedModel
from lab.standins.forgetful import forgetful


class Line(NamedTuple):
    """A planned turn: which list it goes in, what the user types, and the reply that is due."""

    chat: str
    text: str
    reply: str = "Noted."


# On an empty list, "sends only the newest message" and "works on a copy" look the same. So each
# plan ends on a list that is already under way, straight after a turn in another list.
UNDER_WAY = "a list that already held two messages"
OPENING = (user("I keep bees."), say("Tell me more."))
STRANGER = Line("another list", "This line belongs to a different chat.")
PROBES = (STRANGER, Line(UNDER_WAY, "They swarmed in May."))


def play(chat: Callable[..., Any], plan: Sequence[Line]) -> Trace:
    """What happened in each turn of the plan, and of the probes after it."""
    model = ScriptedModel([forgetful()])
    lists: dict[str, list[Message]] = {UNDER_WAY: plain(OPENING)}
    trace = []
    for line in (*plan, *PROBES):
        messages = lists.setdefault(line.chat, [])
        before, calls = plain(messages), len(model.calls)
        outcome = plain(attempt(chat, model, messages, line.text))
        sent = [vars(call) for call in model.calls[calls:]]
        trace.append({"before": before, "after": plain(messages), "calls": sent, **outcome})
    return trace


@dataclass
class Turn:
    """What happened in one turn, beside the plan for it. `earlier` is what was due before it."""

    line: Line
    earlier: list[Message]
    before: Trace
    after: Trace
    calls: Trace
    result: Trace
    error: Trace

    @property
    def question(self) -> tuple[str, str]:
        return "user", self.line.text

    @property
    def request(self) -> Trace:
        return self.calls[-1]["messages"] if self.calls else []

    @property
    def sent(self) -> list[tuple[str, str] | None]:
        return pairs(self.request)

    @property
    def sent_texts(self) -> list[str]:
        return [pair[1] for pair in self.sent if pair]

    @property
    def system(self) -> str:
        return str(self.calls[-1]["system"]) if self.calls else ""

    @property
    def answered(self) -> str | None:
        """What the model really said."""
        reply = read(self.calls[-1]["reply"]) if self.calls else None
        return reply[1] if reply else None

    @property
    def added(self) -> Trace:
        """The items that this turn put on the end of the list."""
        return self.after[len(self.before) :]

    @property
    def due_request(self) -> list[Message]:
        return [*self.earlier, user(self.line.text)]

    @property
    def due_list(self) -> list[Message]:
        return [*self.due_request, say(self.line.reply)]

    @property
    def request_is_right(self) -> bool:
        return len(self.calls) == 1 and self.sent == pairs(self.due_request) and bool(self.system)


def turns(trace: Trace, plan: Sequence[Line]) -> list[Turn]:
    """The trace, read against the plan. It must have one entry for each planned turn."""
    due = {UNDER_WAY: list(OPENING)}
    found = []
    for line, seen in zip((*plan, *PROBES), trace, strict=True):
        found.append(Turn(line, due.get(line.chat, []), **seen))
        due[line.chat] = found[-1].due_list
    return found
