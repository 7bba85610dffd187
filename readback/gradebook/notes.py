"""What nbgrader's tables have no column for: rubrics, ticks, excuses and the like.

It is one more table in the same database, so a mark and its ticks are saved together or not at
all. The first write makes the table.
"""

import json
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from sqlalchemy import Column, MetaData, String, Table, Text, inspect

from lab._lesson.formats import Data, Format, NewerFormat
from readback.errors import Problem

Kind = Literal[
    "rubric",
    "mark",
    "extension",
    "excuse",
    "weight",
    "section",
    "returned",
    "due",
    "pushed",
    "terms",
]
FORMAT = Format("note in the gradebook")


class About(NamedTuple):
    """Whatever a note is not about is empty. `cell` is the notebook's name, a slash and its id."""

    assignment: str = ""
    cell: str = ""
    student: str = ""


TABLE = Table(
    "readback_notes",
    MetaData(),
    Column("kind", String(16), primary_key=True),
    Column("assignment", String(128), primary_key=True),
    Column("cell", String(257), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("value", Text, nullable=False),
)


def exist(db: Any) -> bool:
    return bool(inspect(db.connection()).has_table(TABLE.name))


def read(db: Any, kind: Kind, **among: str | Collection[str]) -> dict[About, Data]:
    """The notes of one kind, with a given value, or one of several, for parts of `About`."""
    query = TABLE.select().filter_by(kind=kind)
    for name, values in among.items():
        query = query.where(TABLE.c[name].in_([values] if isinstance(values, str) else values))
    rows = db.connection().execute(query).all() if exist(db) else ()
    return {About(name, cell, student): _parsed(value) for _, name, cell, student, value in rows}


@lru_cache(maxsize=10_000)
def _parsed(value: str) -> Data:
    """Shared between readers, so never changed in place."""
    try:
        return FORMAT.read(json.loads(value))
    except NewerFormat as error:
        raise Problem(f"The gradebook cannot be used: {error}.") from None


def write(db: Any, kind: Kind, notes: Mapping[About, Data | None]) -> None:
    """None removes a note. The caller commits."""
    TABLE.create(connection := db.connection(), checkfirst=True)
    for about, value in notes.items():
        key = {"kind": kind, **about._asdict()}
        connection.execute(TABLE.delete().filter_by(**key))
        if value is not None:
            connection.execute(TABLE.insert(), {**key, "value": json.dumps(FORMAT.stamp(value))})


def excused(db: Any, assignment: str) -> set[str]:
    return {about.student for about in read(db, "excuse", assignment=assignment)}


def weights(db: Any) -> dict[str, float]:
    """By chapter. One that is not here counts once."""
    return {about.assignment: note["weight"] for about, note in read(db, "weight").items()}


def sections(db: Any) -> dict[str, str]:
    return {about.student: note["name"] for about, note in read(db, "section").items()}
