"""Stopping a learner's endless loop before it hangs their notebook."""

import sys
from collections.abc import Callable
from opcode import opmap
from types import FrameType
from typing import Any

from lab.checking.declarations import Trace
from lab.checking.observing import LIBRARIES

MAX_STEPS = 100_000
# Python 3.11 compiles `while True: pass` to this one instruction, and reports no line for it.
JUMP_TO_ITSELF = bytes([opmap["JUMP_BACKWARD"], 1])


class StillRunning(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through."""


class Rearm:
    """Python drops a trace function that raises, which would let a bare `except` loop for ever.

    It drops the frame's as well. So this goes in that place, and restores both as it is dropped.
    """

    def __init__(self, frame: FrameType, step: Callable[..., Any]) -> None:
        self.frame, self.step = frame, step

    def __del__(self) -> None:
        sys.settrace(self.step)
        self.frame.f_trace = self.step


def bounded(code: Callable[..., Any], steps: int = MAX_STEPS) -> Callable[..., Any]:
    """`code`, made to raise StillRunning once a call has run this many lines of the learner's."""

    def call(*args: Any, **kwargs: Any) -> Any:
        left, earlier = steps, sys.gettrace()

        def step(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal left
            if event == "call":  # A frame that is passed over here gives no other event.
                if frame.f_code.co_filename.startswith(tuple(LIBRARIES)):
                    return None
                if JUMP_TO_ITSELF in frame.f_code.co_code:
                    frame.f_trace_opcodes = True
            left -= 1
            if left < 0 and event in ("line", "opcode"):
                frame.f_trace = Rearm(frame, step)  # type: ignore[assignment]
                raise StillRunning(f"stopped after {steps:,} steps")
            return step

        sys.settrace(step)
        try:
            return code(*args, **kwargs)
        finally:
            sys.settrace(earlier)

    return call


def was_stopped(error: Trace) -> bool:
    """Whether an error from `attempt` is that of a bounded call."""
    return bool(error) and error["type"] == StillRunning.__name__
