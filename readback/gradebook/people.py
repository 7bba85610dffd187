"""A person in a class, and what may be their id."""

import re
from dataclasses import dataclass, field

from readback.text import is_mark

MAX_FIELD = 128
STUDENT, ASSISTANT, INSTRUCTOR = "student", "assistant", "instructor"
MANGLED = r"\d([.,]\d+)?[Ee]\+\d+|\d+[.,]0+|\d{1,3}([.,]\d{3})+|NaN|NULL|inf|Infinity"


class Guessed(str):
    """Part of a full name that does not show where its surname begins."""


@dataclass(frozen=True)
class Person:
    """The first five fields are nbgrader's. `id` is empty if the file has only an address."""

    id: str = ""
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""
    role: str = STUDENT
    section: str = field(default="", compare=False)

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


def squash(text: str) -> str:
    """Text without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def id_problem(text: str) -> str:
    """Why this cannot be a student's id, which names their folders. Empty if it can."""
    if re.fullmatch(MANGLED, text):
        return "was changed by a spreadsheet; format that column as text"
    bare = text[:1] + "".join(each for each in text[1:] if not is_mark(each))
    if not re.fullmatch(r"\w([\w.@-]*[\w-])?", bare) or ".." in bare or len(text) > MAX_FIELD:
        return "must be letters and digits, with nothing but . _ - or @ between them"
    return ""


def as_id(text: str, between: str = ".@-") -> str:
    """A login, an address or a name in lower case, with a hyphen for whatever no id may have."""
    kept = "".join(
        each if each.isalnum() or is_mark(each) or each in f"_{between}" else " "
        for each in text.casefold()
    )
    hyphenated = re.sub(r" +|\.\.+", "-", kept)
    return re.sub(r"^\W+", "", hyphenated)[:MAX_FIELD].rstrip(".-@")
