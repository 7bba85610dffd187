"""Rows of text from a CSV file or a workbook, however it was saved."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from readback.errors import Problem
from readback.flags import NO_FLAG, Flag, flag
from readback.limits import MB
from readback.remedies import advice
from readback.text import LEGACY, decoded

MAX_MB = 10
MAX_UNPACKED_MB = 100
MAX_ROWS = 20_000
MAX_COLUMNS = 2_000
MAX_ELEMENTS = 2_000_000
"""In a workbook's XML. A formatted cell takes one, and a filled cell two to four."""
MAX_SPANNED_CELLS = 100_000_000
"""From column A to each row's last formatted cell, since openpyxl fills the gaps."""
MAX_TITLE_ROWS = 30
DELIMITERS = ",;\t|"
NumberedRow = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells."""


@dataclass(frozen=True)
class Table:
    """`remark` says what had to be assumed to read the file."""

    header: list[str]
    rows: list[NumberedRow]
    remark: Flag = NO_FLAG


def read_table(path: Path, score: Callable[[list[str]], int], encoding: str | None = None) -> Table:
    """The table under the row that `score` rates highest. With none above 0, it has no header."""
    with path.open("rb") as file:
        raw = file.read(MAX_MB * MB + 1)
    if len(raw) > MAX_MB * MB:
        raise Problem(f"{path} is over the limit of {MAX_MB} MB. Keep only the columns you need.")
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise Problem(f"{path} is an old or locked Excel file. Save it as .xlsx or CSV.")
    if raw.startswith(b"PK\3\4"):
        tables = {name: _headed(rows, score) for name, rows in _sheets(path, raw).items()}
        usable = [name for name, table in tables.items() if table.header and table.rows]
        if len(usable) > 1:
            raise Problem(
                f"{path} has a list on several sheets ({', '.join(usable)}). Save each as CSV."
            )
        return tables[usable[0]] if usable else Table([], [])
    text, remark = _decode(path, raw, encoding)
    best = max(DELIMITERS, key=lambda each: score(_headed(_start(text, each), score).header))
    table = _headed(_split(path, text, best), score)
    return Table(table.header, table.rows, remark)


def _headed(rows: list[NumberedRow], score: Callable[[list[str]], int]) -> Table:
    filled = [(number, cells) for number, cells in rows if any(cells)]
    scores = [score(cells) for _, cells in filled[:MAX_TITLE_ROWS]]
    if not any(scores):
        return Table([], [])
    at = scores.index(max(scores))
    header = filled[at][1]
    return Table(header, [row for row in filled[at + 1 :] if row[1] != header])


def _decode(path: Path, raw: bytes, encoding: str | None) -> tuple[str, Flag]:
    if encoding:
        try:
            return raw.decode(encoding).removeprefix("\ufeff"), NO_FLAG
        except LookupError:
            raise Problem(f"There is no encoding {encoding!r}. Try one such as cp1250.") from None
        except UnicodeError:
            raise Problem(advice(f"{path} is not in {encoding}.", "encoding")) from None
    text, found = decoded(raw)
    if found == LEGACY:
        return text, flag("encoding-assumed")
    if not found.startswith("utf"):  # Any other is a guess, which could misspell every name.
        raise Problem(advice(f"{path} is not in one known encoding. Save it as UTF-8.", "encoding"))
    return text, NO_FLAG


def _start(text: str, delimiter: str) -> list[NumberedRow]:
    """The first lines, each split by itself, to try a delimiter on."""
    lines = (found[0][:100_000] for found in re.finditer("[^\r\n]+", text))
    lines = (line for line in lines if line.strip(f"{DELIMITERS} "))
    rows = (next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines)
    return [(0, [*map(tidy, cells[:MAX_COLUMNS])]) for cells in islice(rows, MAX_TITLE_ROWS)]


def _split(path: Path, text: str, delimiter: str) -> list[NumberedRow]:
    trimmed = re.sub(rf'" +(?=[{re.escape(delimiter)}\r\n]|$)', '"', text.rstrip("\x1a"))
    lines = io.StringIO(trimmed, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[NumberedRow] = []
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells):
                _check_size(path, len(rows) + 1, too_wide=any(cells[MAX_COLUMNS:]))
                rows.append((number, [*map(tidy, cells[:MAX_COLUMNS])]))
    except csv.Error as error:
        raise Problem(f"{path}, row {number + 1}: {error}. Check its quotation marks.") from None
    return rows


def _sheets(path: Path, raw: bytes) -> dict[str, list[NumberedRow]]:
    """As if each were saved as CSV: its rows are all as wide as the widest."""
    from openpyxl import load_workbook
    from openpyxl.cell.read_only import EMPTY_CELL

    sheets: dict[str, list[NumberedRow]] = {}
    spanned = 0
    try:
        _check_archive(path, raw)
        book: Any = load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
        for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
            sheet.reset_dimensions()  # Some programs write them wrongly, which would hide rows.
            rows: dict[int, dict[int, str]] = {}
            for number, cells in enumerate(sheet.iter_rows(), 1):
                if (spanned := spanned + len(cells)) > MAX_SPANNED_CELLS:
                    raise _too_many_cells(path)
                stored = [cell for cell in cells if cell is not EMPTY_CELL]
                if texts := {c.column: text for c in stored if (text := tidy(_shown(c)))}:
                    rows[number] = texts
                    _check_size(path, len(rows), too_wide=max(texts) > MAX_COLUMNS)
            columns = range(1, max(map(max, rows.values()), default=0) + 1)
            sheets[sheet.title] = [(n, [rows[n].get(at, "") for at in columns]) for n in rows]
    except Problem:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise.
        raise Problem(f"{path} is not a sound .xlsx workbook. Save it as .xlsx or CSV.") from None
    return sheets


def _check_archive(path: Path, raw: bytes) -> None:
    """A small workbook can take minutes to parse, so it is measured first."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_MB * MB:
            raise Problem(f"{path} unpacks to over {MAX_UNPACKED_MB} MB. Save it as CSV.")
        parts = (archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
        if sum(part.count(b"</") + part.count(b"/>") for part in parts) > MAX_ELEMENTS:
            raise _too_many_cells(path)


def _too_many_cells(path: Path) -> Problem:
    return Problem(
        f"{path} has too many cells, counting those that are empty but formatted. Copy the list "
        "into a new workbook, or save it as CSV."
    )


def _shown(cell: Any) -> str:
    """A number as the spreadsheet shows it: 7 in the format 000 is 007."""
    value = cell.value
    if type(value) in (int, float) and value == int(value) and abs(value) < 1e15:
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else str(value)


def _check_size(path: Path, rows: int, *, too_wide: bool) -> None:
    if too_wide or rows > MAX_ROWS + MAX_TITLE_ROWS:
        raise Problem(f"{path} is over the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns.")


class _Tidied(str):
    typed: str


@lru_cache(maxsize=1024)  # A wide table has the same few cells millions of times.
def tidy(cell: str) -> str:
    """Without outer or invisible spaces, or the wrapping that keeps it text in a spreadsheet."""
    text = re.sub("[\u200b\u2060\ufeff]", "", unicodedata.normalize("NFC", cell))
    tidied = _Tidied(_unwrapped(re.sub(r"[^\S\r\n]+", " ", text).strip()))
    tidied.typed = cell
    return tidied


def as_typed(cell: str) -> str:
    """A cell of a table with its own spacing, such as the indentation of code."""
    typed = cell.typed if isinstance(cell, _Tidied) else cell
    return _unwrapped(re.sub(r"(_x000D_|\r)\n?", "\n", typed).rstrip()) if cell else ""


def _unwrapped(text: str) -> str:
    if wrapped := re.fullmatch(r'="(.*)"', text):
        return wrapped[1].replace('""', '"')
    return re.sub(r"^'(?=\s*[=+@-]|[\d\t])", "", text)
