"""The marks with which `readback upgrade` shows what it leaves for the instructor to settle."""

import re

from nbformat import NotebookNode

from readback.masters.cells import cell_name

CONFLICT, BETWEEN, END = (f"{sign * 7} upgrade:" for sign in "<=>")
MARK = re.compile(f"{CONFLICT}|{BETWEEN}|{END}|<b>=======</b>")
SPLIT = "Readback split this cell, and its text continues in"
_ALONE = re.compile(rf"(<span [^>]*>(<b>)?)?({MARK.pattern}).*")


def conflicts_in(master: NotebookNode) -> list[str]:
    """Where each begins; or, if those marks are gone, where the others are left."""
    marked = [cell for cell in master.cells if MARK.search(cell.source)]
    opening = [cell for cell in marked if CONFLICT in cell.source]
    return [_place(cell, master.cells) for cell in opening or marked]


def _place(cell: NotebookNode, cells: list[NotebookNode]) -> str:
    if split := re.search(rf"{SPLIT} .*(?=\.)", cell.source):
        return f"{cell_name(cell, cells)}. {split[0]}"
    if not _ALONE.fullmatch(cell.source.strip()):
        return cell_name(cell, cells)
    at = cells.index(cell) + 1
    below = next((each for each in cells[at:] if not MARK.search(each.source)), None)
    return f"cell {at}, a mark {f'above {cell_name(below, cells)}' if below else 'at the end'}"
