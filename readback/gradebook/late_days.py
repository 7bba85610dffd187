"""What lateness costs a student: late days from their bank, and then a share of the score.

Everything here is worked out from `Arrangements` alone, with no gradebook and no file.
"""

import math
from dataclasses import dataclass
from datetime import datetime

from readback.gradebook.arrangements import Arrangements
from readback.gradebook.lateness import DAY, percent_by_nbgrader


@dataclass(frozen=True)
class LateCost:
    """`seconds` is the lateness that the `late_days` spent do not cover, and costs `percent`.

    That is None where only the course's own plugin or Canvas can tell.
    """

    late_days: int = 0
    percent: float | None = 0.0
    seconds: float = 0.0


def late_cost(
    arranged: Arrangements, assignment: str, student: str, handed_in: datetime | None
) -> LateCost:
    """For work that came or comes at that moment, in UTC, in place of any before it."""
    due = arranged.due(assignment, student)
    if not (handed_in and due and due.seconds_late(handed_in)):
        return LateCost()
    times = arranged.late_hand_ins.get(student, {}) | {assignment: handed_in}
    return _costs(arranged, student, times)[assignment]


def late_days_left(arranged: Arrangements, student: str) -> int:
    """After the work that the record holds."""
    costs = _costs(arranged, student, arranged.late_hand_ins.get(student, {}))
    return arranged.late_days(student) - sum(each.late_days for each in costs.values())


def _costs(arranged: Arrangements, student: str, times: dict[str, datetime]) -> dict[str, LateCost]:
    """Days are spent in the order in which work came, so later work never takes earlier work's."""
    costs, left = {}, arranged.late_days(student)
    for assignment, time in sorted(times.items(), key=lambda each: each[::-1]):
        due = arranged.due(assignment, student)
        seconds = due.seconds_late(time) if due else 0.0
        costs[assignment] = _cost(arranged, assignment, student, seconds, left)
        left -= costs[assignment].late_days
    return costs


def _cost(
    arranged: Arrangements, assignment: str, student: str, seconds: float, left: int
) -> LateCost:
    """A day is spent only where it saves something."""
    if arranged.canvas_deduction(assignment, student) is not None:
        return LateCost(0, None, seconds)
    in_full = LateCost(0, _percent(arranged, assignment, seconds), seconds)
    if arranged.get("excuse", assignment, student) or not arranged.weight(assignment):
        return in_full
    most = arranged.chapters_own("late_days", assignment)
    days = min(math.ceil(seconds / DAY), left, left if most is None else int(most))
    rest = max(seconds - days * DAY, 0.0)
    percent = _percent(arranged, assignment, rest)
    saves = percent is None or percent != in_full.percent
    return LateCost(days, percent, rest) if saves else in_full


def _percent(arranged: Arrangements, assignment: str, seconds: float) -> float | None:
    if not seconds:
        return 0.0
    if (per_day := arranged.percent_per_day(assignment)) is None:
        return percent_by_nbgrader(arranged.course)
    most = arranged.late_setting("late_percent_most", assignment)
    return min(math.ceil(seconds / DAY) * per_day, most)
