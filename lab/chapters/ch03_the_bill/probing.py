"""What `turn_costs` and `total_bill` are tried on, and the mistakes that they share.

To see what a function counts, make one part of a small chat 100 tokens longer and watch the
answer move. The number of hundreds that it moves by is that part's *weight*.
"""

from collections.abc import Sequence
from itertools import pairwise

from lab.chapters.ch03_the_bill.running import ENDLESS
from lab.checking import Mistake, Trace, is_number, pairs, was_stopped
from lab.checking.evidence import RAISED
from lab.messages import Message, say, user

PROBE = {
    "system": "Answer in a few words.",
    "question 1": "user: Is the flat furnished?",
    "reply 1": "assistant: Yes, fully.",
    "question 2": "user: Who pays for the water?",
    "reply 2": "assistant: The landlord does.",
    "question 3": "user: May I paint the hall?",
    "reply 3": "assistant: Ask first.",
}
PADDING = 100

NEEDS_USAGE = Mistake(
    "needs-usage",
    "Your code looks for `usage`.",
    "A transcript that was saved, or written by hand, may not have it. Work the counts out from "
    "the messages themselves.",
)
NOT_TEXT = Mistake(
    "not-text",
    "`count_tokens` is given something that is not a string.",
    "`render_request` turns a request into text that it can count. For what the model wrote, "
    "there is `count_output`.",
)
CRASH_ON_EMPTY = Mistake(
    "crash-on-empty",
    "An empty transcript raises an error.",
    "Before the first turn there is no message to look at, and nothing has been billed.",
)
LIST_CHANGED = Mistake(
    "list-changed",
    "The caller's list is changed.",
    "Reading the meter should leave the chat as it was. A slice gives you part of a list "
    "without taking anything out of it.",
)


def messages_of(lines: Sequence[str]) -> list[Message]:
    """Messages from lines such as `user: Hello.` and `assistant: Noted.`"""
    parts = [line.partition(": ") for line in lines]
    return [user(text) if role == "user" else say(text) for role, _, text in parts]


def probes() -> dict[str, tuple[str, list[Message]]]:
    """The small chat as it is, under "usual", and with each part made longer in turn."""
    made = {}
    for longer in ("usual", *PROBE):
        system, *lines = (
            text + " and" * PADDING * (part == longer) for part, text in PROBE.items()
        )
        made[longer] = (system, messages_of(lines))
    return made


def weight(usual: Trace, longer: Trace) -> int | None:
    """How many times the padding was counted. None unless both answers are numbers."""
    return round((longer - usual) / PADDING) if is_number(usual) and is_number(longer) else None


def has_two_in_a_row(messages: list[Message]) -> bool:
    return any(a["role"] == b["role"] for a, b in pairwise(messages))


def has_repeats(messages: list[Message]) -> bool:
    return len(set(pairs(messages))) < len(messages)


def ends_unanswered(messages: list[Message]) -> bool:
    return bool(messages) and messages[-1]["role"] == "user"


def describe(system: str, messages: list[Message]) -> str:
    """A case in words, for a failure's card."""
    if not messages:
        return "The transcript was empty."
    said = "; ".join(f"{pair[0]} “{pair[1]}”" for pair in pairs(messages) if pair)
    return f"The system text was “{system}” and the transcript was: {said}"


def error_mistake(error: Trace, messages: list[Message]) -> Mistake:
    if was_stopped(error):
        return ENDLESS
    if error["type"] == "KeyError" and "usage" in error["message"]:
        return NEEDS_USAGE
    if "count_tokens takes a string" in error["message"]:
        return NOT_TEXT
    return RAISED if messages else CRASH_ON_EMPTY
