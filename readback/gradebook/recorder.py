"""Outcomes into nbgrader's own gradebook, many in one transaction.

Only automatic columns are written here. Marks and comments given by hand are `handmarks`' to write,
and `registering` keeps a mark's share when its cell's points change.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self, TypeVar

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import select, true
from sqlalchemy.exc import IntegrityError, OperationalError

from readback.course.config import importing_from
from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook import notes
from readback.gradebook.handmarks import explain
from readback.gradebook.lateness import (
    Due,
    Extension,
    due_for,
    extensions_for,
    extensions_set,
    own_deadlines,
)
from readback.gradebook.registering import SaveCellsKeepingMarks
from readback.gradebook.rows import marks_in, rows_for, worth_in
from readback.grading.marks import FOR_EARLIER, Marks
from readback.grading.outcome import Outcome
from readback.masters.build import convert
from readback.masters.master import Master

PATIENCE_SECONDS = 60
Value = TypeVar("Value")


@dataclass(frozen=True)
class Entry:
    """`changed` are the cells whose hand marks were given for an earlier answer.

    Work with no timestamp keeps the time in the gradebook, unless it was `imported` in its place.
    """

    student: str
    timestamp: datetime | None
    outcome: Outcome
    changed: frozenset[str] = frozenset()
    imported: bool = False


class Recorder:
    """An open gradebook. Use it from one thread."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._gradebook: api.Gradebook | None = None
        with importing_from(course.root):
            self._late = AssignLatePenalties(parent=course.directory)
            self._late.init_plugin()
        self._inside = False
        self._extensions: dict[str, dict[str, Extension]] = {}
        self._own: dict[str, dict[str, datetime | None]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._gradebook and self._course.idle is not None:
            self._gradebook.db.remove()
            self._course.idle.append(self._gradebook)
        elif self._gradebook:
            self._gradebook.close()

    def _open(self) -> api.Gradebook:
        try:
            return (self._course.idle or []).pop()
        except IndexError:
            return self._course.gradebook()

    def patiently(self, action: Callable[[api.Gradebook], Value]) -> Value:
        """Do something in one go, and again from the start if someone else had the gradebook."""
        if self._inside and self._gradebook:
            return action(self._gradebook)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                self._inside = True
                self._gradebook = self._gradebook or self._open()
                return action(self._gradebook)
            except (OperationalError, IntegrityError) as error:
                reason = str(error.orig).strip().partition("\n")[0]
                busy = isinstance(error, IntegrityError) or "lock" in reason
                if not busy or time.monotonic() > deadline:
                    raise Problem(
                        f"The gradebook cannot be used ({reason}). Check it, then run this again."
                    ) from None
                time.sleep(0.3)
            finally:
                self._inside = False
                if self._gradebook:
                    self._gradebook.db.rollback()

    def register(self, master: Master) -> None:
        """Bring the gradebook's cells into line with the master."""
        wanted = {name: c.metadata.nbgrader.get("checksum") for name, c in master.roles.items()}

        def bring_up_to_date(gradebook: api.Gradebook) -> None:
            notebooks = gradebook.update_or_create_assignment(master.assignment).notebooks
            known = [
                ({c.name: c.checksum for c in each.source_cells}, worth_in(each))
                for each in notebooks
                if each.name == master.name
            ]
            gradebook.db.rollback()
            if known != [(wanted, master.points)]:
                convert(self._course, master.path, master.blank, [SaveCellsKeepingMarks])

        self.patiently(bring_up_to_date)

    def record(self, master: Master, entries: Sequence[Entry]) -> list[Marks]:
        return self.patiently(lambda gradebook: self._record(gradebook, master, entries))

    def _record(
        self, gradebook: api.Gradebook, master: Master, entries: Sequence[Entry]
    ) -> list[Marks]:
        db = gradebook.db
        notebook: Any = gradebook.find_notebook(master.name, master.assignment)
        assignment = notebook.assignment
        graded = [*notebook.grade_cells, *notebook.task_cells]
        commented = [*notebook.solution_cells, *notebook.task_cells]

        students = [entry.student for entry in entries]
        rows_for(db, api.Student, id=students)
        handed = rows_for(
            db, api.SubmittedAssignment, assignment_id=[assignment.id], student_id=students
        )
        handed_ids = [row.id for row in handed.values()]
        books = rows_for(
            db, api.SubmittedNotebook, notebook_id=[notebook.id], assignment_id=handed_ids
        )
        book_ids = [row.id for row in books.values()]
        grades = rows_for(db, api.Grade, cell_id=[c.id for c in graded], notebook_id=book_ids)
        comments = rows_for(
            db, api.Comment, cell_id=[c.id for c in commented], notebook_id=book_ids
        )

        everyone = []
        for entry in entries:
            submission, marks = handed[assignment.id, entry.student], Marks()
            if entry.timestamp or entry.imported:
                submission.timestamp = entry.timestamp
            book = books[notebook.id, submission.id]
            for cell in graded:
                grade = grades[cell.id, book.id]
                grade.auto_score = entry.outcome.scores.get(cell.name)
                if grade.manual_score is None:
                    grade.needs_manual_grade = grade.auto_score is None
                elif cell.name in entry.changed:
                    grade.needs_manual_grade = True
                marks.add_grade(cell.name, grade, cell.max_score)
            for cell in commented:
                comment = comments[cell.id, book.id]
                blank = cell.name in master.stubs and cell.name not in entry.outcome.answers
                stale = comment.manual_comment and FOR_EARLIER + comment.manual_comment
                if stale and (cell.name in entry.changed or comment.auto_comment == stale):
                    comment.auto_comment = stale
                else:
                    comment.auto_comment = "No response." if blank else None
                marks.add_comment(cell.name, comment)
            late = self._judge_lateness(assignment, submission, marks)
            submission.extension, book.late_submission_penalty = late
            everyone.append(marks)
        explain(db, master.assignment, master.name, dict(zip(students, everyone, strict=True)))
        db.commit()
        return everyone

    def add_student(self, student: str) -> None:
        """With no marks, so that exports have a row in which to say that their work waits."""

        def add(gradebook: api.Gradebook) -> None:
            rows_for(gradebook.db, api.Student, id=[student])
            gradebook.db.commit()

        self.patiently(add)

    def rows(self, table: Any) -> list[dict[str, Any]]:
        return self.patiently(lambda book: [*map(dict, book.db.execute(table.select()).mappings())])

    def extensions(self, assignment: str) -> dict[str, Extension]:
        if assignment not in self._extensions:
            known = self._course.assignments()
            found = extensions_for(self._course.settings, assignment, known)
            if self._course.has_gradebook:
                found |= self.patiently(lambda gradebook: extensions_set(gradebook.db, assignment))
            self._extensions[assignment] = found
        return self._extensions[assignment]

    def excused(self, assignment: str) -> frozenset[str]:
        return frozenset(self.patiently(lambda gradebook: notes.excused(gradebook.db, assignment)))

    def deadline(self, assignment: str) -> datetime | None:
        query: Any = select(api.Assignment.duedate).filter_by(name=assignment)
        found: datetime | None = self.patiently(lambda gradebook: gradebook.db.scalar(query))
        return found

    def deadline_of(self, assignment: str, student: str, usual: datetime | None) -> datetime | None:
        """One student's deadline before any extension, where the class's is `usual`."""
        if assignment not in self._own:
            self._own[assignment] = self.patiently(lambda book: own_deadlines(book.db, assignment))
        return usual and self._own[assignment].get(student, usual)

    def on_time_until(self, assignment: str, student: str) -> datetime | None:
        """One student's deadline, with their extension and the minutes of grace."""
        return due.on_time_until if (due := self.due(assignment, student)) else None

    def due(self, assignment: str, student: str) -> Due | None:
        if not (deadline := self.deadline_of(assignment, student, self.deadline(assignment))):
            return None
        held: Any = (
            select(api.SubmittedAssignment.extension)
            .filter_by(student_id=student)
            .join(api.Assignment)
            .filter(api.Assignment.name == assignment)
        )
        extension = self.patiently(lambda gradebook: gradebook.db.scalar(held))
        return self._due(assignment, deadline, student, extension)

    def _due(
        self, assignment: str, deadline: datetime, student: str, held: timedelta | None
    ) -> Due:
        granted = self.extensions(assignment).get(student.casefold())
        return due_for(self._course.settings, deadline, granted, held)

    def _judge_lateness(
        self, assignment: Any, submission: Any, marks: Marks
    ) -> tuple[timedelta | None, float | None]:
        """Fills in `marks`, and gives the extension and the penalty for the gradebook to hold."""
        student = submission.student_id
        deadline = self.deadline_of(assignment.name, student, assignment.duedate)
        due = deadline and self._due(assignment.name, deadline, student, submission.extension)
        marks.seconds_late = due.seconds_late(submission.timestamp) if due else 0.0
        marks.handed_in, marks.due = submission.timestamp, due.own_deadline if due else None
        penalty = self.penalty(student, marks)
        marks.penalty = penalty or 0.0
        return due.extra if due else None, penalty  # nbgrader cannot extend no deadline.

    def penalty(self, student: str, marks: Marks) -> float | None:
        if not marks.seconds_late:
            return None
        plugin: Any = self._late.plugin_inst
        try:
            penalty = plugin.late_submission_penalty(student, marks.total, marks.seconds_late)
            return None if penalty is None else float(min(max(penalty, 0), marks.total))
        except Exception as error:
            raise Problem(
                f"The late plugin {type(plugin).__name__} failed for {student} with {error!r}. "
                "Mend it, and run this again."
            ) from None

    def marks(self, master: Master, student: str) -> Marks:
        """One student's marks, with nothing written."""

        def read(gradebook: api.Gradebook) -> Marks:
            book: Any = gradebook.find_submission_notebook(master.name, master.assignment, student)
            held = marks_in(gradebook.db, book.notebook, api.SubmittedNotebook.id == book.id)
            self._judge_lateness(book.notebook.assignment, book.assignment, marks := held[book.id])
            explain(gradebook.db, master.assignment, master.name, {student: marks})
            return marks

        return self.patiently(read)

    def settle(self, master: Master, *, store: bool = True) -> dict[str, Marks]:
        """Everyone's marks. Hand marks and settings change penalties, so those are redone.

        Without `store`, the gradebook is only read.
        """

        def redo(gradebook: api.Gradebook) -> dict[str, Marks]:
            try:
                notebook: Any = gradebook.find_notebook(master.name, master.assignment)
            except api.MissingEntry:
                return {}
            everyone = self._settle(gradebook.db, notebook, true(), store=store)
            explain(gradebook.db, master.assignment, master.name, everyone)
            if store:
                gradebook.db.commit()
            return dict(sorted(everyone.items()))

        return self.patiently(redo)

    def redo_penalties(self, db: Any, books: Sequence[str]) -> None:
        """Of these submitted notebooks, within the transaction that changed their marks."""
        table: Any = api.SubmittedNotebook
        late = table.id.in_(books) & table.late_submission_penalty.is_not(None)
        for notebook in db.query(api.Notebook).join(table).filter(late).all():
            self._settle(db, notebook, late, store=True)

    def redo_extensions(self, db: Any, student: str, assignments: Sequence[str]) -> None:
        """Within the transaction that gave or withdrew one. The one that was held is forgotten."""
        handed: Any = db.query(api.SubmittedAssignment).filter_by(student_id=student)
        for submission in (each for each in handed.all() if each.name in assignments):
            submission.extension = None
            for book in submission.notebooks:
                self._settle(db, book.notebook, api.SubmittedNotebook.id == book.id, store=True)

    def _settle(self, db: Any, notebook: Any, which: Any, *, store: bool) -> dict[str, Marks]:
        assignment, everyone = notebook.assignment, {}
        books: Any = api.SubmittedNotebook
        handed: Any = api.SubmittedAssignment
        held = marks_in(db, notebook, ours := (books.notebook_id == notebook.id) & which)
        query: Any = select(books.id, books.assignment_id, books.late_submission_penalty)
        query = query.add_columns(handed.student_id, handed.timestamp, handed.extension)
        for row in db.execute(query.join(books.assignment).where(ours)).all():
            marks = everyone[row.student_id] = held[row.id]
            extension, penalty = self._judge_lateness(assignment, row, marks)
            if store and (extension, penalty) != (row.extension, row.late_submission_penalty):
                db.query(handed).filter_by(id=row.assignment_id).update({"extension": extension})
                db.query(books).filter_by(id=row.id).update({"late_submission_penalty": penalty})
        return everyone
