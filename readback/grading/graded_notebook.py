"""The notebook in autograded/: the master, with the student's answers and the results."""

import html
import json
from typing import Any

from readback.grading.grader import Graded
from readback.grading.own_steps import END
from readback.grading.prose import picture
from readback.masters.cells import grade_id
from readback.masters.handout import fold
from readback.masters.master import Master


def graded_notebook(master: Master, graded: Graded) -> str:
    """This is what the formgrader shows. It renders markdown as HTML, so prose is escaped."""
    outcome, cells = graded.outcome, []
    if outcome.flags:
        cells.append(_markdown("readback-flags", _as_text("\n".join(outcome.flags))))

    def add_students_cells(place: str) -> None:
        for extra in graded.extra_cells.get(place, []):
            added = {"cell_type": "code", "execution_count": None, "metadata": {}, **extra}
            cells.append({**added, "id": f"added-{len(cells)}"})

    for cell in master.blank.cells:
        name = grade_id(cell)
        add_students_cells(name or cell.id)
        answer, copy = outcome.answers.get(name), dict(cell)
        if cell.cell_type == "code":
            copy["source"] = answer or cell.source
            copy["outputs"] = graded.outputs.get(name or cell.id, [])
        elif answer:
            shown = (picture(each, "A picture") for each in outcome.pictures.get(name, {}).values())
            copy["source"] = "\n\n".join([_as_text(answer), *shown])
        cells.append(copy)
        if cell.cell_type == "markdown" and name in master.solutions:
            guide = _markdown(f"guide-{len(cells)}", fold("Marking guide", master.solutions[name]))
            pasted = copy.pop("attachments", None) if answer else cell.get("attachments")
            cells.append({**guide, "attachments": pasted} if pasted else guide)
    add_students_cells(END)
    for file, text in outcome.files.items():
        shown_file = f"<h3>{html.escape(file)}</h3>{_as_text(text, 'monospace')}"
        cells.append(_markdown(f"file-{len(cells)}", shown_file))
    ours = {**master.blank.metadata.get("readback", {}), "outcome": outcome.stored()}
    metadata = {**master.blank.metadata, "readback": ours}
    return json.dumps({**master.blank, "cells": cells, "metadata": metadata})


def _as_text(text: str, font: str = "inherit") -> str:
    escaped = html.escape(text).replace("\n", "<br>").replace("\r", "")
    style = f"white-space: pre-wrap; word-break: normal; font: inherit; font-family: {font}"
    return f'<pre style="{style}">{escaped}</pre>'


def _markdown(cell_id: str, source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "id": cell_id, "metadata": {}, "source": source}
