"""The late policy and extensions, from the course's settings."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache
from typing import Any, Literal

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties

from readback.course.config import importing_from
from readback.course.deadlines import EXAMPLE, parse_moment, stored
from readback.course.folder import Course
from readback.course.settings import Readback
from readback.errors import Problem
from readback.naming import chapter_named

DAY = 24 * 60 * 60
EVERY_CHAPTER = "*"
Extension = timedelta | datetime
LateSetting = Literal[
    "late_percent_per_day", "late_percent_most", "late_grace_minutes", "late_days"
]
MOST: dict[LateSetting, int] = {
    "late_percent_per_day": 100,
    "late_percent_most": 100,
    "late_grace_minutes": 100_000,
    "late_days": 365,
}


class LatePolicy(LateSubmissionPlugin):
    """A share of the score for each day begun. Without that setting, nbgrader's own policy."""

    @cached_property
    def _settings(self) -> Readback:
        return Readback(config=self.config)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        settings = self._settings
        if total_seconds_late <= grace(settings).total_seconds():
            return None
        if not settings.late_percent_per_day:
            return super().late_submission_penalty(student_id, score, total_seconds_late)
        percent = math.ceil(total_seconds_late / DAY) * settings.late_percent_per_day
        return round(score * min(percent, settings.late_percent_most) / 100, 2)


def grace(settings: Readback) -> timedelta:
    return timedelta(minutes=settings.late_grace_minutes)


@dataclass(frozen=True)
class Due:
    """When one student's work is due, with any extension, and the grace that follows.

    A quiz simply closes then, so nothing of it `can_be_late`.
    """

    own_deadline: datetime
    grace: timedelta
    can_be_late: bool = True

    @property
    def on_time_until(self) -> datetime:
        return self.own_deadline + self.grace

    @property
    def is_past(self) -> bool:
        """Whether work handed in now would be late."""
        return stored(datetime.now(UTC)) > self.on_time_until

    def seconds_late(self, handed_in: datetime | None) -> float:
        """Past the grace, lateness counts from the deadline itself."""
        if handed_in is None or handed_in <= self.on_time_until or not self.can_be_late:
            return 0.0
        return (handed_in - self.own_deadline).total_seconds()


def late_penalty(course: Course, student: str, score: float, seconds_late: float) -> float:
    """By whichever late plugin the course has. It is never more than the score."""
    plugin = late_plugin(course)
    try:
        penalty = plugin.late_submission_penalty(student, score, seconds_late)
        return float(min(max(penalty or 0, 0), max(score, 0)))
    except Exception as error:
        raise Problem(
            f"The late plugin {type(plugin).__name__} failed for {student} with {error!r}. "
            "Mend it, and run this again."
        ) from None


@lru_cache(maxsize=8)
def late_plugin(course: Course) -> Any:
    with importing_from(course.root):
        step = AssignLatePenalties(parent=course.directory)
        step.init_plugin()
    return step.plugin_inst


def has_own_plugin(course: Course) -> bool:
    return type(late_plugin(course)) not in (LatePolicy, LateSubmissionPlugin)


def percent_by_nbgrader(course: Course) -> float | None:
    """What late work loses where no percent is set. None if the course's own plugin decides."""
    if has_own_plugin(course):
        return None
    return 100.0 if late_plugin(course).penalty_method == "zero" else 0.0


def check_late_setting(name: LateSetting, value: object) -> None:
    whole = name == "late_days"
    number = value if isinstance(value, int | float) and not isinstance(value, bool) else -1
    if not 0 <= number <= MOST[name] or (whole and number % 1):
        kind = "a whole number" if whole else "a number"
        typed = f"{value:g}" if isinstance(value, float) else repr(value)
        raise Problem(f"{typed} is not {kind} from 0 to {MOST[name]:,}.")


def late_policies(settings: Readback, known: list[str]) -> dict[str, dict[str, float]]:
    """The config's, by chapter."""
    found = {}
    for chapter, own in settings.late_policies.items():
        try:
            if not isinstance(own, dict) or own.keys() - MOST.keys():
                raise Problem(f"Give a dict with any of these keys: {', '.join(MOST)}.")
            for name, value in own.items():
                check_late_setting(name, value)
            found[chapter_named(str(chapter), known)] = own
        except Problem as problem:
            raise Problem(f"c.Readback.late_policies, for {chapter}: {problem}") from None
    return found


def extensions_for(
    settings: Readback, assignment: str, known: list[str], *, is_chapter: bool = True
) -> dict[str, Extension]:
    """More time, or a deadline of their own, by student id in lower case."""
    found: dict[str, Extension] = {}
    for chapter in sorted(settings.extensions, key=lambda each: each != EVERY_CHAPTER):
        theirs = settings.extensions[chapter]
        if not isinstance(theirs, dict) or {*map(type, [chapter, *theirs, *theirs.values()])} != {
            str
        }:
            raise Problem(
                'c.Readback.extensions must look like {"01-no-memory": {"ada": "2 days"}}, '
                "with quotes around every chapter, id and length."
            )
        try:
            applies = (
                is_chapter
                if chapter == EVERY_CHAPTER
                else chapter_named(chapter, known) == assignment
            )
        except Problem as problem:
            raise Problem(f"c.Readback.extensions: {problem}") from None
        for student, text in theirs.items() if applies else ():
            try:
                found[student.casefold()] = parse_extension(text, settings.timezone)
            except ValueError as error:
                raise Problem(
                    f"c.Readback.extensions, for {student}: {text!r} cannot be used, as {error}. "
                    f'Write "2 days", "36 hours" or {EXAMPLE}.'
                ) from None
    return found


def parse_extension(text: str, zone: str) -> Extension:
    typed = text.strip().lower()
    if length := re.fullmatch(r"\+?\s*(\d{1,4}(?:\.\d+)?)\s*(minute|hour|day|week)s?\.?", typed):
        return timedelta(**{f"{length[2]}s": float(length[1])})
    return stored(parse_moment(text, zone))


def extra_time(extension: Extension, deadline: datetime) -> timedelta:
    """An extension never brings a deadline forward, even if the class's is later moved past it."""
    return extension if isinstance(extension, timedelta) else max(extension - deadline, timedelta())
