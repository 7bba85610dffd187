"""Telling the gradebook about a master, and about changes to it, without losing a hand mark."""

from collections.abc import Sequence
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Comment, Grade, Gradebook, MissingEntry
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells
from nbgrader.utils import is_grade, is_locked, is_solution, is_task
from sqlalchemy import select

from readback.course.folder import Course
from readback.gradebook.connection import explained
from readback.gradebook.database import check, writing
from readback.gradebook.hand_marks import share
from readback.gradebook.lateness import late_plugin
from readback.gradebook.record import ChapterRecord
from readback.gradebook.rows import add_assignment
from readback.gradebook.tables import SOURCE_CELL
from readback.masters.build import convert
from readback.masters.cells import grade_id
from readback.masters.edits import RefuseBroken
from readback.masters.handout import AFTER_SAVING, BEFORE_SAVING, Converted
from readback.masters.leaks import RefuseLeaks
from readback.masters.master import Master
from readback.masters.replaying import ListCells

_KINDS = {
    "grade": (is_grade,),
    "solution": (is_solution,),
    "task": (is_task,),
    "source": (is_grade, is_solution, is_task, is_locked),
}
Cells = dict[str, dict[str, NotebookNode]]
NEXT_TO_NOTHING = "give it 0.001 points, which no total shows"


def register(course: Course, masters: Sequence[Master]) -> None:
    """Bring the gradebook's cells into line with an assignment's masters."""
    late_plugin(course)  # A slip in the config is met now, and not when somebody is late.
    for master in masters:
        wanted = {name: c.metadata.nbgrader.get("checksum") for name, c in master.roles.items()}
        with writing(course) as db:
            add_assignment(db, course, master.assignment)
            record = ChapterRecord(db, course, master.assignment, [master], only=())
            notebook = record.notebooks.get(master.name)
            cells = select(SOURCE_CELL.c.name, SOURCE_CELL.c.checksum).filter_by(
                notebook_id=notebook
            )
            known: dict[str, str] = dict(db.execute(cells).all())
        worth = {at.cell: column.worth for at, column in record.columns.items() if column.graded}
        if not notebook or (known, worth) != (wanted, master.points):
            with explained():
                convert(course, master.path, master.blank, [SaveCellsKeepingMarks])


class SaveCellsKeepingMarks(SaveCells):
    """nbgrader refuses to add or remove a cell once there are submissions. This allows it.

    The rows for a new cell are made when a submission is next graded.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> Converted:
        about = resources["nbgrader"]
        converter = getattr(self.parent, "parent", None)  # For nbgrader's command, or a button.
        if isinstance(converter, GenerateAssignment) and converter.coursedir:
            check(Course(converter.coursedir))
        gradebook: Any = Gradebook(about["db_url"])
        with gradebook:
            try:
                notebook = gradebook.find_notebook(about["notebook"], about["assignment"])
            except MissingEntry:
                notebook = None
            if notebook and notebook.submissions:
                cells = {
                    kind: {grade_id(c): c for c in nb.cells if any(test(c) for test in tests)}
                    for kind, tests in _KINDS.items()
                }
                _keep_shares(gradebook.db, notebook, cells)
                _remove_old_cells(gradebook.db, notebook, cells)
                gradebook.db.commit()
                _add_new_cells(gradebook, notebook, cells)
        return super().preprocess(nb, resources)


def _add_new_cells(gradebook: Any, notebook: Any, cells: Cells) -> None:
    """With no more than a row must have. nbgrader's own step fills in the rest."""
    for kind, wanted in cells.items():
        known = {cell.name for cell in getattr(notebook, f"{kind}_cells")}
        for name, cell in ((name, cell) for name, cell in wanted.items() if name not in known):
            details = {} if kind == "solution" else {"cell_type": cell.cell_type}
            if kind in ("grade", "task"):
                details["max_score"] = float(cell.metadata.nbgrader["points"])
            add = getattr(gradebook, f"add_{kind}_cell")
            add(name, notebook.name, notebook.assignment.name, **details)


def _keep_shares(db: Any, notebook: Any, cells: Cells) -> None:
    """When a cell's points change, its marks change in step. Extra credit stays as it is."""
    wanted = cells["grade"] | cells["task"]
    for cell in (
        each for each in (*notebook.grade_cells, *notebook.task_cells) if each.name in wanted
    ):
        old, new = cell.max_score, float(wanted[cell.name].metadata.nbgrader["points"])
        for grade in db.query(Grade).filter_by(cell_id=cell.id).all() if new != old else ():
            if grade.manual_score and not new:
                raise RuntimeError(
                    f"cell {cell.name!r} has marks given by hand, which 0 points would erase. "
                    f"Clear them in the formgrader, or {NEXT_TO_NOTHING}"
                )
            grade.auto_score = share(grade.auto_score, old, new)
            grade.manual_score = share(grade.manual_score, old, new)
            grade.needs_manual_grade |= grade.auto_score is None and grade.manual_score is None
        cell.max_score = new


def _remove_old_cells(db: Any, notebook: Any, cells: Cells) -> None:
    old = [
        cell
        for kind, wanted in cells.items()
        for cell in getattr(notebook, f"{kind}_cells")
        if cell.name not in wanted
    ]
    rows: list[Any] = []
    for cell in old:
        grades = db.query(Grade).filter_by(cell_id=cell.id).all()
        comments = db.query(Comment).filter_by(cell_id=cell.id).all()
        if any(g.manual_score is not None or g.extra_credit for g in grades) or any(
            comment.manual_comment for comment in comments
        ):
            raise RuntimeError(
                f"cell {cell.name!r} has marks or comments given by hand, so it cannot be "
                f"removed or renamed. Put its id back, and if need be {NEXT_TO_NOTHING}"
            )
        rows += [*grades, *comments, cell]
    for row in rows:
        db.delete(row)


STEPS = [RefuseBroken, *BEFORE_SAVING, SaveCellsKeepingMarks, *AFTER_SAVING, RefuseLeaks, ListCells]
"""All that `nbgrader generate_assignment` does to a master."""
