"""What the three exercises' checks have in common: planned calls, judged one at a time."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from lab.checking import (
    Check,
    Failure,
    Mistake,
    Trace,
    attempt,
    bounded,
    compare_values,
    crashed,
    plain,
    was_stopped,
)
from lab.checking.evidence import RAISED
from lab.messages import Message, say, show, user
from lab.rendering import count_tokens, render_request

ENDLESS = Mistake(
    "endless",
    "Your code showed no sign of ending, so it was stopped.",
    "Look for a `while` loop whose condition never changes.",
)
OFF_THE_END = Mistake(
    "off-the-end",
    "Your code asked for a position that is not there.",
    "A list may be empty, and one list may be shorter than another.",
)
INPUT_CHANGED = Mistake(
    "input-changed",
    "Your code changed a list or a message that it was given.",
    "The caller still needs those as they were. `+` and slices make new lists; `append`, `+=` "
    "and `pop` change the old one.",
)
NOT_A_NUMBER = Mistake(
    "not-a-number",
    "Your function did not return a number.",
    "Every way through it must reach a `return`, with one plain number after it.",
)


class Sent(NamedTuple):
    """A request as the exercises take it."""

    system: str
    messages: list[Message]

    @property
    def tokens(self) -> int:
        return count_tokens(render_request(self.system, self.messages))

    def first(self, count: int) -> "Sent":
        return Sent(self.system, self.messages[:count])

    def lines(self) -> tuple[str, ...]:
        return (f"system: {self.system}", *show(self.messages).splitlines())

    def fresh(self) -> tuple[str, list[Message]]:
        """A plain tuple that shares nothing with this one."""
        return self.system, plain(self.messages)


class Plan(Protocol):
    """One call to make of the learner's function."""

    @property
    def situation(self) -> str: ...

    def arguments(self) -> tuple[Any, ...]: ...


def transcript(texts: Sequence[str]) -> list[Message]:
    """A message for each text, with the user and the assistant taking turns."""
    return [say(text) if at % 2 else user(text) for at, text in enumerate(texts)]


def _mishap(plan: Plan, seen: Trace) -> Failure | None:
    """What can go wrong with a call, whatever it was meant to return."""
    if error := seen["error"]:
        known = OFF_THE_END if "IndexError" in error["kinds"] else RAISED
        return Failure(ENDLESS if was_stopped(error) else known, plan.situation, (), crashed(error))
    given = plain(plan.arguments())
    for was, now in zip(given, seen["after"], strict=True):
        if was != now:
            shown = compare_values(now, was, "Afterwards it was", "It should still be")
            return Failure(INPUT_CHANGED, plan.situation, (shown,))
    return None


def check(
    name: str,
    sentence: str,
    plans: Callable[..., Sequence[Plan]],
    fault: Callable[[Any, Trace], Failure | None],
    values: dict[str, Any],
) -> Check:
    """A check that makes the planned calls, and passes if no result has a fault."""

    def scenario(code: Callable[..., Any], **chosen: Any) -> Trace:
        trace = []
        for plan in plans(**chosen):
            arguments = plan.arguments()
            trace.append({**attempt(bounded(code), *arguments), "after": arguments})
            if trace[-1]["error"]:
                break
        return trace

    def verdict(trace: Trace, **chosen: Any) -> Failure | None:
        for at, plan in enumerate(plans(**chosen)):
            if failure := _mishap(plan, trace[at]) or fault(plan, trace[at]["result"]):
                return failure
        return None

    return Check(name, sentence, scenario, verdict, values)
