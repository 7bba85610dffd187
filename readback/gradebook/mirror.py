"""Saving a chapter's record, and showing it in nbgrader's own columns for the formgrader."""

from collections import defaultdict
from types import SimpleNamespace
from typing import Any

from nbgrader.api import new_uuid
from sqlalchemy import Connection, bindparam

from readback.gradebook.hand_marks import FOR_EARLIER
from readback.gradebook.record import APPENDED, ChapterRecord, History
from readback.gradebook.rows import insert
from readback.gradebook.status import Status, status
from readback.gradebook.tables import COMMENT, GRADE, SUBMISSION, SUBMITTED_NOTEBOOK, LooksRow

LOOKS: Any = LooksRow.__table__


class _Changes:
    """To nbgrader's tables. They are gathered, so that each kind is one statement."""

    def __init__(self) -> None:
        self._new: dict[Any, list[Any]] = defaultdict(list)
        self._changed: dict[tuple[Any, ...], list[dict[str, Any]]] = defaultdict(list)

    def new(self, table: Any, **values: Any) -> Any:
        row = SimpleNamespace(**dict.fromkeys(table.c.keys()) | values | {"id": new_uuid()})
        self._new[table].append(row)
        return row

    def set(self, table: Any, row: Any, **values: Any) -> None:
        if isinstance(row, SimpleNamespace):
            vars(row).update(values)
        elif changed := {name: new for name, new in values.items() if getattr(row, name) != new}:
            self._changed[table, *changed].append({"which": row.id, **changed})

    def make(self, db: Connection) -> None:
        for table in (SUBMISSION, SUBMITTED_NOTEBOOK, GRADE, COMMENT):
            if self._new[table]:
                db.execute(table.insert(), [*map(vars, self._new[table])])
        for (table, *_), rows in self._changed.items():
            db.execute(table.update().where(table.c.id == bindparam("which")), rows)


def save(db: Connection, record: ChapterRecord) -> dict[str, Status]:
    """Returns everyone's status. Nothing is stored of somebody who is not enrolled."""
    changes, statuses = _Changes(), {}
    for student, history in record.histories.items():
        if history.is_enrolled:
            _add_rows(changes, record, history)
        statuses[student] = status(record, history)
        _show(changes, history, statuses[student])
    changes.make(db)
    for kind in APPENDED:
        insert(db, [row for h, row in record.added if isinstance(row, kind) and h.is_enrolled])
    looks = [
        LooksRow(
            assignment=record.assignment, student=s, submitted=h.looks[0], autograded=h.looks[1]
        )
        for s, h in record.histories.items()
        if h.is_enrolled and h.looks != record.stored_looks[s]
    ]
    if looks:
        whose = LOOKS.delete().filter_by(assignment=record.assignment, student=bindparam("whose"))
        db.execute(whose, [{"whose": each.student} for each in looks])
        insert(db, looks)
    return statuses


def _add_rows(changes: _Changes, record: ChapterRecord, history: History) -> None:
    """Those that nbgrader would have made, for each notebook with a result on today's basis."""
    for notebook, notebook_id in record.notebooks.items():
        if not any(map(record.is_current, history.sound_results(notebook)[-1:])):
            continue
        if not history.submission:
            whose = {"assignment_id": record.assignment_id, "student_id": history.student}
            history.submission = changes.new(SUBMISSION, **whose)
        if notebook not in history.books:
            within = {"assignment_id": history.submission.id, "notebook_id": notebook_id}
            history.books[notebook] = changes.new(SUBMITTED_NOTEBOOK, flagged=False, **within)
        book = history.books[notebook].id
        for place, column in record.columns.items():
            if place.notebook == notebook and column.graded and place not in history.grades:
                history.grades[place] = changes.new(
                    GRADE, notebook_id=book, cell_id=column.graded, needs_manual_grade=True
                )
            if place.notebook == notebook and column.commented and place not in history.comments:
                history.comments[place] = changes.new(
                    COMMENT, notebook_id=book, cell_id=column.commented
                )


def _show(changes: _Changes, history: History, found: Status) -> None:
    if found.marks and not found.outdated:
        changes.set(SUBMISSION, history.submission, timestamp=found.handed_in)
        for notebook, marks in found.marks.items():
            penalty = marks.penalty or None
            changes.set(
                SUBMITTED_NOTEBOOK, history.books[notebook], late_submission_penalty=penalty
            )
    for place, held in found.cells.items():
        if grade := history.grades.get(place):
            scores = {"auto_score": held.automatic, "manual_score": held.score}
            changes.set(GRADE, grade, needs_manual_grade=held.waiting, **scores)
        if comment := history.comments.get(place):
            result = found.results[place.notebook]
            is_task = grade and grade.cell_id == comment.cell_id
            remark = None if is_task or place.cell in result.answers else "No response."
            remark = FOR_EARLIER + held.comment if held.stale_comment else remark
            changes.set(COMMENT, comment, manual_comment=held.comment or None, auto_comment=remark)
