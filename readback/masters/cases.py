"""A check as a master calls it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lab.checking import Check


@dataclass(frozen=True, eq=False)
class Case:
    """One call of `lesson.check`: a check, and the values that replace its visible ones."""

    check: Check
    values: Mapping[str, Any] = field(default_factory=dict)
    hidden: bool = False
