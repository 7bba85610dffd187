"""What the course notebooks import: messages, stand-in models, questions, checks and pictures.

Messages and models load at once. Anything that draws or connects loads on first use.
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
