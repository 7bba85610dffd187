"""What the acts of markers on one answer add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from readback.gradebook.rubrics import Rubric
from readback.gradebook.tables import MarkRow, ResultRow

FOR_EARLIER = "Written for an earlier answer: "
"""The formgrader is shown a copy of such a comment, after these words."""


@dataclass(frozen=True)
class Held:
    """What the record has for one student's answer. `key` stands for them where names are hidden.

    `score` is the hand mark, in today's points. It is the `ticks` and `adjust` together, or an
    override with a `reason`. `by` is None if it came through nbgrader. An answer is `waiting` if it
    has no score at all, or one that was given to an `earlier` answer, whose text that is if known.
    """

    key: str
    student: str
    automatic: float | None = None
    extra_credit: float = 0.0
    score: float | None = None
    ticks: tuple[int, ...] = ()
    adjust: float | None = None
    reason: str = ""
    by: str | None = None
    at: datetime | None = None
    earlier: str | None = None
    comment: str = ""
    stale_comment: bool = False

    @property
    def waiting(self) -> bool:
        return self.automatic is None if self.score is None else self.earlier is not None


def standing_acts(rows: Sequence[MarkRow]) -> list[MarkRow]:
    """Those that have not been undone."""
    acts: list[MarkRow] = []
    for row in rows:
        acts = acts[:-1] if row.kind == "undo" else [*acts, row]
    return acts


def deciding(rows: Sequence[MarkRow]) -> tuple[MarkRow | None, MarkRow | None]:
    """The acts that give the score and the comment. A withdrawn override uncovers the mark."""
    mark = override = comment = None
    for row in standing_acts(rows):
        scored = row if row.ticks or row.points is not None else None
        if row.kind == "mark":
            mark, override = scored, None
        elif row.kind == "override":
            override = scored
        comment = comment if row.comment is None else row
    return override or mark, comment


def score_of(mark: MarkRow, worth: float, rubric: Rubric | None) -> float | None:
    points = share(mark.points, mark.worth, worth)
    return rubric.score(mark.ticks, points or 0) if mark.ticks and rubric else points


def earlier_answer(mark: MarkRow, results: Sequence[ResultRow]) -> str | None:
    """What the answer said when it was marked, or None if it is still that answer."""
    if mark.earlier_answer is not None or not results:
        return mark.earlier_answer
    seen, latest = next((r for r in results if r.id == mark.result), results[0]), results[-1]
    if seen.work == latest.work or seen.subjects.get(mark.cell) == latest.subjects.get(mark.cell):
        return None
    return seen.answers.get(mark.cell, "")


def share(score: float | None, old: float, new: float) -> float | None:
    """A score out of `old` as one out of `new`. 0 out of 0 says nothing, so it becomes no mark."""
    if score is None or old == new:
        return score
    if not old:
        return min(score, new) or None
    return min(round(score / old * new, 12), new)


def is_near(left: float | None, right: float | None) -> bool:
    """Whether two scores differ by no more than rounding does."""
    return left is right if left is None or right is None else abs(left - right) < 0.002
