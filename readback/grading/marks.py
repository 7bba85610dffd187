"""What a student has for one notebook."""

import math
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from readback.flags import NO_FLAG, Flag

FOR_EARLIER = "Written for an earlier answer: "
"""Begins a copy of such a comment, in the automatic one. Once the two differ, it was rewritten."""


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
    due: datetime | None = None
    worth: dict[str, float] = field(default_factory=dict)
    stale_comments: set[str] = field(default_factory=set)
    over_maximum: set[str] = field(default_factory=set)
    by_hand_scores: dict[str, float] = field(default_factory=dict)
    ticks: dict[str, list[tuple[str, float]]] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    excused: bool = False
    weight: float = 1.0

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

    def add_comment(self, name: str, comment: Any) -> None:
        if comment.manual_comment:
            self.comments[name] = comment.manual_comment
            if comment.auto_comment == FOR_EARLIER + comment.manual_comment:
                self.stale_comments.add(name)

    def add_grade(self, name: str, grade: Any, worth: float = math.inf) -> None:
        self.worth[name] = worth
        given = grade.auto_score if grade.manual_score is None else grade.manual_score
        self.scores[name] = 0.0 if given is None else given + (grade.extra_credit or 0)
        if grade.needs_manual_grade:
            self.waiting.add(name)
        if grade.manual_score is not None:
            self.by_hand.add(name)
            self.by_hand_scores[name] = grade.manual_score
            if grade.manual_score > worth:
                self.over_maximum.add(name)
