"""What needs doing in each chapter, found without opening anybody's work."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from nbgrader.api import Gradebook
from sqlalchemy import case, exists, func, select

from readback.course import exchange
from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook import notes
from readback.gradebook.handmarks import (
    ASSIGNMENT,
    BOOK,
    CELL,
    GRADE,
    GRADED,
    HANDED,
    NOTEBOOK,
    TASK,
)
from readback.gradebook.recorder import Recorder
from readback.marking.questions import questions
from readback.submissions.submission import time_handed_in


@dataclass
class Stage:
    """How far a chapter has got. `to_mark` has the answers that wait, by question."""

    assignment: str
    released: bool
    deadline: datetime | None = None
    weight: float = 1.0
    graded: int = 0
    to_grade: int = 0
    to_mark: dict[str, int] = field(default_factory=dict)
    returned: bool = False


def overview(course: Course, chapter: str | int | None = None) -> list[Stage]:
    """Each chapter, or one. Work is new if its time is. `report` and `export` look inside it."""
    names = [course.assignment(chapter)] if chapter else course.assignments()
    stages = [Stage(name, course.path("release", name).is_dir()) for name in names]
    with Recorder(course) as recorder:
        for stage in stages:
            name, fill = stage.assignment, partial(_fill, course, stage)
            times, out = recorder.patiently(fill) if course.has_gradebook else ({}, course.excluded)
            new = exchange.uncollected(course, name) if stage.released else set()
            for student in course.students("submitted", name):
                handed = time_handed_in(course.path("submitted", name, student))
                if student not in times or handed not in (None, times[student]):
                    new.add(student)
            if times:
                changed = recorder.patiently(partial(_cells_changed, course, name))
                new.update(times if changed else ())
            stage.to_grade, stage.graded = len(new - out), len(times.keys() - new - out)
    return stages


def _fill(course: Course, stage: Stage, gradebook: Gradebook) -> tuple[dict[str, Any], set[str]]:
    """Also gives the time of each graded hand-in, and those whose work does not count."""
    db, name = gradebook.db, stage.assignment
    ours, out = ASSIGNMENT.c.name == name, course.excluded | notes.excused(db, name)
    stage.deadline = db.scalar(select(ASSIGNMENT.c.duedate).where(ours))
    stage.weight = notes.weights(db).get(name, 1.0)
    waiting = (
        select(NOTEBOOK.c.name, CELL.c.name, func.count())
        .select_from(ASSIGNMENT.join(NOTEBOOK).join(CELL).join(GRADE))
        .join(BOOK, BOOK.c.id == GRADE.c.notebook_id)
        .join(HANDED, HANDED.c.id == BOOK.c.assignment_id)
        .where(ours, GRADE.c.needs_manual_grade, HANDED.c.student_id.not_in(out))
        .group_by(NOTEBOOK.c.name, CELL.c.name)
    )
    several = len(course.masters(name)) > 1
    stage.to_mark = {f"{book}/" * several + cell: n for book, cell, n in db.execute(waiting)}
    returned = notes.read(db, "returned", assignment=name).values()
    stage.returned = any(note["marks"] == _tally(db, name) for note in returned)
    times = select(HANDED.c.student_id, HANDED.c.timestamp).join(ASSIGNMENT).where(ours)
    return dict(db.execute(times).all()), out


def _cells_changed(course: Course, assignment: str, gradebook: Gradebook) -> bool:
    """Whether the master's cells or points are no longer those that the class was graded on."""
    points = func.coalesce(GRADED.c.max_score, TASK.c.max_score)
    joined = ASSIGNMENT.join(NOTEBOOK).join(CELL).outerjoin(GRADED).outerjoin(TASK)
    query = select(NOTEBOOK.c.name, CELL.c.name, points).select_from(joined)
    graded = ASSIGNMENT.c.name == assignment, exists().where(GRADE.c.cell_id == CELL.c.id)
    try:
        cells = questions(course, assignment, tests=True)
    except Problem:  # Grading says what is wrong with the master.
        return True
    held = {tuple(row) for row in gradebook.db.execute(query.where(*graded))}
    return held != {(q.master.name, q.name, q.master.points[q.name]) for q in cells}


def _tally(db: Any, assignment: str) -> list[float | str]:
    """Changes with the marks, whichever program changes them, and with a new hand-in."""
    score = func.coalesce(GRADE.c.manual_score, GRADE.c.auto_score, 0)
    sums = map(func.sum, (score, GRADE.c.extra_credit, case((GRADE.c.needs_manual_grade, 1))))
    query = select(func.count(), *sums).select_from(
        ASSIGNMENT.join(NOTEBOOK).join(CELL).join(GRADE)
    )
    row = db.execute(query.where(ASSIGNMENT.c.name == assignment)).one()
    latest = select(func.max(HANDED.c.timestamp)).join_from(HANDED, ASSIGNMENT)
    latest = latest.where(ASSIGNMENT.c.name == assignment)
    return [*(round(float(each or 0), 4) for each in row), str(db.scalar(latest))]


def note_returned(course: Course, assignment: str) -> None:
    def write(gradebook: Gradebook) -> None:
        note = {"marks": _tally(gradebook.db, assignment)}
        notes.write(gradebook.db, "returned", {notes.About(assignment): note})
        gradebook.db.commit()

    with Recorder(course) as recorder:
        recorder.patiently(write)
