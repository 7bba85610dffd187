"""Calling a learner's function so that a loop with no end cannot hang the notebook."""

from collections.abc import Callable
from typing import Any

from lab.checking import Mistake, Trace, attempt, bounded, plain, was_stopped

ENDLESS = Mistake(
    "endless",
    "Your code was still running when the check stopped it.",
    "Look for a loop that never ends. Does each pass bring it closer to stopping, and could it "
    "step over the value that it is waiting for?",
)
NOTHING_RETURNED = Mistake(
    "nothing-returned",
    "Nothing is returned.",
    "Printing shows the answer to you, but gives the caller `None`. End with a `return`.",
)


class Runner:
    """Calls one function. Once a call has had to be stopped, it makes no more."""

    def __init__(self, code: Callable[..., Any]) -> None:
        self.code = bounded(code)
        self.stopped: Trace = None

    def __call__(self, *args: Any) -> Trace:
        """The call's `result` and `error`, as plain data."""
        if self.stopped:
            return self.stopped
        outcome = plain(attempt(self.code, *args))
        if was_stopped(outcome["error"]):
            self.stopped = outcome
        return outcome
