"""What the three exercises share: one observed call on a list."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lab.checking import Comparison, Trace, attempt, compare_messages, plain
from lab.messages import Message


def watch(messages: list[Message], code: Callable[..., Any], *arguments: Any) -> Trace:
    """Call the learner's code, and see what becomes of `messages`, one of its arguments."""
    outcome = attempt(code, *arguments)
    return plain({**outcome, "after": messages, "same": outcome["result"] is messages})


def in_blocks(role: str, text: str) -> Message:
    """A message whose text is split between two blocks."""
    halves = text[: len(text) // 2], text[len(text) // 2 :]
    return {"role": role, "content": [{"type": "text", "text": half} for half in halves]}


@dataclass
class Trial:
    """What `watch` saw, beside the list as it went in. `same`: that very list came back."""

    before: list[Message]
    after: Trace
    result: Trace
    error: Trace
    same: bool

    @property
    def changed(self) -> bool:
        return bool(self.after != self.before)

    def changes(self) -> tuple[Comparison, ...]:
        """Evidence against code that should only have read the list."""
        if not self.changed:
            return ()
        labels = "Afterwards the list held", "It should still hold"
        return (compare_messages(labels[0], self.after, labels[1], self.before),)
