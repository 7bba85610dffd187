"""What `turn_costs` and `total_bill` are tried on, and the mistakes that they share.

To see what a function counts, make one part of a small chat 100 tokens longer and watch the
answer move. The number of hundreds that it moves by is that part's *weight*.
"""

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import Any

from lab._model.messages import Message, say, user
from lab.checking import Case, Seen, Task, Trace, is_number, pairs, samples

HELPFUL = "You are a helpful assistant."
GARDEN = [
    "user: Is there a garden?",
    "assistant: A small one.",
    "user: And a shed?",
    "assistant: No shed.",
    "user: Pity.",
    "assistant: It is.",
]
CAFE = ["user: Wo ist das Café?", "assistant: Gegenüber."]
UNANSWERED = ["user: Any pets?", "assistant: None allowed.", "user: Not even a fish?"]
IN_A_ROW = [
    "user: Hello?",
    "user: Anyone there?",
    "assistant: Yes.",
    "user: Good.",
    "assistant: Ask away.",
]
TWO_REPLIES = ["user: Any heating?", "assistant: Gas.", "assistant: And a stove."]
REPEATED = ["user: Sure?", "assistant: Yes."] * 2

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


def messages_of(lines: Sequence[str]) -> list[Message]:
    """Messages from lines such as `user: Hello.` and `assistant: Noted.`"""
    parts = [line.partition(": ") for line in lines]
    return [user(text) if role == "user" else say(text) for role, _, text in parts]


def probes(*prices: float) -> list[Case]:
    """The small chat as it is, under "usual", and with each part made longer in turn."""
    made = []
    for longer in ("usual", *PROBE):
        system, *lines = (
            text + " and" * PADDING if part == longer else text for part, text in PROBE.items()
        )
        made.append(Case((system, messages_of(lines), *prices), about=(longer, prices), probe=True))
    return made


def any_request(random: Random) -> tuple[str, list[Message]]:
    messages = samples.turns(random, 4)
    for _ in range(random.choice([0, 0, 1, 2])):
        at = random.randint(0, len(messages))
        role = random.choice(["user", "assistant"]) if at else "user"
        messages.insert(at, samples.message(random, role))
    return samples.text(random), messages


def weight(usual: Trace, longer: Trace) -> int | None:
    """How many times the padding was counted. None unless both answers are numbers."""
    return round((longer - usual) / PADDING) if is_number(usual) and is_number(longer) else None


class Metered(Seen):
    def probed(self, part: str = "usual", prices: tuple[float, ...] = ()) -> Trace:
        return next(each.result for each in self.all if each.case.about == (part, prices))

    def two_in_a_row(self, role: str) -> bool:
        return any(a["role"] == b["role"] == role for a, b in pairwise(self.before["messages"]))

    @property
    def repeats(self) -> bool:
        return len(set(pairs(self.before["messages"]))) < len(self.before["messages"])

    @property
    def unanswered(self) -> bool:
        return [each["role"] for each in self.before["messages"][-1:]] == ["user"]


def declare_mistakes(task: Task[Any]) -> None:
    @task.mistake("needs-usage")
    def needs_usage(seen: Metered) -> bool:
        """Your code looks for `usage`.

        A transcript that was saved, or written by hand, may not have it. Work the counts out from
        the messages themselves.
        """
        return seen.raised("KeyError", "usage")

    @task.mistake("not-text")
    def not_text(seen: Metered) -> bool:
        """`count_tokens` is given something that is not a string.

        `render_request` turns a request into text that it can count. For what the model wrote,
        there is `count_output`.
        """
        return seen.raised(words="count_tokens takes a string")

    @task.mistake("crash-on-empty")
    def crash_on_empty(seen: Metered) -> bool:
        """An empty transcript raises an error.

        Before the first turn there is no message to look at, and nothing has been billed.
        """
        others_run = any(not each.error for each in seen.all)
        return bool(seen.error) and not seen.before["messages"] and others_run

    @task.mistake("list-changed")
    def list_changed(seen: Metered) -> bool:
        """The caller's list is changed.

        Reading the meter should leave the chat as it was. A slice gives you part of a list without
        taking anything out of it.
        """
        return seen.changed and not seen.error
