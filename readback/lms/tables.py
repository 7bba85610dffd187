"""Rows of text from a CSV file or a workbook, however it was saved."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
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
    lines = [line[:100_000] for line in text.splitlines() if line.strip(f"{DELIMITERS} ")]
    return [
        (0, list(map(tidy, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))))
        for line in lines[:MAX_TITLE_ROWS]
    ]


def _split(path: Path, text: str, delimiter: str) -> list[NumberedRow]:
    trimmed = re.sub(rf'" +(?=[{re.escape(delimiter)}\r\n]|$)', '"', text.rstrip("\x1a"))
    lines = io.StringIO(trimmed, newline="")
    rows: list[NumberedRow] = []
    try:
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            rows.append((len(rows) + 1, list(map(tidy, cells))))
            _check_size(path, rows)
    except csv.Error as error:
        raise Problem(f"{path}, row {len(rows) + 1}: {error}. Check its quotation marks.") from None
    return rows


def _sheets(path: Path, raw: bytes) -> dict[str, list[NumberedRow]]:
    from openpyxl import load_workbook

    sheets: dict[str, list[NumberedRow]] = {}
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_MB * MB:
                raise Problem(f"{path} unpacks to over {MAX_UNPACKED_MB} MB. Save it as CSV.")
        book: Any = load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
        for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
            sheet.reset_dimensions()  # Some programs write them wrongly, which would hide rows.
            rows = sheets[sheet.title] = []
            for number, cells in enumerate(sheet.iter_rows(), 1):
                if any(texts := [tidy(_shown(cell)) for cell in cells]):
                    rows.append((number, texts))
                    _check_size(path, rows)
    except Problem:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise.
        raise Problem(f"{path} is not a sound .xlsx workbook. Save it as .xlsx or CSV.") from None
    return sheets


def _shown(cell: Any) -> str:
    """A number as the spreadsheet shows it: 7 in the format 000 is 007."""
    value = cell.value
    if type(value) in (int, float) and value == int(value) and abs(value) < 1e15:
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else str(value)


def _check_size(path: Path, rows: list[NumberedRow]) -> None:
    if len(rows) > MAX_ROWS + MAX_TITLE_ROWS or len(rows[-1][1]) > MAX_COLUMNS:
        raise Problem(f"{path} is over the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns.")


class _Tidied(str):
    typed: str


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
