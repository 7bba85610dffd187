"""Putting `safe_chat` through calls that fail on cue, and reading the record afterwards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lab.checking import Trace, attempt, calls_of, pairs, plain
from lab.messages import Message, say, user
from lab.model import ScriptedModel

ERRORS = {kind.__name__: kind for kind in (TimeoutError, ConnectionError, RuntimeError)}
REFUSED = "InvalidRequest"
PATIENCE = 3


class Cue(NamedTuple):
    """A planned turn. `words` are the reply's, or the error's if it `fails` with one.

    With `start` the turn is in a new list that holds those messages. Without, the chat goes on.
    """

    text: str
    words: str
    fails: str = ""
    start: list[Message] | None = None


class Patchy(ScriptedModel):
    """A model for one turn. It gives in after a few tries, so that a retry loop always ends."""

    def __init__(self, cue: Cue) -> None:
        error = [ERRORS[cue.fails](cue.words)] if cue.fails in ERRORS else []
        super().__init__([*error, lambda _: say("Here after all." if cue.fails else cue.words)])
        self.tries = 0

    def complete(
        self, system: str, messages: Sequence[Message], tools: Sequence[dict[str, Any]] = ()
    ) -> Message:
        self.tries += 1
        if self.tries > PATIENCE:
            return say("Here after all.")
        return super().complete(system, messages, tools)


def play(safe_chat: Callable[..., Any], plan: Sequence[Cue]) -> Trace:
    """What happened in each turn of the plan."""
    messages: list[Message] = []
    trace = []
    for cue in plan:
        if cue.start is not None:
            messages = plain(cue.start)
        model = Patchy(cue)
        outcome = attempt(safe_chat, model, messages, cue.text)
        seen = {"after": messages, "calls": calls_of(model.calls), "tries": model.tries}
        trace.append(plain(seen | outcome))
    return trace


@dataclass
class Turn:
    """What happened in one turn, beside the plan for it. `earlier` is what was due before it."""

    cue: Cue
    earlier: list[Message]
    after: Trace
    calls: Trace
    tries: Trace
    result: Trace
    error: Trace

    @property
    def request(self) -> Trace:
        return self.calls[-1]["messages"] if self.calls else []

    @property
    def due_request(self) -> list[Message]:
        return [*self.earlier, user(self.cue.text)]

    @property
    def due_list(self) -> list[Message]:
        return self.earlier if self.cue.fails else [*self.due_request, say(self.cue.words)]

    @property
    def list_is_right(self) -> bool:
        return pairs(self.after) == pairs(self.due_list)

    @property
    def passed_error_on(self) -> bool:
        """Whether the caller got the planned error. Blank text may be refused without a call."""
        if not self.error:
            return False
        if self.cue.fails == REFUSED:
            return "ValueError" in self.error["kinds"]
        return (self.error["type"], self.error["message"]) == (self.cue.fails, self.cue.words)

    @property
    def made_its_call(self) -> bool:
        return bool(self.calls) or (self.cue.fails == REFUSED and self.passed_error_on)


def turns(trace: Trace, plan: Sequence[Cue]) -> list[Turn]:
    """The trace, read against the plan. It must have one entry for each planned turn."""
    found: list[Turn] = []
    for cue, seen in zip(plan, trace, strict=True):
        found.append(Turn(cue, found[-1].due_list if cue.start is None else cue.start, **seen))
    return found
