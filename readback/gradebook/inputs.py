"""All that a status is worked out from, in forms that are quick to read and to compare.

While they stay the same, so does the status. That lets a page of the whole class do little work.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from time import time_ns
from typing import Any

from sqlalchemy import Connection, func, null, select

from readback.course import exchange
from readback.course.folder import Course
from readback.gradebook import tables
from readback.gradebook.arrangements import Arrangements
from readback.gradebook.tables import (
    ASSIGNMENT,
    CELL,
    COMMENT,
    GRADE,
    GRADE_CELL,
    NOTEBOOK,
    STUDENT,
    SUBMISSION,
    SUBMITTED_NOTEBOOK,
    TASK_CELL,
)
from readback.submissions.arrival import SECOND, looks_of

IN_NO_STATUS = ("drop_lowest", "section", "terms", "attempts", "regrades")


class RecordInputs:
    """What the gradebook held at one moment."""

    def __init__(self, db: Connection, course: Course) -> None:
        self.arranged = arranged = Arrangements(db, course)
        self.enrolled: set[str] = {*db.scalars(select(STUDENT.c.id))}
        self._rows: dict[tuple[str | None, str | None], list[object]] = defaultdict(list)
        for query in _queries():
            for row in db.execute(query).all():
                self._rows[row[0], row[1]].append(row[2:])
        self._arranged_for: dict[str | None, list[object]] = defaultdict(list)
        for (kind, assignment, student), given in arranged.rows.items():
            if kind not in IN_NO_STATUS:
                terms = (kind, assignment, given.text, given.amount, given.until)
                self._rows[assignment, student].append(terms)
                self._arranged_for[student].append(terms)

    def of_chapter(self, assignment: str) -> object:
        own, courses = self._rows.get((assignment, None)), self._rows.get((None, None))
        return own, courses, self.arranged.deadlines.get(assignment)

    def of_student(self, assignment: str, student: str) -> object:
        own, always = self._rows.get((assignment, student)), self._rows.get((None, student))
        return own, always, student in self.enrolled

    def of_late_days(self, student: str) -> object:
        """Through these, whatever is arranged for another chapter may matter to late work."""
        arranged, given = self.arranged, self._arranged_for
        late = arranged.late_hand_ins.get(student)
        return late and (late, arranged.deadlines, given.get(None), given.get(student))


def _queries() -> Iterator[Any]:
    """Each gives a chapter, a student or None for all, and then facts about them."""
    attempt, result, mark, delivery, rubric = (
        each.__table__
        for each in (
            *(tables.AttemptRow, tables.ResultRow, tables.MarkRow),
            *(tables.DeliveryRow, tables.RubricRow),
        )
    )
    name, nobody = ASSIGNMENT.c.name, null()
    cells = ASSIGNMENT.join(NOTEBOOK).outerjoin(CELL).outerjoin(GRADE_CELL).outerjoin(TASK_CELL)
    worth = (GRADE_CELL.c.max_score, TASK_CELL.c.max_score)
    yield select(name, nobody, NOTEBOOK.c.id, CELL.c.id, *worth).select_from(cells)
    yield select(rubric.c.assignment, nobody, rubric.c.cell, rubric.c.worth, rubric.c["items"])

    whose, handed = (name, SUBMISSION.c.student_id), ASSIGNMENT.join(SUBMISSION)
    books, grade = handed.join(SUBMITTED_NOTEBOOK), GRADE.c
    automatic = select(grade.notebook_id, func.count().label("n"), func.sum(grade.auto_score))
    sums = automatic.group_by(grade.notebook_id).subquery()
    yield select(*whose, SUBMISSION.c.timestamp, *sums.c[1:]).select_from(
        handed.outerjoin(SUBMITTED_NOTEBOOK).outerjoin(
            sums, sums.c.notebook_id == SUBMITTED_NOTEBOOK.c.id
        )
    )
    extended = select(nobody, whose[1], name, SUBMISSION.c.extension)
    yield extended.select_from(handed).where(SUBMISSION.c.extension.is_not(None))
    by_hand = select(*whose, grade.id, grade.manual_score, grade.extra_credit)
    yield (
        by_hand.add_columns(grade.needs_manual_grade)
        .select_from(books.join(GRADE))
        .where(grade.manual_score.is_not(None) | grade.extra_credit.is_not(None))
    )
    comments = select(*whose, COMMENT.c.id, COMMENT.c.manual_comment)
    yield comments.select_from(books.join(COMMENT)).where(COMMENT.c.manual_comment.is_not(None))
    yield select(*whose, mark.c.id, mark.c.reason).select_from(books.join(mark))
    tried = (attempt.c.assignment, attempt.c.student, attempt.c.id, attempt.c.digest)
    yield select(*tried, result.c.id).select_from(attempt.outerjoin(result))
    yield select(delivery.c.assignment, delivery.c.student, delivery.c.id, delivery.c.digest)


def gradebook_looks(course: Course) -> object:
    """Equal to the last only if the gradebook has surely not been written since."""
    with suppress(OSError):
        if (file := course.database_file) and not file.with_name(f"{file.name}-wal").exists():
            about = file.stat()
            if time_ns() - about.st_mtime_ns > 2 * SECOND:  # The coarsest clock that a disk has.
                return about.st_ino, about.st_size, about.st_mtime_ns, about.st_ctime_ns
    return object()


def folder_inputs(course: Course, assignment: str, enrolled: Collection[str]) -> dict[str, object]:
    """What submitted/, autograded/ and the exchange hold, for all whom `class_status` gives."""
    waiting = exchange.uncollected(course, assignment)
    listed = {*course.students("submitted", assignment)}
    strays = {each.casefold() for each in listed.difference(enrolled)}
    ids = {*map(str.casefold, enrolled)}
    students = {*enrolled, *waiting, *(each for each in listed if each.casefold() not in ids)}
    submitted, graded = (
        str(course.path(step, assignment, "\0")) for step in ("submitted", "autograded")
    )
    found: dict[str, object] = {}
    for student in students:
        name = course.folder_name(assignment, student)
        work = student in listed and (looks_of(submitted.replace("\0", name)) or object())
        notebooks = _notebooks(graded.replace("\0", name))
        found[student] = work, notebooks, waiting.get(student), student.casefold() in strays
    return found


def _notebooks(folder: str) -> object:
    with suppress(OSError), os.scandir(folder) as entries:
        found = ((e.name, e.stat()) for e in entries if e.name.endswith(".ipynb"))
        return [(name, each.st_ino, each.st_size, each.st_mtime_ns) for name, each in found]
    return None
