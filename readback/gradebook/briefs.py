"""Everyone's status in brief, for pages that show the whole class in every chapter.

Each is kept in memory with its inputs, and worked out again once those differ. None is stored.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from threading import Lock

from readback.course.folder import Course
from readback.gradebook.chapters import class_status
from readback.gradebook.database import reading
from readback.gradebook.inputs import RecordInputs, folder_inputs, gradebook_looks
from readback.gradebook.lateness import Due
from readback.gradebook.status import State, Status
from readback.gradebook.totals import Score
from readback.masters.master import recent_masters


@dataclass(frozen=True, slots=True)
class Brief:
    """As in a `Status`.

    `to_mark` names the questions that wait. Missing work is `awaited` until it is overdue.
    """

    state: State
    total: float | None
    score: Score | None
    left_out: bool
    is_late: bool
    to_return: bool
    to_mark: tuple[str, ...]
    awaited: Due | None


def _brief(status: Status, *, several: bool) -> Brief:
    waiting = (place for place, held in status.cells.items() if held.key and held.waiting)
    score = status.score
    return Brief(
        status.state,
        status.total,
        score,
        status.left_out,
        status.is_late,
        status.to_return,
        () if status.excused else tuple("/".join(at) if several else at.cell for at in waiting),
        status.due if status.state == "missing" and not score else None,
    )


@dataclass
class _Chapter:
    """`inputs` are the chapter's own. The dicts are by student."""

    lock: Lock = field(default_factory=Lock)
    inputs: object = None
    rows: dict[str, object] = field(default_factory=dict)
    late_days: dict[str, object] = field(default_factory=dict)
    folders: dict[str, object] = field(default_factory=dict)
    briefs: dict[str, Brief] = field(default_factory=dict)


@dataclass
class _Kept:
    record: tuple[object, RecordInputs] | None = None
    chapters: dict[str, _Chapter] = field(default_factory=lambda: defaultdict(_Chapter))


@lru_cache(maxsize=4)
def _kept(_root: Path) -> _Kept:
    return _Kept()


class Briefs:
    """Of the record as it is when this is made."""

    def __init__(self, course: Course) -> None:
        self._course, self._kept = course, _kept(course.root)
        # Merely asking a config for a section adds an empty one.
        self._config = repr([each for each in course.config.items() if each[1]])
        looks, known = (gradebook_looks(course), self._config), self._kept.record
        with reading(course) as db:
            if not known or known[0] != looks:
                known = self._kept.record = looks, RecordInputs(db, course)
        self._record = known[1]
        self.arranged = known[1].arranged

    def of(self, assignment: str, *, look_for_work: bool = True) -> dict[str, Brief]:
        """By student. Without `look_for_work`, a change in a folder alone may not show yet."""
        course, record, kept = self._course, self._record, self._kept.chapters[assignment]
        inputs = (self._config, recent_masters(course, assignment), record.of_chapter(assignment))
        with kept.lock:
            held = kept.briefs if kept.inputs == inputs else {}
            folders = None
            if look_for_work or not held:
                folders = folder_inputs(course, assignment, record.enrolled)
            students = {*record.enrolled, *held} if folders is None else folders
            rows = {student: record.of_student(assignment, student) for student in students}
            late_days = {student: record.of_late_days(student) for student in students}
            briefs = {
                student: brief
                for student, theirs in rows.items()
                if (brief := held.get(student))
                and theirs == kept.rows[student]
                and not (brief.is_late and late_days[student] != kept.late_days[student])
                and (folders is None or folders[student] == kept.folders[student])
                and not (brief.awaited and brief.awaited.is_past)
            }
            if changed := rows.keys() - briefs.keys():
                briefs |= self._worked_out(assignment, changed)
            kept.inputs, kept.rows, kept.late_days, kept.briefs = inputs, rows, late_days, briefs
            kept.folders = kept.folders | dict.fromkeys(changed) if folders is None else folders
        return briefs

    def _worked_out(self, assignment: str, students: Collection[str]) -> dict[str, Brief]:
        everyone = class_status(self._course, assignment, students)
        several = len(everyone.masters) > 1
        return {s: _brief(each, several=several) for s, each in everyone.students.items()}
