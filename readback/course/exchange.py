"""Running one of nbgrader's exchange steps, as the course's config chooses them."""

import logging
import sys
from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory
from nbgrader.exchange.default import Exchange

from readback.course.config import importing_from
from readback.course.folder import Course
from readback.errors import Problem
from readback.remedies import advice

AVAILABLE = sys.platform != "win32"


def step(course: Course, name: str, assignment: str, student: str = "*", **options: Any) -> Any:
    """`name` is a setting of nbgrader's ExchangeFactory, such as `collect`."""
    directory = CourseDirectory(config=course.config, assignment_id=assignment, student_id=student)
    quiet = logging.Logger(f"readback.{name}", logging.CRITICAL + 1)
    with importing_from(course.root):
        kind = getattr(ExchangeFactory(config=course.config), name)
        options["authenticator"] = Authenticator(config=course.config)
    return kind(coursedir=directory, config=course.config, log=quiet, **options)


def run(action: Any, doing: str) -> None:
    try:
        action.start()
    except Problem:
        raise
    except ExchangeError as error:
        raise Problem(advice(f"{doing} failed: {error}.", "doctor")) from None


def folder(course: Course) -> Path | None:
    """The course's part of the exchange, if that is a folder."""
    collect = step(course, "collect", "*") if AVAILABLE else None
    name = course.directory.course_id
    return Path(collect.root, name) if isinstance(collect, Exchange) and name else None


def uncollected(
    course: Course, assignment: str, only: Collection[str] | None = None
) -> dict[str, datetime]:
    """When each student's new work came. Only our own step can tell without collecting."""
    if not in_use(course):
        return {}
    collect = step(course, "collect", assignment, update=True)
    collect.only = only
    try:
        return dict(getattr(collect, "uncollected", dict)())
    except ExchangeError as error:
        raise Problem(advice(f"Looking for new work failed: {error}.", "doctor")) from None


def is_set_up(course: Course) -> bool:
    """False for a course that has never named an exchange, on a machine that has none."""
    if not AVAILABLE:
        return False
    collect = step(course, "collect", "*")
    named = not isinstance(collect, Exchange) or "root" in course.config.Exchange
    return named or bool(collect.coursedir.course_id and Path(collect.root).is_dir())


def in_use(course: Course) -> bool:
    """Whether anything has been released through an exchange. One that is not a folder may be."""
    if not AVAILABLE:
        return False
    collect = step(course, "collect", "*")
    inbound = (collect.coursedir.course_id, "inbound")
    return not isinstance(collect, Exchange) or Path(collect.root, *inbound).is_dir()
