"""Moodle's grading worksheet, which says who has each number in an assignment's download."""

import re
from dataclasses import dataclass
from pathlib import Path

from readback.errors import Problem
from readback.lms.languages import in_english
from readback.lms.tables import read_table

REVEAL = (
    "In the Moodle assignment, choose Reveal student identities, then download the grading "
    "worksheet"
)
_COLUMNS = {
    "identifier": ("identifier", "id"),
    "name": ("fullname",),
    "email": ("emailaddress", "email"),
    "id": ("username", "idnumber"),
}
_IDENTIFIER = re.compile(r"(\D+)(\d+)")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


@dataclass(frozen=True)
class Participant:
    """`word` is what stands before their number. A site chooses which of the rest it shows."""

    word: str = ""
    name: str = ""
    email: str = ""
    id: str = ""


def read_worksheet(path: Path) -> dict[str, Participant]:
    """By participant number, which Moodle makes anew for each assignment.

    In a language that is not known, the columns are taken to be in Moodle's own order.
    """
    known = {name for names in _COLUMNS.values() for name in names}
    table = read_table(
        path, lambda cells: 2 * len(known & {*in_english(cells)}) + (sum(map(bool, cells)) > 2)
    )
    header = in_english(table.header)
    columns = {
        field: header.index(name)
        for field, names in _COLUMNS.items()
        for name in reversed(names)
        if name in header
    }
    if "identifier" not in columns:
        columns |= {"identifier": 0, "name": 1}
    found: dict[str, Participant] = {}
    for row, cells in table.rows:
        given = {field: cells[at] for field, at in columns.items() if at < len(cells)}
        if not (identifier := _IDENTIFIER.fullmatch(given.pop("identifier", ""))):
            continue
        email = given.pop("email", "") or next(filter(_EMAIL.fullmatch, cells[2:5]), "")
        participant = Participant(identifier[1].strip(), email=email.casefold(), **given)
        if found.setdefault(identifier[2], participant) != participant:
            raise Problem(f"{path}, row {row}: {identifier[0]} is listed with other details above.")
    if not found:
        raise Problem(
            f"{path} has no column Identifier, with cells such as 'Participant 31'. In the Moodle "
            "assignment, choose Download grading worksheet."
        )
    if not any(each.name or each.email or each.id for each in found.values()):
        raise Problem(f"{path} does not say who anybody is. {REVEAL}.")
    return found
