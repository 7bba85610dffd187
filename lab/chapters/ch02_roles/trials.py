"""What the three exercises share: one observed call on a list, and naming its mistake."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from lab.checking import Comparison, Mistake, Trace, attempt, compare_messages, plain
from lab.checking.evidence import RAISED, UNRECOGNISED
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


T = TypeVar("T", bound=Trial)


class Signs(Generic[T]):
    """An exercise's mistakes, causes before effects. The first whose sign shows is named."""

    def __init__(self) -> None:
        self._known: list[tuple[Mistake, Callable[[T], bool]]] = []

    def of(
        self, name: str, title: str, advice: str
    ) -> Callable[[Callable[[T], bool]], Callable[[T], bool]]:
        def register(sign: Callable[[T], bool]) -> Callable[[T], bool]:
            self._known.append((Mistake(name, title, advice), sign))
            return sign

        return register

    def diagnose(self, trial: T) -> Mistake:
        fallback = RAISED if trial.error else UNRECOGNISED
        return next((mistake for mistake, sign in self._known if sign(trial)), fallback)
