"""What is wrong with a transcript, in words."""

from typing import Any

ROLES = ("user", "assistant")


def validate(messages: Any) -> list[str]:
    """The problems in a transcript; an empty list when a provider would take it."""
    if not isinstance(messages, list | tuple):
        return [f"messages is a {_kind(messages)}, but it must be a list of messages."]
    if not messages:
        return ["messages is empty, but a request needs at least one user message."]
    problems = [
        f"messages[{index}]{problem}"
        for index, message in enumerate(messages)
        for problem in _message_problems(message)
    ]
    if isinstance(messages[0], dict) and messages[0].get("role") == "assistant":
        problems.insert(0, "messages[0]['role'] is 'assistant', but a chat begins with the user.")
    return problems


def _message_problems(message: Any) -> list[str]:
    if not isinstance(message, dict):
        return [f" is a {_kind(message)}, but a message is a dict with 'role' and 'content'."]
    problems = [f" has no {key!r} key." for key in ("role", "content") if key not in message]
    role = message.get("role", "user")
    if role == "system":
        problems.append("['role'] is 'system', but the system text is an argument of its own.")
    elif role not in ROLES:
        problems.append(f"['role'] is {role!r}, but it must be 'user' or 'assistant'.")
    if "content" in message:
        problems += [f"['content']{problem}" for problem in _content_problems(message["content"])]
    return problems


def _content_problems(content: Any) -> list[str]:
    if isinstance(content, str):
        return [] if content.strip() else [" is empty."]
    if not isinstance(content, list):
        return [f" is a {_kind(content)}, but it must be a string or a list of blocks."]
    if not content:
        return [" is empty."]
    return [
        f"[{index}]{problem}"
        for index, block in enumerate(content)
        for problem in _block_problems(block)
    ]


def _block_problems(block: Any) -> list[str]:
    if not isinstance(block, dict):
        return [f" is a {_kind(block)}, but a block is a dict with 'type' and 'text'."]
    if block.get("type") != "text":
        return [f"['type'] is {block.get('type')!r}, but it must be 'text'."]
    if not isinstance(block.get("text"), str):
        return ["['text'] is missing, or is not a string."]
    return [] if block["text"].strip() else ["['text'] is empty."]


def _kind(value: Any) -> str:
    return "None" if value is None else type(value).__name__
