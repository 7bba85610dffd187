"""What a student has for one notebook."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from readback.flags import NO_FLAG, Flag


@dataclass
class Marks:
    """One notebook's marks as they stand, by cell id, with hand marking taken into account.

    If `ungraded` gives a reason, they are not for the student's latest work, and are no total.
    """

    scores: dict[str, float] = field(default_factory=dict)
    waiting: set[str] = field(default_factory=set)
    by_hand: set[str] = field(default_factory=set)
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float = 0.0
    seconds_late: float = 0.0
    handed_in: datetime | None = None
    ungraded: Flag = NO_FLAG

    @property
    def total(self) -> float:
        return sum(self.scores.values()) - self.penalty

    @property
    def unmarked(self) -> set[str]:
        """Of the cells that wait for a person, those with no earlier hand mark to stand in."""
        return self.waiting - self.by_hand

    def add_grade(self, name: str, grade: Any) -> None:
        given = grade.auto_score if grade.manual_score is None else grade.manual_score
        self.scores[name] = 0.0 if given is None else given + (grade.extra_credit or 0)
        if grade.needs_manual_grade:
            self.waiting.add(name)
        if grade.manual_score is not None:
            self.by_hand.add(name)
