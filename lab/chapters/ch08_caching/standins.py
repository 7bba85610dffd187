"""Stand-ins, not real models: three rules, a cache in front of them, and a row of machines."""

import re
from collections.abc import Sequence
from typing import Any
from zlib import crc32

from lab._model import forgetful
from lab._model.messages import Message, say, text_of, user
from lab._model.rendering import count_tokens, render_request
from lab._model.scripted import Call, Request, ScriptedModel

MINIMUM = 100


def answer(request: Request) -> Message:
    """The reply to one request. It has no way to see the cache."""
    latest = ""  # All that the user has said since the last reply.
    for message in request.messages:
        latest = f"{latest} {text_of(message)}" if message["role"] == "user" else ""
    if forgetful.holds(latest, "what is my name"):
        return forgetful.answer(Request("", [*request.messages, user("What is my name?")], []))
    if forgetful.holds(latest, "next boat"):
        everything = " ".join([request.system, *map(text_of, request.messages)])
        times = re.findall(r"(?<!\d)(\d\d?):(\d\d)", everything)
        if not times:
            return say("I don't know what time it is.")
        hour, minute = map(int, times[-1])
        return say(f"At {hour:02}:30." if minute < 30 else f"At {(hour + 1) % 24:02}:00.")
    return say("Noted.")


class CachingModel(ScriptedModel):
    """A stand-in that reports how much of a request's beginning it has seen before."""

    def __init__(self) -> None:
        super().__init__([answer])
        self.cache: set[str] = set()

    def complete(
        self, system: str, messages: Sequence[Message], tools: Sequence[dict[str, Any]] = ()
    ) -> Message:
        reply = super().complete(system, messages, tools)  # The answer is settled here.

        cached = 0
        for count in range(len(messages) + 1):
            beginning = render_request(system, messages[:count], tools)
            if beginning in self.cache:
                cached = count_tokens(beginning)
            elif count_tokens(beginning) >= MINIMUM:
                self.cache.add(beginning)

        logged = self.calls[-1].reply or reply
        reply["usage"]["cache_read"] = logged["usage"]["cache_read"] = cached
        return reply


class Fleet:
    """A stand-in provider with four machines, each with a cache of its own."""

    def __init__(self) -> None:
        self.machines = [CachingModel() for _ in range(4)]
        self.calls: list[Call] = []
        self.routes: list[int] = []

    def complete(
        self, system: str, messages: Sequence[Message], *, session_id: str | None = None
    ) -> Message:
        """The machines take turns, unless there is an id. One id always picks one machine."""
        ticket = len(self.calls) if session_id is None else crc32(session_id.encode())
        route = ticket % len(self.machines)
        reply = self.machines[route].complete(system, messages)  # The id is not passed on.
        self.calls.append(self.machines[route].calls[-1])
        self.routes.append(route)
        return reply
