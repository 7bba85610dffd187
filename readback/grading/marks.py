"""What a student has for one notebook."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from readback.flags import NO_FLAG, Flag


@dataclass
class Marks:
    """One notebook's marks as they stand, by cell id, with hand marking taken into account.

    If `ungraded` gives a reason, they are not for the student's latest work, and are no total.
    `ticks` has the words and points of each rubric item that was ticked.
    """

    scores: dict[str, float] = field(default_factory=dict)
    waiting: set[str] = field(default_factory=set)
    by_hand: set[str] = field(default_factory=set)
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float = 0.0
    seconds_late: float = 0.0
    handed_in: datetime | None = None
    ungraded: Flag = NO_FLAG
    worth: dict[str, float] = field(default_factory=dict)
    stale_comments: set[str] = field(default_factory=set)
    ticks: dict[str, list[tuple[str, float]]] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    excused: bool = False
    weight: float = 1.0
    late_days: int = 0

    @property
    def total(self) -> float:
        return sum(self.scores.values()) - self.penalty

    @property
    def unmarked(self) -> set[str]:
        """Of the cells that wait for a person, those with no earlier hand mark to stand in."""
        return self.waiting - self.by_hand

    @property
    def stale(self) -> set[str]:
        """The cells whose hand marks were given to an earlier answer."""
        return self.waiting & self.by_hand

    def told(self) -> list[object]:
        """What a student's page says of these marks, in a form that compares."""
        numbers = [{n: f"{v:.4f}" for n, v in each.items()} for each in (self.scores, self.worth)]
        ticks = {n: [(words, f"{p:.4f}") for words, p in each] for n, each in self.ticks.items()}
        tables: list[Mapping[str, object]] = [*numbers, ticks, self.comments, self.reasons]
        by_cell = [sorted(each.items()) for each in tables]
        cells = [sorted(each) for each in (self.waiting, self.by_hand, self.stale_comments)]
        spent = [self.late_days] if self.late_days else []
        return [by_cell, cells, f"{self.penalty:.4f}", *spent]
