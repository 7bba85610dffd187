"""Checking `render` backwards: a script is written out by hand, and read to get the input."""

import json
import re
from dataclasses import dataclass
from typing import NamedTuple

from lab.chapters.ch02_roles.trials import Trial, in_blocks
from lab.messages import Message, say, user


class Case(NamedTuple):
    script: list[str]
    system: str
    messages: list[Message]


def read_line(line: str) -> tuple[str, str] | None:
    """The role and text in a line of a script, or None if it is not in the format."""
    if match := re.fullmatch(r'([A-Z]+): ("(?:[^"\\]|\\["\\n])*")', line):
        return match[1].lower(), json.loads(match[2], strict=False)
    return None


def read_script(script: list[str]) -> list[tuple[str, str]]:
    """The role and text of each line. Raises ValueError for a line that is not in the format."""
    said = [pair for pair in map(read_line, script) if pair]
    if len(said) != len(script):
        raise ValueError('Each line of a script must look like USER: "Hello."')
    return said


def cases(scripts: list[list[str]]) -> list[Case]:
    """Each script's request twice: with the usual shapes of content, then with the others."""
    found = []
    for script in scripts:
        (_, system), *said = read_script(script)
        usual = [user(text) if role == "user" else say(text) for role, text in said]
        others = [
            in_blocks(role, text) if role == "user" else {"role": role, "content": text}
            for role, text in said
        ]
        found += [Case(script, system, usual), Case(script, system, others)]
    return found


@dataclass
class Rendered(Trial):
    """What `render` gave, beside the script that was due."""

    script: list[str]

    @property
    def text(self) -> str:
        return self.result if isinstance(self.result, str) else ""

    @property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @property
    def due(self) -> list[tuple[str, str]]:
        return read_script(self.script)

    @property
    def said(self) -> list[tuple[str, str]]:
        """What a reader finds in the result; nothing if any line is not in the format."""
        try:
            return read_script(self.lines)
        except ValueError:
            return []

    @property
    def is_right(self) -> bool:
        return not self.error and not self.changed and self.lines == self.script

    def leaves_bare(self, character: str) -> bool:
        """Whether a message that holds this character is in the result just as it was typed."""
        return any(character in text and text in self.text for _, text in self.due[1:])
