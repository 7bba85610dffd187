"""One student's rows in a roster, an export or a mark sheet. All other rows stay as they are."""

import codecs
import csv
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from readback.gradebook.people import squash
from readback.lms.languages import in_english
from readback.lms.rosters import HEADERS
from readback.lms.spreadsheets import as_csv
from readback.lms.tables import DELIMITERS, MAX_TITLE_ROWS, tidy
from readback.privacy.subject import Subject

_NAMING = {"student", "key", *HEADERS["id"].split(), *HEADERS["email"].split()}
_PLAIN_PART = re.compile(
    r".*\.rels|\[Content_Types]\.xml|docProps/.*|"
    r"xl/(workbook|styles|sharedStrings|theme/\w+|worksheets/\w+)\.xml"
)


class Split(NamedTuple):
    """`theirs` is CSV, under its header. `text` is what the `rest` says."""

    theirs: bytes
    rest: bytes
    text: bytes


def _their_rows(subject: Subject, table: Sequence[Sequence[str]]) -> list[int]:
    """The header's place, and then those of their rows. Empty if they have none."""
    for at, header in enumerate(table[:MAX_TITLE_ROWS]):
        names = zip(map(squash, header), in_english([*header]), strict=False)
        if columns := [n for n, spelt in enumerate(names) if _NAMING.intersection(spelt)]:
            cells = ([tidy(row[n]) for n in columns if n < len(row)] for row in table[at + 1 :])
            found = [n for n, row in enumerate(cells, at + 1) if _is_theirs(subject, row)]
            return [at, *found] if found else []
    return []


def _is_theirs(subject: Subject, cells: list[str]) -> bool:
    """A number of Canvas's may look like their id, so a row that has another's id is left."""
    keys = {key for cell in cells for key in re.findall(r"^k\d+-(\w{32})-", cell)}
    is_named = any(map(subject.is_called, cells)) and subject.others.isdisjoint(cells)
    return is_named or bool(keys & subject.keys)


def _records(text: str, delimiter: str) -> Iterator[tuple[list[str], str]]:
    """Each row's cells, and its lines as they were written."""
    lines, start = io.StringIO(text, newline="").readlines(), 0
    for cells in (reader := csv.reader(lines, delimiter=delimiter, strict=True)):
        yield cells, "".join(lines[start : reader.line_num])
        start = reader.line_num


def split_csv(subject: Subject, content: bytes) -> Split:
    wide = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    encoding = wide.get(content[:2], "utf-8")
    text = content.decode(encoding, "surrogateescape")
    mark, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    for delimiter in DELIMITERS:
        try:
            records = [*_records(text, delimiter)]
        except csv.Error:
            continue
        if found := _their_rows(subject, [cells for cells, _ in records]):
            rest = "".join(lines for at, (_, lines) in enumerate(records) if at not in found[1:])
            return Split(
                as_csv(records[at][0] for at in found),
                (mark + rest).encode(encoding, "surrogateescape"),
                rest.encode("utf-8", "replace"),
            )
    return Split(b"", content, text.encode("utf-8", "replace"))


def split_xlsx(subject: Subject, content: bytes) -> Split:
    """Their cells are emptied. A workbook that would lose a chart or a formula's value is left."""
    from openpyxl import load_workbook

    book: Any = load_workbook(io.BytesIO(content))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        is_plain = all(map(_PLAIN_PART.fullmatch, archive.namelist()))
    sheets = [[*sheet.iter_rows()] for sheet in book.worksheets]
    is_plain &= not any(c.data_type == "f" for rows in sheets for row in rows for c in row)
    theirs: list[list[str]] = []
    for rows in sheets:
        table = [["" if cell.value is None else str(cell.value) for cell in row] for row in rows]
        found = _their_rows(subject, table)
        theirs += [table[at] for at in found]
        for cell in (cell for at in found[1:] if is_plain for cell in rows[at]):
            cell.hyperlink = cell.value = None
    text = "\n".join(str(c.value or "") for rows in sheets for row in rows for c in row).encode()
    if not (theirs and is_plain):
        return Split(as_csv(theirs), content, text)
    book.save(buffer := io.BytesIO())
    return Split(as_csv(theirs), buffer.getvalue(), text)
