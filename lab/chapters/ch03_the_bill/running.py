"""Calling a learner's function so that a loop with no end cannot hang the notebook."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from lab.checking import Mistake, Trace, attempt, plain

MAX_STEPS = 100_000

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


class StillRunning(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through."""


class Runner:
    """Calls one function. Once a call has had to be stopped, it makes no more."""

    def __init__(self, code: Callable[..., Any]) -> None:
        self.code = code
        self.steps = 0
        self.stopped: Trace = None

    def __call__(self, *args: Any) -> Trace:
        """The call's `result` and `error`, as plain data."""
        if self.stopped:
            return self.stopped
        outcome = plain(attempt(self._watched, *args))
        if self.steps > MAX_STEPS:
            self.stopped = outcome
        return outcome

    def _watched(self, *args: Any) -> Any:
        self.steps, earlier = 0, sys.gettrace()
        sys.settrace(self._step)
        try:
            return self.code(*args)
        finally:
            sys.settrace(earlier)

    def _step(self, frame: FrameType, event: str, arg: Any) -> Any:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise StillRunning(f"stopped after {MAX_STEPS:,} steps")
        return self._step


def was_stopped(error: Trace) -> bool:
    return bool(error) and error["type"] == StillRunning.__name__


def is_number(value: Trace) -> bool:
    return type(value) in (int, float)
