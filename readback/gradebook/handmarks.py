"""One cell's hand marks: nbgrader's grade and comment, with our note of how they came about."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from nbgrader.api import Base
from sqlalchemy import select

from lab._lesson.formats import Data
from readback.gradebook import notes
from readback.gradebook.notes import About
from readback.gradebook.rubrics import Rubric, rubric_from
from readback.grading.marks import Marks

FEW = 100
"""For fewer students than this, notes are asked for by name."""
_TABLES = "assignment notebook base_cell grade_cells task_cells grade comment submitted_notebook"
ASSIGNMENT, NOTEBOOK, CELL, GRADED, TASK, GRADE, COMMENT, BOOK, HANDED = (
    Base.metadata.tables[name] for name in (*_TABLES.split(), "submitted_assignment")
)


@dataclass(frozen=True)
class Held:
    """What the gradebook has for one student. `key` stands for them where names are hidden.

    `score` is the hand mark. `note` is empty unless it explains that very score.
    """

    key: str
    book: str
    student: str
    handed_in: datetime | None
    automatic: float | None
    score: float | None
    waiting: bool
    comment: str
    remark: str | None
    note: Data


class Column:
    """One cell of one notebook, for the whole class. It lives for one transaction."""

    def __init__(self, db: Any, assignment: str, notebook: str, cell: str) -> None:
        self._db, self._about = db, About(assignment, f"{notebook}/{cell}")
        joined = ASSIGNMENT.join(NOTEBOOK).join(CELL).outerjoin(GRADED).outerjoin(TASK)
        query = select(CELL.c.id, GRADED.c.max_score, TASK.c.max_score).select_from(joined)
        named = ASSIGNMENT.c.name == assignment, NOTEBOOK.c.name == notebook, CELL.c.name == cell
        found = db.execute(query.where(*named)).all()
        self._cells = [row[0] for row in found]  # nbgrader has one for a grade, one for a comment.
        self.worth: float = max((points or 0.0 for row in found for points in row[1:]), default=0.0)

    def lock(self) -> None:
        """Until the commit, so that what is read next is still so when it is written over."""
        self._db.execute(CELL.update().where(CELL.c.id.in_(self._cells)).values(name=CELL.c.name))

    def rubric(self, shipped: Rubric) -> Rubric:
        """The master's, until the first mark or edit puts one in the gradebook."""
        note = notes.read(self._db, "rubric", **self._about._asdict()).get(self._about)
        rubric = rubric_from(note) if note else shipped
        return rubric.out_of(self.worth) if self._cells else rubric

    def keep(self, rubric: Rubric) -> None:
        notes.write(self._db, "rubric", {self._about: rubric.stored()})

    def read(self, keys: Collection[str] | None = None, student: str = "") -> list[Held]:
        """In the order of the keys, which says nothing of who is who."""
        g, c = GRADE.c, COMMENT.c
        commented = (c.notebook_id == g.notebook_id) & c.cell_id.in_(self._cells)
        query = (
            select(g.id, g.notebook_id, HANDED.c.student_id, HANDED.c.timestamp, g.auto_score)
            .add_columns(g.manual_score, g.needs_manual_grade, c.manual_comment, c.auto_comment)
            .select_from(GRADE.join(BOOK).join(HANDED).outerjoin(COMMENT, commented))
            .where(g.cell_id.in_(self._cells))
            .order_by(g.id)
        )
        query = query.where(HANDED.c.student_id == student) if student else query
        rows = self._db.execute(query if keys is None else query.where(g.id.in_(keys))).all()
        among = {"student": [row.student_id for row in rows]} if len(rows) < FEW else {}
        assignment, cell, _ = self._about
        ours = notes.read(self._db, "mark", assignment=assignment, cell=cell, **among)
        by_student = {about.student: note for about, note in ours.items()}
        return [
            Held(key, book, who, at, auto, score, waits, said or "", remark, note)
            for key, book, who, at, auto, score, waits, said, remark in rows
            for note in [explaining(by_student.get(who), score, self.worth)]
        ]

    def write(self, held: Held) -> None:
        grade = {"manual_score": held.score, "needs_manual_grade": held.waiting}
        self._db.execute(GRADE.update().where(GRADE.c.id == held.key).values(grade))
        theirs = COMMENT.c.notebook_id == held.book, COMMENT.c.cell_id.in_(self._cells)
        comment = {"manual_comment": held.comment or None, "auto_comment": held.remark}
        self._db.execute(COMMENT.update().where(*theirs).values(comment))
        note = {**held.note, "score": held.score, "worth": self.worth} if held.note else None
        notes.write(self._db, "mark", {self._about._replace(student=held.student): note})


def explaining(note: Data | None, score: float | None, worth: float) -> Data:
    """The note in today's points. It is empty if the mark has since been changed elsewhere."""
    if not note or (score is None) != (note["score"] is None):
        return {}
    if (score, worth) == (note["score"], note["worth"]):
        return note
    scale = worth / note["worth"] if note["worth"] else 1
    if not math.isclose(score or 0, (note["score"] or 0) * scale, abs_tol=1e-6):
        return {}
    return {**note, "adjust": note["adjust"] * scale, "score": score, "worth": worth}


def explain(db: Any, assignment: str, notebook: str, everyone: Mapping[str, Marks]) -> None:
    """Add what a student is told beside their marks: ticks, reasons, an excuse and the weight."""
    if not notes.exist(db):
        return
    excused, weight = notes.excused(db, assignment), notes.weights(db).get(assignment, 1.0)
    rubrics = notes.read(db, "rubric", assignment=assignment)
    among = {"student": list(everyone)} if len(everyone) < FEW else {}
    for student, each in everyone.items():
        each.excused, each.weight = student in excused, weight
    for about, stored in notes.read(db, "mark", assignment=assignment, **among).items():
        book, _, cell = about.cell.partition("/")
        marks = everyone.get(about.student)
        if book == notebook and marks and cell in marks.by_hand:
            note = explaining(stored, marks.by_hand_scores[cell], marks.worth[cell])
            if note.get("ticks"):
                rubric = rubric_from(rubrics[about._replace(student="")]).out_of(marks.worth[cell])
                marks.ticks[cell] = [(i.words, i.points) for i in rubric.ticked(note["ticks"])]
            if note.get("reason"):
                marks.reasons[cell] = note["reason"]
