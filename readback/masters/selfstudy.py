"""The edition for someone learning alone: blank exercises, with the answers folded away."""

from copy import deepcopy

import nbformat
from nbformat import NotebookNode

from readback.masters.handout import ANSWER_TAG, fold


def self_study(master: NotebookNode, handout: NotebookNode) -> NotebookNode:
    """The handout, with what it leaves out for a class put back under a fold."""
    edition = deepcopy(handout)
    handed_out = {cell.id: cell for cell in edition.cells}
    edition.cells = []
    for cell in master.cells:
        written = cell.cell_type == "markdown" and cell.metadata.get("nbgrader", {}).get("solution")
        if cell.id in handed_out:
            edition.cells.append(handed_out[cell.id])
        if written:
            title = "Write yours first, then compare it with a model answer"
            edition.cells.append(_folded(f"{cell.id}-answer", title, cell.source, cell))
        elif ANSWER_TAG in cell.metadata.get("tags", []):
            first, _, rest = cell.source.partition("\n")
            titled = first.startswith("**") and first.endswith("**")
            title, text = (first.strip("*"), rest) if titled else ("An answer", cell.source)
            if cell.cell_type == "code":
                text = f"```python\n{text}\n```"
            edition.cells.append(_folded(cell.id, title, text, cell))
    return edition


def _folded(cell_id: str, title: str, markdown: str, of: NotebookNode) -> NotebookNode:
    """`of` is the cell whose pictures the text shows."""
    cell: NotebookNode = nbformat.v4.new_markdown_cell(fold(title, markdown), id=cell_id)
    if of.get("attachments"):
        cell.attachments = of.attachments
    return cell
