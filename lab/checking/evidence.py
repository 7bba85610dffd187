"""Pieces for a verdict to build its evidence from."""

from typing import Any

from lab.checking.declarations import Comparison, Failure, Mistake, Trace
from lab.messages import line_of, read

RAISED = Mistake(
    "raised",
    "Your code raised an error.",
    "Call it yourself in a new cell with the same input, and read the error from the bottom up.",
)
UNRECOGNISED = Mistake(
    "unrecognised",
    "The result is not what the exercise asks for.",
    "Read the exercise's rules again, and find the first place where your result breaks one.",
)


def pairs(messages: Trace) -> list[tuple[str, str] | None]:
    """The role and text of each item in a list; None for an item that is not a message."""
    return [read(item) for item in messages] if isinstance(messages, list) else [None]


def is_number(value: Trace) -> bool:
    """Whether this is an int or a float. A bool is neither."""
    return type(value) in (int, float)


def compare_messages(got_label: str, got: Trace, want_label: str, want: Trace) -> Comparison:
    """Two transcripts side by side, a line a message."""
    return Comparison(got_label, _lines(got), want_label, _lines(want))


def compare_values(
    got: Trace, want: Trace, got_label: str = "It returned", want_label: str = "It should return"
) -> Comparison:
    """Two values side by side, as Python would show them."""
    return Comparison(got_label, (_shown(got),), want_label, (_shown(want),))


def crashed(error: Trace) -> str:
    """An error from `attempt` in a line or two; an empty string if there was none."""
    if not error:
        return ""
    where = f"\nat {error['where']}" if error["where"] else ""
    return f"{error['type']}: {error['message']}".removesuffix(": ") + where


def raised(error: Trace) -> Failure:
    return Failure(RAISED, error=crashed(error))


def _lines(messages: Trace) -> tuple[str, ...]:
    if not isinstance(messages, list):
        return (_shown(messages),)
    return tuple(line_of(message) for message in messages)


def _shown(value: Any) -> str:
    if isinstance(value, dict) and list(value) == ["<object>"]:
        return f"an object of type {value['<object>']}"
    return repr(value)
