"""A request as the text that the model reads, and what that text costs."""

import json
from collections.abc import Iterable
from typing import Any

from lab._model.messages import Message

_ENCODER = json.JSONEncoder(sort_keys=True, ensure_ascii=False)


def as_json(value: Any) -> str:
    """One line of JSON, with sorted keys and non-ASCII text as typed."""
    return _ENCODER.encode(value)


def render_request(
    system: str, messages: Iterable[Message], tools: Iterable[dict[str, Any]] = ()
) -> str:
    """Everything that the model gets to read in one call."""
    lines = [f"system: {system}", "tools:", *map(_ENCODER.encode, tools), "messages:"]
    for each in messages:
        lines += [_ENCODER.encode({"role": each["role"], "content": each["content"]})]
    return "\n".join(lines) + "\n"


def count_tokens(text: str) -> int:
    """The course's rule of thumb: characters divided by four, rounded up."""
    if not isinstance(text, str):
        raise TypeError(
            f"count_tokens takes a string, not a {type(text).__name__}. "
            "To count a request, pass it through render_request first."
        )
    return (len(text) + 3) // 4
