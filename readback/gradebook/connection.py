"""One transaction on a database, and its failures as sentences."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, NullPool, create_engine, event, make_url
from sqlalchemy.exc import DBAPIError

from readback.errors import Problem

PATIENCE_SECONDS = 60.0
IN_MEMORY = "sqlite://"


class Damaged(Problem):
    """The database's file is not whole."""


@lru_cache(maxsize=16)
def _engine(url: str, seconds: float) -> Engine:
    """It keeps its compiled queries, and no connection, so that a replaced file is noticed."""
    is_sqlite = make_url(url).get_backend_name() == "sqlite"
    options = {"timeout": seconds, "isolation_level": None} if is_sqlite else {}
    try:
        engine = create_engine(url, poolclass=NullPool, connect_args=options)
    except ImportError as error:
        raise Problem(f"The gradebook's db_url needs a driver. Install {error.name}.") from None
    event.listen(engine, "after_execute", _note_change)
    return engine


def _note_change(db: Connection, statement: Any, *_: object) -> None:
    if getattr(statement, "is_dml", False):
        db.info["changed"] = True


def has_changed(db: Connection) -> bool:
    return "changed" in db.info


@contextmanager
def transaction(
    url: str, *, write: bool, seconds: float = PATIENCE_SECONDS
) -> Iterator[Connection]:
    """A reader sees one moment. A writer commits if the block succeeds."""
    with explained(), _engine(url, seconds).connect() as db:
        db.info["writing"] = write
        if db.dialect.name == "sqlite":
            db.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
        elif not write:
            db.execution_options(isolation_level="REPEATABLE READ")
        yield db
        if write:
            db.commit()


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        reason = str(cause).strip().partition("\n")[0]
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Damaged(reason) from None
        raise Problem(
            f"The gradebook cannot be used ({reason}). Check it, then run this again."
        ) from None


def check_whole(db: Connection) -> None:
    """Reads all of an SQLite database, since damage is otherwise found only where it is met."""
    if db.dialect.name == "sqlite" and db.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
        raise Damaged("some of its pages are not sound")


def copy_file(source: Path, target: Path) -> None:
    """One moment of an SQLite file into another, safely while either is in use."""
    with explained(), closing(sqlite3.connect(source, PATIENCE_SECONDS)) as old:
        old.execute("BEGIN").execute("SELECT count(*) FROM sqlite_master").fetchall()
        with closing(sqlite3.connect(target, PATIENCE_SECONDS)) as new:
            old.backup(new)
