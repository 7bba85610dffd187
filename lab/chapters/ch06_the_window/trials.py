"""Calling `trim` on planned requests, and the properties of what came back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from lab.checking import Trace, attempt, bounded, pairs, plain, was_stopped
from lab.messages import Message, say, user
from lab.rendering import count_tokens, render_request

MAX_LINES_RUN = 5_000


class Plan(NamedTuple):
    """The arguments of one call."""

    system: str
    messages: list[Message]
    budget: int


def size(system: str, messages: Sequence[Message]) -> int:
    return count_tokens(render_request(system, messages))


def transcript(roles: str, texts: Sequence[str]) -> list[Message]:
    """A message for each text. `roles` has a letter for each: u for user, a for assistant."""
    makers = {"u": user, "a": say}
    return [makers[role](text) for role, text in zip(roles, texts, strict=True)]


# Calls that earn no marks. They differ in one thing at a time, to show what the code measures.
_THIN = transcript("uauauauau", "abcdefghi")
_FAT = transcript("uauauauau", [letter * 200 for letter in "abcdefghi"])
_TOKENS, _CHARACTERS = size("S", _THIN), len(render_request("S", _THIN))
PROBES = {
    "exact": Plan("S", _THIN, _TOKENS),
    "one to spare": Plan("S", _THIN, _TOKENS + 1),
    "long messages": Plan("S", _FAT, _TOKENS + 1),
    "long system text": Plan("S" * 280, _THIN, _TOKENS + 1),
    "room for the words": Plan("S", _THIN, 60),
    "characters": Plan("S", _THIN, _CHARACTERS + 1),
    "too few characters": Plan("S", _THIN, _CHARACTERS - 1),
    "tiny": Plan("S", _THIN, 3),
}


def play(code: Callable[..., Any], plans: Sequence[Plan]) -> Trace:
    """What happened in each planned call, and in the probes after them."""
    trace = []
    stuck = None
    for plan in (*plans, *PROBES.values()):
        messages = plain(plan.messages)
        outcome: Trace = stuck or attempt(
            bounded(code, MAX_LINES_RUN), plan.system, messages, plan.budget
        )
        if was_stopped(outcome["error"]):
            stuck = outcome  # Waiting for it in every call would overrun the check's time.
        trace.append({**outcome, "after": messages, "same": outcome["result"] is messages})
    return trace


@dataclass
class Trial:
    """What happened in one call, beside its plan. `same`: the caller's own list came back."""

    plan: Plan
    probes: dict[str, "Trial"]
    result: Trace
    error: Trace
    after: Trace
    same: bool

    def size_of_last(self, count: int) -> int:
        return size(self.plan.system, self.plan.messages[-count:])

    def raised(self, kind: str) -> bool:
        return bool(self.error) and kind in self.error["kinds"]

    @property
    def impossible(self) -> bool:
        """Whether even the newest question is over the budget."""
        return self.size_of_last(1) > self.plan.budget

    @cached_property
    def given(self) -> list[tuple[str, str] | None]:
        return pairs(self.plan.messages)

    @cached_property
    def kept(self) -> list[tuple[str, str] | None]:
        return pairs(self.result)

    @property
    def count(self) -> int:
        """How many messages came back, if they are the end of the chat. Otherwise 0."""
        return len(self.kept) if self.kept == self.given[-len(self.kept) :] else 0

    @property
    def whole(self) -> bool:
        return self.count == len(self.given)

    @property
    def fits(self) -> bool:
        return self.count > 0 and self.size_of_last(self.count) <= self.plan.budget

    @property
    def over(self) -> bool:
        return self.count > 0 and not self.fits

    @property
    def user_first(self) -> bool:
        return self.count > 0 and self.plan.messages[-self.count]["role"] == "user"

    @property
    def one_turn_more(self) -> int:
        """The length of the result if it went back to the user's previous message, or 0."""
        earlier = [each["role"] for each in reversed(self.plan.messages)][self.count :]
        return self.count + earlier.index("user") + 1 if "user" in earlier else 0

    @property
    def short(self) -> bool:
        """Whether more of the chat would have fitted."""
        more = self.one_turn_more
        return self.fits and more > 0 and self.size_of_last(more) <= self.plan.budget

    @property
    def list_changed(self) -> bool:
        return bool(self.after != self.plan.messages)


def read(trace: Trace, plans: Sequence[Plan]) -> list[Trial]:
    """The planned trials, each with the probes by name. The trace must have an entry for each."""
    probed = zip(PROBES.items(), trace[len(plans) :], strict=True)
    probes = {name: Trial(plan, {}, **seen) for (name, plan), seen in probed}
    return [Trial(plan, probes, **trace[at]) for at, plan in enumerate(plans)]
