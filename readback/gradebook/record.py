"""One chapter's part of the record, read into memory: each student's history in it."""

from collections import defaultdict, namedtuple
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, func, select

from readback.course.folder import Course
from readback.flags import NO_FLAG, OUR_TROUBLE, UNREAD, Flag
from readback.gradebook.arrangements import FEW, Arrangements
from readback.gradebook.hand_marks import Held, deciding, earlier_answer, score_of, share
from readback.gradebook.rows import last_id
from readback.gradebook.rubrics import Item, Rubric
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
    AttemptRow,
    DeliveryRow,
    LooksRow,
    MarkRow,
    Numbered,
    ResultRow,
    RubricRow,
)
from readback.limits import Room
from readback.masters.master import Master

New = TypeVar("New", bound=Numbered)
APPENDED = (AttemptRow, ResultRow, MarkRow, DeliveryRow)
MARKS = MarkRow.__table__


@cache
def _plain_row(fields: tuple[str, ...]) -> Any:
    """Its fields are read ten times as fast as those of SQLAlchemy's own rows."""
    return namedtuple("Row", fields)


class Place(NamedTuple):
    notebook: str
    cell: str


@dataclass
class Column:
    """A cell as nbgrader's tables know it, with the ids that its grades and comments go under."""

    worth: float = 0.0
    graded: str = ""
    commented: str = ""


@dataclass
class History:
    """One student's rows, oldest first. `submission` to `comments` are nbgrader's own.

    The last three are what `reconcile` found on disk.
    """

    student: str
    is_enrolled: bool = False
    attempts: list[AttemptRow] = field(default_factory=list)
    results: dict[str, list[ResultRow]] = field(default_factory=lambda: defaultdict(list))
    marks: dict[Place, list[MarkRow]] = field(default_factory=dict)
    deliveries: list[DeliveryRow] = field(default_factory=list)
    looks: tuple[str, str] = ("", "")
    submission: Any = None
    books: dict[str, Any] = field(default_factory=dict)
    grades: dict[Place, Any] = field(default_factory=dict)
    comments: dict[Place, Any] = field(default_factory=dict)
    has_files: bool = False
    graded_notebooks: set[str] = field(default_factory=set)
    unreadable: Flag = NO_FLAG

    def sound_results(self, notebook: str) -> list[ResultRow]:
        """Without those that only tell of trouble of ours."""
        return [
            each
            for each in self.results[notebook]
            if not any(flag["kind"] in OUR_TROUBLE for flag in each.flags)
        ]


class ChapterRecord:
    """For the class or `only` some students, and for every cell or one `place`.

    With no `masters`, as for a chapter that has left source/, the gradebook's cells stand in.
    """

    def __init__(
        self,
        db: Connection,
        course: Course,
        assignment: str,
        masters: Sequence[Master],
        only: Collection[str] | None = None,
        place: Place | None = None,
    ) -> None:
        self.course, self.assignment = course, assignment
        self.masters = {master.name: master for master in masters}
        self.arranged = Arrangements(db, course, only)
        self.enrolled: set[str] = {*db.scalars(select(STUDENT.c.id))}
        self.histories = {
            student: History(student, student in self.enrolled)
            for student in sorted(self.enrolled if only is None else only)
        }
        self.assignment_id = db.scalar(select(ASSIGNMENT.c.id).filter_by(name=assignment))
        self.notebooks: dict[str, str] = {}
        self.columns: dict[Place, Column] = {}
        self.rubrics: dict[Place, Rubric] = {}
        self.added: list[tuple[History, Numbered]] = []
        self._last: dict[type, int] = {kind: last_id(db, kind) for kind in APPENDED}
        self._load_columns(db, place)
        self._load_nbgraders(db, place)
        self._load_ours(db)
        self.stored_looks = {student: each.looks for student, each in self.histories.items()}

    @cached_property
    def room(self) -> Room:
        return self.course.room(self.assignment)

    @cached_property
    def points(self) -> float:
        if self.masters:
            return sum(sum(master.points.values()) for master in self.masters.values())
        return sum(column.worth for column in self.columns.values())

    def _load_columns(self, db: Connection, only: Place | None) -> None:
        worth = func.coalesce(GRADE_CELL.c.max_score, TASK_CELL.c.max_score, 0)
        cells = NOTEBOOK.outerjoin(CELL).outerjoin(GRADE_CELL).outerjoin(TASK_CELL)
        query = select(NOTEBOOK.c.id, NOTEBOOK.c.name, CELL.c.id, CELL.c.name, CELL.c.type, worth)
        query = query.select_from(cells).where(NOTEBOOK.c.assignment_id == self.assignment_id)
        for notebook_id, notebook, cell_id, name, kind, points in db.execute(query):
            if self.masters and notebook not in self.masters:
                continue
            self.notebooks[notebook] = notebook_id
            if cell_id and only in (None, Place(notebook, name)):
                column = self.columns.setdefault(Place(notebook, name), Column())
                if kind != "SolutionCell":
                    column.worth, column.graded = points, cell_id
                if kind != "GradeCell":
                    column.commented = cell_id
        for row in db.execute(select(RubricRow.__table__).filter_by(assignment=self.assignment)):
            rubric = Rubric(row.worth, tuple(Item(**item) for item in row.items))
            known = self.columns.get(place := Place(row.notebook, row.cell))
            self.rubrics[place] = rubric.out_of(known.worth) if known else rubric

    def _theirs(self, db: Connection, query: Any, student: Any) -> list[tuple[History, Any]]:
        if len(self.histories) <= FEW:
            query = query.where(student.in_(self.histories))
        found = db.execute(query.add_columns(student.label("whose")))
        rows = map(_plain_row(tuple(found.keys()))._make, found.all())
        return [(self.histories[row[-1]], row) for row in rows if row[-1] in self.histories]

    def _load_nbgraders(self, db: Connection, only: Place | None) -> None:
        ours, whose = SUBMISSION.c.assignment_id == self.assignment_id, SUBMISSION.c.student_id
        for history, row in self._theirs(db, SUBMISSION.select().where(ours), whose):
            history.submission = row
        handed = SUBMISSION.join(SUBMITTED_NOTEBOOK)
        names, books = {id: name for name, id in self.notebooks.items()}, {}
        query = SUBMITTED_NOTEBOOK.select().select_from(handed).where(ours)
        for history, row in self._theirs(db, query, whose):
            if row.notebook_id in names:
                history.books[names[row.notebook_id]] = row
                books[row.id] = names[row.notebook_id]
        for table, ids, kept in ((GRADE, "graded", "grades"), (COMMENT, "commented", "comments")):
            places = {getattr(column, ids): place for place, column in self.columns.items()}
            query = table.select().select_from(handed.join(table)).where(ours)
            query = query.where(table.c.cell_id.in_(places))
            if db.info.get("writing"):  # So that the formgrader changes none meanwhile.
                query = query.with_for_update(of=table)
            for history, row in self._theirs(db, query, whose):
                getattr(history, kept)[places[row.cell_id]] = row
        marks = select(MARKS).select_from(handed.join(MARKS)).where(ours)
        marks = marks.where(MARKS.c.cell == only.cell) if only else marks
        for history, row in self._theirs(db, marks.order_by(MARKS.c.id), whose):
            if row.book in books:
                history.marks.setdefault(Place(books[row.book], row.cell), []).append(row)

    def _load_ours(self, db: Connection) -> None:
        def rows(kind: Any, about: Any) -> list[tuple[History, Any]]:
            table, whose = kind.__table__, about.__table__
            query = select(table).select_from(table if kind is about else table.join(whose))
            query = query.where(whose.c.assignment == self.assignment).order_by(*table.primary_key)
            return self._theirs(db, query, whose.c.student)

        for history, row in rows(AttemptRow, AttemptRow):
            history.attempts.append(row)
        for history, row in rows(ResultRow, AttemptRow):
            history.results[row.notebook].append(row)
        for history, row in rows(DeliveryRow, DeliveryRow):
            history.deliveries.append(row)
        for history, row in rows(LooksRow, LooksRow):
            history.looks = row.submitted, row.autograded

    def add(self, history: History, row: New, to: list[New]) -> New:
        """Append a row to one of a history's lists. It is stored if this record is saved."""
        row.id = self._last[type(row)] = self._last[type(row)] + 1
        self.added.append((history, row))
        to.append(row)
        return row

    def add_mark(self, history: History, place: Place, kind: str, **facts: Any) -> None:
        """For the answer as it was last graded."""
        results = history.sound_results(place.notebook)
        row = MarkRow(
            book=history.books[place.notebook].id,
            cell=place.cell,
            kind=kind,
            worth=self.columns[place].worth,
            result=results[-1].id if results else None,
            **facts,
        )
        self.add(history, row, history.marks.setdefault(place, []))

    def is_current(self, result: ResultRow) -> bool:
        """Whether it was reached with today's master, checks and limits."""
        master = self.masters.get(result.notebook)
        return master is None or master.is_basis(result.basis)

    def held(self, history: History, place: Place, results: Sequence[ResultRow]) -> Held:
        """`results` are the sound ones for that notebook."""
        facts: dict[str, Any] = {"key": "", "student": history.student}
        if grade := history.grades.get(place):
            score = self._automatic(history, place, results, grade) if results else grade.auto_score
            facts.update(key=grade.id, automatic=score, extra_credit=grade.extra_credit or 0.0)
        mark, comment = deciding(history.marks[place]) if place in history.marks else (None, None)
        worth = self.columns[place].worth
        if mark and (score := score_of(mark, worth, self.rubrics.get(place))) is not None:
            facts.update(
                score=score,
                ticks=tuple(mark.ticks),
                adjust=share(mark.points, mark.worth, worth),
                reason=mark.reason,
                by=mark.by,
                at=None if mark.by is None else mark.at,
                earlier=earlier_answer(mark, results),
            )
        if comment and comment.comment:
            stale = earlier_answer(comment, results) is not None
            facts.update(comment=comment.comment, stale_comment=stale)
        return Held(**facts)

    def _automatic(
        self, history: History, place: Place, results: Sequence[ResultRow], grade: Any
    ) -> float | None:
        """The tests of unread work have no score until a person has marked some of it."""
        result = results[-1]
        if any(each["kind"] in UNREAD for each in result.flags):
            marks = (deciding(rows)[0] for at, rows in history.marks.items() if at[0] == place[0])
            seen = {each.id for each in results if each.work == result.work}
            is_seen = any(m and (m.result or results[0].id) in seen for m in marks)
            return result.scores.get(place.cell) if is_seen else None
        ours = result.grader != "nbgrader" and self.is_current(result)
        return result.scores.get(place.cell) if ours else grade.auto_score
