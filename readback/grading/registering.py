"""Telling the gradebook about a master, and about changes to it, without losing a hand mark."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Comment, Grade, MissingEntry
from nbgrader.preprocessors import SaveCells

_KINDS = ("grade", "solution", "task", "source")


class SaveCellsKeepingMarks(SaveCells):
    """nbgrader refuses to add or remove a cell once there are submissions. This allows it.

    The rows for a new cell are made when a submission is next graded.
    """

    def _create_notebook(self, nb: NotebookNode) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except MissingEntry:
            notebook = None
        if notebook and notebook.submissions:
            self._remove_old_cells(notebook)
            for kind in _KINDS:
                create = getattr(self.gradebook, f"update_or_create_{kind}_cell")
                for name, info in getattr(self, f"new_{kind}_cells").items():
                    create(name, self.notebook_id, self.assignment_id, **info)
        super()._create_notebook(nb)

    def _remove_old_cells(self, notebook: Any) -> None:
        db = self.gradebook.db
        old = [
            cell
            for kind in _KINDS
            for cell in getattr(notebook, f"{kind}_cells")
            if cell.name not in getattr(self, f"new_{kind}_cells")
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
                    "removed or renamed. Put its id back, with 0 points if need be"
                )
            rows += [*grades, *comments, cell]
        for row in rows:
            db.delete(row)
        db.commit()
