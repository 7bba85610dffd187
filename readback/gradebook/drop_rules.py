"""`drop_lowest`, as it is written in the config or typed at the desk."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from readback.errors import Problem
from readback.gradebook.totals import DropRule
from readback.naming import chapter_named


def as_typed(setting: int | Mapping[str, int]) -> str:
    """The config's value in the desk's form."""
    if isinstance(setting, int):
        return str(setting)
    return "; ".join(f"{count} of {among}" for among, count in setting.items())


def parse_drop_rules(typed: str, known: Sequence[str]) -> list[DropRule]:
    """As in "1" or "2 of quiz-*; 1 of *". A chapter is under the first rule that names it."""
    rules, taken = [], set[str]()
    for part in filter(str.strip, typed.split(";")):
        if not (found := re.fullmatch(r"(?is)(\d{1,3})(?:\s+of\s+(.+))?", part.strip())):
            raise Problem(
                f"{part.strip()[:60]!r} does not say how many of the lowest marks to drop. Write "
                '"1", or "2 of quiz-*; 1 of *".'
            )
        names = (found[2] or "*").replace(",", " ").split()
        among = {chapter for name in names for chapter in _meant_by(name, known)} - taken
        taken |= among
        rules.append(DropRule(int(found[1]), frozenset(among)))
    return [rule for rule in rules if rule.count]


def _meant_by(name: str, known: Sequence[str]) -> list[str]:
    """A pattern may fit nothing yet, as quizzes are often written during the term."""
    if "*" in name:
        return [each for each in known if fnmatchcase(each, name)]
    try:
        return [chapter_named(name, known)]
    except Problem as problem:
        raise Problem(f"The lowest marks cannot be dropped as it is set. {problem}") from None
