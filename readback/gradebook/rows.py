"""Many of the gradebook's rows at once, where nbgrader would ask for one at a time."""

from collections import defaultdict
from itertools import product
from typing import Any

from nbgrader import api
from sqlalchemy import select

from readback.grading.marks import Marks


def marks_in(db: Any, notebook: Any, which: Any) -> dict[str, Marks]:
    """By the id of each submitted notebook that fits `which`. Plain rows are far quicker."""

    def rows(table: Any, cells: list[Any]) -> list[tuple[str, Any]]:
        query = select(table.__table__).join(api.SubmittedNotebook.__table__).where(which)
        found = defaultdict(list)
        for row in db.execute(query).all():
            found[row.cell_id].append(row)
        names = {cell.id: cell.name for cell in cells}
        return [(name, row) for cell, name in names.items() for row in found[cell]]

    everyone: dict[str, Marks] = defaultdict(Marks)
    worth = worth_in(notebook)
    for name, row in rows(api.Grade, [*notebook.grade_cells, *notebook.task_cells]):
        everyone[row.notebook_id].add_grade(name, row, worth[name])
    for name, row in rows(api.Comment, [*notebook.solution_cells, *notebook.task_cells]):
        everyone[row.notebook_id].add_comment(name, row)
    return everyone


def worth_in(notebook: Any) -> dict[str, float]:
    return {cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)}


def rows_for(db: Any, table: Any, **columns: list[str]) -> dict[tuple[str, ...], Any]:
    """A row for every combination of these values, made if it is missing.

    The columns are those of the table's unique index, which keeps a large class linear.
    """
    query = db.query(table).filter(
        *(getattr(table, c).in_(values) for c, values in columns.items())
    )
    rows = {tuple(getattr(row, column) for column in columns): row for row in query}
    for key in product(*columns.values()):
        if key not in rows:
            rows[key] = table(**{"id": api.new_uuid(), **dict(zip(columns, key, strict=True))})
            db.add(rows[key])
    if table is not api.Grade and table is not api.Comment:
        db.flush()
    return rows
