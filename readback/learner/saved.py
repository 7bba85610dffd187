"""A saved chat: the file that chapter 4's `Conversation` writes and reads.

The file has `version`, `system`, `messages` and `total_tokens`.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lab import Message, validate
from lab._lesson.formats import Format
from readback.errors import Problem, refusing_newer
from readback.files import replace_file
from readback.limits import MB
from readback.text import decode

FORMAT = Format("saved chat", key="version")
MAX_MB = 20


@dataclass
class Chat:
    system: str
    messages: list[Message] = field(default_factory=list)
    total_tokens: int = 0


def list_problem(messages: Any) -> str | None:
    """Why a chat could not go on from this list, if it could not."""
    problems = [] if messages == [] else validate(messages)
    return problems[0] if problems else None


def save(chat: Chat, path: Path) -> None:
    try:
        text = json.dumps(FORMAT.stamp(asdict(chat)), indent=2, ensure_ascii=False)
    except (TypeError, ValueError) as error:
        raise Problem(f"The list holds something that JSON cannot ({error}).") from None
    content = (text + "\n").encode(errors="backslashreplace")  # Which JSON reads as an escape.
    if len(content) > MAX_MB * MB:
        raise Problem(f"This chat is over the limit of {MAX_MB} MB for a saved chat.")
    replace_file(path, content)


def load(path: Path) -> Chat:
    if not path.is_file():
        raise Problem(f"There is no file {path}.")
    if path.stat().st_size > MAX_MB * MB:
        raise Problem(f"{path} is over the limit of {MAX_MB} MB for a saved chat.")
    try:
        data = json.loads(decode(path.read_bytes()))
    except (ValueError, RecursionError) as error:
        raise Problem(f"{path} is not JSON ({error}). Mend it, or load another file.") from None
    try:
        with refusing_newer(path):
            data = FORMAT.read(data)
    except ValueError:
        raise Problem(f'{path} is not a saved chat: it has no "version".') from None
    for key, kind, noun in (
        ("system", str, "a string"),
        ("messages", list, "a list"),
        ("total_tokens", int, "a whole number"),
    ):
        if type(data.get(key)) is not kind:
            raise Problem(f'In {path}, "{key}" is missing, or is not {noun}.')
    if problem := list_problem(data["messages"]):
        raise Problem(f"In {path}, {problem}")
    return Chat(data["system"], data["messages"], data["total_tokens"])
