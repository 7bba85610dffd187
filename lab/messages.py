"""Messages are plain dicts with a role and some content."""

import json
from collections.abc import Iterable
from typing import Any

Message = dict[str, Any]


def user(text: str) -> Message:
    """A message from the user."""
    return {"role": "user", "content": text}


def say(text: str) -> Message:
    """A message from the assistant."""
    return {"role": "assistant", "content": [{"type": "text", "text": text}]}


def text_of(message: Message) -> str:
    """The words in a message, whether its content is a string or a list of blocks."""
    content = message["content"]
    if isinstance(content, str):
        return content
    return "".join(block["text"] for block in content if block["type"] == "text")


def read(item: Any) -> tuple[str, str] | None:
    """The role and text of `item`, or None when it does not have the shape of a message."""
    try:
        role, content = item["role"], item["content"]
        shaped = isinstance(role, str) and isinstance(content, str | list)
        return (role, text_of(item)) if shaped else None
    except (KeyError, TypeError):
        return None


def line_of(item: Any) -> str:
    """One line for one message. Anything else in a learner's list is shown for what it is."""
    parts = read(item)
    if parts is None:
        return f"(not a message) {item!r}"
    role, text = parts
    return f"{role} -> {json.dumps(text, ensure_ascii=False)}"


def show(messages: Iterable[Message]) -> str:
    """A transcript as text, one line a message."""
    return "\n".join(line_of(message) for message in messages)
