"""Spreadsheets in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from string import ascii_uppercase

Cell = str | float | None
Rows = list[Sequence[Cell]]
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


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
