"""A sheet of grades, and CSV in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from readback.flags import Flag
from readback.gradebook.people import Person

Cell = str | float | None
Rows = list[Sequence[Cell]]


@dataclass(frozen=True)
class Sheet:
    """Scores are in the order of `points`, with None where there is no mark.

    `ungraded` has, by student, the chapters in which their work waits to be graded.
    """

    points: dict[str, float]
    scores: dict[Person, list[float | None]]
    remarks: list[Flag]
    ungraded: dict[str, list[str]] = field(default_factory=dict)


def as_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs only if anything is not ASCII."""
    text = io.StringIO()
    csv.writer(text).writerows([_written(cell) for cell in row] for row in rows)
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _written(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if re.match(r"\s*[=+@-]|[\t\r]", cell) else cell
    return "" if cell is None else f"{round(cell, 2):.10g}"
