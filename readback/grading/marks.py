"""What a student has for one notebook."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Marks:
    """One notebook's marks as they stand, by cell id, with hand marking taken into account."""

    scores: dict[str, float] = field(default_factory=dict)
    waiting: set[str] = field(default_factory=set)
    by_hand: set[str] = field(default_factory=set)
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float = 0.0
    seconds_late: float = 0.0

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
