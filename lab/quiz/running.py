"""Running the chat that one of our questions describes, so that its key is what happened."""

from collections.abc import Callable, Iterable
from typing import Any

from lab._model.messages import Message, say, text_of, user
from lab._model.rendering import as_json, count_tokens, render_request
from lab._model.scripted import ScriptedModel, Step
from lab.chapters.ch09_server_history.standins import ThreadService
from lab.quiz import Redraw


def filler(tokens: int, make: Callable[[str], Any] = user, start: str = "") -> str:
    """A text with which `make` gives a message, or a tool, of just so many tokens in a request."""
    if (room := 4 * tokens - len(as_json(make(start)) + "\n")) < 0:
        raise Redraw("a text is longer than its stated size")
    return start + "." * room


def system_of(tokens: int, start: str = "") -> str:
    """A system prompt that adds just so many tokens to the `FRAME`."""
    return start.ljust(4 * tokens + -len(render_request("", [])) % 4, ".")


FRAME = count_tokens(render_request("", []))
"""The tokens of the headings that every request has. The questions leave them out."""


def tokens_read(model: ScriptedModel) -> list[int]:
    """The input of each answered call, as its usage reports it, less the `FRAME`."""
    return [call.reply["usage"]["input"] - FRAME for call in model.calls if call.reply]


class Chat:
    """An ordinary chat app, whose turns are taken by chapter 9's stand-in for hosted threads.

    Its model follows `steps`, and then says "Noted." `system` is the size of the system prompt.
    """

    def __init__(
        self, steps: Iterable[Step] = (), *, system: int = 0, messages: Iterable[Message] = ()
    ) -> None:
        self.model = ScriptedModel([*steps, lambda _: say("Noted.")])
        self.system, self.messages = system_of(system), [*messages]

    def ask(self, text: str) -> str:
        service = ThreadService(self.model, self.system)
        service.threads["id"] = self.messages
        return service.send("id", text)

    def take(self, texts: Iterable[str]) -> "Chat":
        """A turn for each text."""
        for text in texts:
            self.ask(text)
        return self

    def copies_sent(self, text: str) -> list[int]:
        """How many times each request held the text."""
        return [" ".join(map(text_of, call.messages)).count(text) for call in self.model.calls]
