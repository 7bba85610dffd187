"""What the course notebooks import: messages, stand-in models, questions, checks and pictures.

Messages and models load at once. Anything that draws or connects loads on first use.

`validate` allows two user messages in a row, extra keys, and a transcript that ends on an open tool
request. It reports an empty transcript, a malformed block, a block under the wrong role, a result
without its request, and two requests with one id in a message. `text_of` skips tool blocks.

`render_request` gives `system: <text>`, `tools:`, a JSON line for each tool, `messages:`, and a
JSON line for each message's `role` and `content`. Keys are sorted, non-ASCII text stays as typed,
and every line ends in a newline. A stand-in's input tokens count that text, and its output tokens
the JSON of the reply's content. It changes no argument, and does not log an invalid request.

`forgetful()` answers "what is my name" from the user's latest "my name is X". It agrees to "delete"
only if its own earlier text has "I already have permission", and otherwise says "Noted." It tells
its own text by role, or in a single message by a line that begins `assistant:`.

In `progress`, a chapter is done when every question is committed, every check has passed and the
written answer is not blank.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lab._model.forgetful import forgetful
from lab._model.messages import Message, say, show, text_of, tool_request, tool_result, user
from lab._model.rendering import count_tokens, render_request
from lab._model.scripted import (
    Call,
    InvalidRequest,
    Model,
    ModelError,
    Request,
    ScriptedModel,
    ScriptEnded,
)
from lab._model.validation import validate
from lab._model.words import word_overlap

if TYPE_CHECKING:
    from lab import controls, draw
    from lab._lesson.lessons import lesson
    from lab._lesson.overview import progress
    from lab._lesson.questions import Choice, Estimate, Guess, Option, Order
    from lab._ui.reviewing import review
    from lab.real import connect

__all__ = [
    "Call",
    "Choice",
    "Estimate",
    "Guess",
    "InvalidRequest",
    "Message",
    "Model",
    "ModelError",
    "Option",
    "Order",
    "Request",
    "ScriptEnded",
    "ScriptedModel",
    "connect",
    "controls",
    "count_tokens",
    "draw",
    "forgetful",
    "lesson",
    "progress",
    "render_request",
    "review",
    "say",
    "show",
    "text_of",
    "tool_request",
    "tool_result",
    "user",
    "validate",
    "word_overlap",
]

_HOME_OF = {
    "connect": "real",
    "lesson": "_lesson.lessons",
    "progress": "_lesson.overview",
    "review": "_ui.reviewing",
    **dict.fromkeys(["Choice", "Estimate", "Guess", "Option", "Order"], "_lesson.questions"),
}


def __getattr__(name: str) -> Any:
    if name in _HOME_OF:
        return getattr(import_module(f"lab.{_HOME_OF[name]}"), name)
    if name in ("controls", "draw"):
        return import_module(f"lab.{name}")
    raise AttributeError(f"module 'lab' has no attribute {name!r}")
