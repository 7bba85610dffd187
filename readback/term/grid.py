"""The class at a glance: each student's mark in every chapter, their total, and who is behind."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from readback.course.folder import Course
from readback.gradebook.briefs import Brief, Briefs
from readback.gradebook.chapters import chapters_with_work
from readback.gradebook.enrolling import Student, students
from readback.gradebook.late_days import late_days_left
from readback.gradebook.totals import Total, add_up

RECENT, MISSED, LOW_SHARE = 3, 2, 0.5


@dataclass(frozen=True)
class GridRow:
    """`cells` are by chapter. `late_days_left` is None in a course that has none."""

    student: Student
    cells: dict[str, Brief]
    total: Total
    late_days_left: int | None

    @property
    def is_final(self) -> bool:
        return not any(each.state in ("ungraded", "to mark") for each in self.cells.values())

    @cached_property
    def behind(self) -> str:
        """Why they seem to be falling behind, or nothing. A marker's delay is never a reason."""
        due = [e for e in self.cells.values() if not (e.awaited or e.state == "excused")][-RECENT:]
        if (missed := sum(e.state == "missing" and e.total is None for e in due)) >= MISSED:
            return f"missed {missed} of the last {len(due)}"
        if self.total.share is None or self.total.share >= LOW_SHARE:
            return ""
        settled = {n: e.score for n, e in self.cells.items() if e.score and e.state != "to mark"}
        share = add_up(settled).share
        return "under half" if share is not None and share < LOW_SHARE else ""


@dataclass(frozen=True)
class Grid:
    """`chapters` are those with any work or mark, in the order of their deadlines."""

    chapters: list[str]
    rows: list[GridRow]


def grid(course: Course, *, look_for_work: bool = True) -> Grid:
    """Without `look_for_work`, work that the record has not yet taken in may not show."""
    arranged = (briefs := Briefs(course)).arranged
    people = [each for each in students(course) if each.id not in arranged.dropped]
    chapters = sorted(
        chapters_with_work(course), key=lambda n: (arranged.deadlines.get(n) or datetime.max, n)
    )
    columns = {name: briefs.of(name, look_for_work=look_for_work) for name in chapters}
    rows = []
    for person in people:
        if all(person.id in each for each in columns.values()):  # Or they enrolled just now.
            cells = {name: each[person.id] for name, each in columns.items()}
            scores = {name: each.score for name, each in cells.items() if each.score}
            left = late_days_left(arranged, person.id) if arranged.has_bank else None
            rows.append(GridRow(person, cells, add_up(scores, arranged.drop_rules), left))
    return Grid(chapters, rows)
