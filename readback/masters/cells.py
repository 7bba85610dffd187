"""Telling one cell of a master from another, and naming it in a message."""

from collections.abc import Sequence

from nbformat import NotebookNode


def grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def is_same(handed_out: NotebookNode, cell: NotebookNode) -> bool:
    """A master from before nbformat 4.5 has no ids of Jupyter's."""
    if name := grade_id(cell):
        return name == grade_id(handed_out)
    if "id" in cell:
        return bool(cell.id == handed_out.get("id"))
    return bool(handed_out.source.split("\n")[0] == cell.source.split("\n")[0])


def cell_name(cell: NotebookNode, master: Sequence[NotebookNode]) -> str:
    """By its id, or by its place and first words."""
    if name := grade_id(cell):
        return f"cell {name!r}"
    place = next((f"cell {n}" for n, each in enumerate(master, 1) if is_same(cell, each)), "a cell")
    return f"{place} ({cell.source.strip()[:30]!r})"
