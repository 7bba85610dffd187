"""A sheet of grades, and spreadsheets in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase

from readback.errors import Problem
from readback.flags import Flag, flag
from readback.gradebook.people import Person
from readback.naming import some_of

Cell = str | float | None
Rows = list[Sequence[Cell]]
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Sheet:
    """Scores are in the order of `points`, with None where there is no mark.

    `ungraded` has, by student, the chapters in which their work waits to be graded, and `excused`
    those that do not count for them.
    """

    points: dict[str, float]
    scores: dict[Person, list[float | None]]
    remarks: list[Flag]
    ungraded: dict[str, list[str]] = field(default_factory=dict)
    excused: dict[str, list[str]] = field(default_factory=dict)
    sections: dict[str, str] = field(default_factory=dict)

    def row(self, person: Person, *, excused: Cell, ungraded: Cell = None) -> list[Cell]:
        """One student's scores, with these words in the place of those that they lack."""
        words: dict[str, Cell] = dict.fromkeys(self.ungraded.get(person.id, []), ungraded)
        words |= dict.fromkeys(self.excused.get(person.id, []), excused)
        return [words.get(*pair) for pair in zip(self.points, self.scores[person], strict=True)]

    def scaled(self, out_of: float) -> "Sheet":
        """The same shares, with every chapter worth `out_of`."""
        if worthless := [chapter for chapter, points in self.points.items() if not points]:
            raise Problem(f"{worthless[0]} is worth no points, so it cannot be scaled.")
        factors = [out_of / points for points in self.points.values()]
        scores = {
            person: [score and score * factor for score, factor in zip(row, factors, strict=True)]
            for person, row in self.scores.items()
        }
        return replace(self, points=dict.fromkeys(self.points, out_of), scores=scores)

    def for_import(self, lms: str, people: list[Person], *, excused: Cell = None) -> list[Person]:
        """Those with a mark, since an LMS takes a blank as an order to erase. It adds remarks."""
        blanks = {p: [cell is None for cell in self.row(p, excused=excused)] for p in people}
        if without := [p.id for p in people if all(blanks[p])]:
            self.remarks.append(flag("no-row", students=some_of(without), lms=lms))
        if partly := [p.id for p in people if any(blanks[p]) and not all(blanks[p])]:
            self.remarks.append(flag("blanks-erase", students=some_of(partly), lms=lms))
        maxima = ", ".join(f"{chapter} of {points:g}" for chapter, points in self.points.items())
        self.remarks.append(flag("not-scaled", maxima=maxima, lms=lms))
        return [p for p in people if not all(blanks[p])]


def as_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs only if anything is not ASCII."""
    text = io.StringIO()
    csv.writer(text).writerows([_written(cell) for cell in row] for row in rows)
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig", "replace")


def as_xlsx(rows: Iterable[Sequence[Cell]], widths: Iterable[int]) -> bytes:
    """A workbook with its header frozen and its text wrapped."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment

    book, wrapped = Workbook(), Alignment(wrap_text=True, vertical="top")
    sheet = book.worksheets[0]
    for down, row in enumerate(rows, 1):
        for across, value in enumerate(row, 1):
            is_text = isinstance(value, str)
            cell = sheet.cell(down, across, _NOT_XML.sub("", str(value)) if is_text else value)
            cell.alignment = wrapped
            if is_text:
                cell.data_type, cell.number_format = "s", "@"
    for letter, width in zip(ascii_uppercase, widths, strict=False):
        sheet.column_dimensions[letter].width = width
    sheet.freeze_panes = "A2"
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _written(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if re.match(r"\s*[=+@-]|[\t\r]", cell) else cell
    return "" if cell is None else f"{round(cell, 2):.10g}"
