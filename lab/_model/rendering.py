"""A request as the text that the model reads, and what that text costs."""

import json
import marshal
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from lab._model.messages import Message

_ENCODER = json.JSONEncoder(sort_keys=True, ensure_ascii=False)


def as_json(value: Any) -> str:
    """One line of JSON, with sorted keys and non-ASCII text as typed."""
    try:
        return _json_of(marshal.dumps(value))
    except (TypeError, ValueError):
        pass  # It is more than plain data. Any error below should stand alone in its traceback.
    return _ENCODER.encode(value)


@lru_cache(maxsize=256)
def _json_of(packed: bytes) -> str:
    """Every turn renders the same messages again, and packing one is quicker than encoding it."""
    return _ENCODER.encode(marshal.loads(packed))


def render_request(
    system: str, messages: Iterable[Message], tools: Iterable[dict[str, Any]] = ()
) -> str:
    """Everything that the model gets to read in one call."""
    lines = [f"system: {system}", "tools:", *map(as_json, tools), "messages:"]
    for each in messages:
        lines += [as_json({"role": each["role"], "content": each["content"]})]
    return "\n".join(lines) + "\n"


def count_tokens(text: str) -> int:
    """The course's rule of thumb: characters divided by four, rounded up."""
    if not isinstance(text, str):
        raise TypeError(
            f"count_tokens takes a string, not a {type(text).__name__}. "
            "To count a request, pass it through render_request first."
        )
    return (len(text) + 3) // 4
