"""Running `run_agent` against a model whose replies are fixed, and recording all that it sent."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lab.chapters.ch10_tools.shop import Order, Shop
from lab.checking import Trace, attempt, bounded, plain, was_stopped
from lab.checking.bounding import StillRunning
from lab.messages import Message, blocks_of, read, tool_result, user
from lab.model import ScriptedModel

DEFAULT_CALLS = 12
ANY_RESULT = "…"


@dataclass
class Plan:
    """One turn. `twin` marks two plans that differ only in the words of their replies."""

    customer: str
    order: str
    history: list[Message]
    text: str
    replies: list[Message]
    max_calls: int | None = None
    twin: bool = False

    @property
    def calls(self) -> int:
        """How many calls the turn should make."""
        return min(len(self.replies), self.max_calls or DEFAULT_CALLS)

    @property
    def endless(self) -> bool:
        return self.calls < len(self.replies)

    def after(self, calls: int) -> list[Message]:
        """An outline of the transcript once so many replies have been dealt with."""
        outline = [*self.history, user(self.text)]
        for reply in self.replies[:calls]:
            results = [tool_result(key, ANY_RESULT) for key in shape(reply).requests]
            outline += [reply, {"role": "user", "content": results}] if results else [reply]
        return outline


class Shape(NamedTuple):
    """A message, apart from what its results say. Something else has the role ''."""

    role: str
    text: str
    requests: list[str]
    results: list[str]


def shape(message: Trace) -> Shape:
    role, text = read(message) or ("", "")
    requests = [str(block.get("id")) for block in blocks_of(message, "tool_use")]
    results = sorted(str(block.get("tool_use_id")) for block in blocks_of(message, "tool_result"))
    return Shape(role, text, requests, results)


def shapes(messages: Trace) -> list[Shape]:
    return [shape(each) for each in messages] if isinstance(messages, list) else [shape(None)]


class Watched(ScriptedModel):
    """Keeps even the requests that it refuses, and stops a loop that outlasts its replies."""

    def __init__(self, replies: list[Message]) -> None:
        super().__init__(replies)
        self.most = len(replies)
        self.sent: list[Trace] = []

    def complete(
        self, system: str, messages: Sequence[Message], tools: Sequence[dict[str, Any]] = ()
    ) -> Message:
        counter = sys.gettrace()
        sys.settrace(None)  # The model's own steps do not count against the learner's.
        try:
            offered = [each["name"] for each in tools if isinstance(each, dict) and "name" in each]
            self.sent.append(plain({"system": system, "messages": messages, "tools": offered}))
            if len(self.sent) > self.most:
                raise StillRunning(f"stopped at call {len(self.sent)}")
            return super().complete(system, messages, tools)
        finally:
            sys.settrace(counter)


def play(code: Callable[..., Any], plan: Plan) -> Trace:
    """What happened in one turn."""
    shop = Shop({plan.order: Order(plan.customer, "oven", 900, "Fri: at the depot")})
    model, messages = Watched(plan.replies), plain(plan.history)
    limit = {"max_calls": plan.max_calls} if plan.max_calls else {}
    outcome = attempt(
        bounded(code, 30_000), model, messages, plan.text, shop, plan.customer, **limit
    )
    if was_stopped(outcome["error"]):  # An endless loop leaves more than a trace can hold.
        return {**outcome, "sent": model.sent, "after": [], "log": [], "refunds": []}
    return {
        **outcome,
        "sent": model.sent,
        "after": messages,
        "log": shop.log,
        "refunds": shop.refunds,
    }
