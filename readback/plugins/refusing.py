"""A problem of ours, as nbgrader's own commands show one: a line, and status 1."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nbgrader.converters import NbGraderException
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.abc import Exchange

from readback.errors import Problem


@contextmanager
def refusing(step: Any) -> Iterator[None]:
    """A step that has no parent was started by Readback, which shows the problem itself."""
    try:
        yield
    except Problem as problem:
        if not step.parent or isinstance(problem, ExchangeError):
            raise
        step.log.error("%s", problem)
        kind = ExchangeError if isinstance(step, Exchange) else NbGraderException
        raise kind(str(problem)) from None
