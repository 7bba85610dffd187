"""The class's grades as a table, and as files that an LMS can import without erasing a mark."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from readback.flags import Flag, flag
from readback.gradebook.people import Person
from readback.gradebook.status import Status
from readback.gradebook.totals import DropRule, Score, Total, add_up
from readback.lms.spreadsheets import Cell, Rows
from readback.naming import some_of


@dataclass(frozen=True)
class Column:
    """One chapter. Its statuses are multiplied by `scale`, which makes it worth `points`.

    With `zeros`, missing work gets 0. `for_lms` gives no mark while an answer waits for a marker.
    """

    chapter: str
    statuses: Mapping[str, Status]
    points: float
    scale: float = 1.0
    zeros: bool = False
    for_lms: bool = False

    def score(self, student: str) -> float | None:
        status = self.statuses[student]
        if status.state == "missing" and not status.missing_mark:
            return 0.0 if self.zeros else None
        total = status.final if self.for_lms or status.is_unscored else status.total
        return None if total is None else total * self.scale

    def counted(self, student: str) -> Score | None:
        """Towards the total. With `zeros`, so is missing work that is not due yet."""
        status = self.statuses[student]
        if not (status.score or (self.zeros and status.state == "missing")):
            return None
        return Score(self.score(student) or 0, self.points)


@dataclass
class Grades:
    people: list[Person]
    columns: list[Column]
    remarks: list[Flag]
    drop_rules: Sequence[DropRule] = ()

    def total(self, student: str) -> Total:
        scores = {each.chapter: score for each in self.columns if (score := each.counted(student))}
        return add_up(scores, self.drop_rules)

    def chapters_by_student(self, state: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for column in self.columns:
            for student in (s for s, each in column.statuses.items() if each.state == state):
                found.setdefault(student, []).append(column.chapter)
        return found


class Importer(Protocol):
    """An LMS's module."""

    NAME: str

    def importable(self, grades: Grades) -> list[Person]:
        """Those whom it can tell apart. It may add remarks."""

    def grade_cell(self, column: Column, student: str) -> Cell:
        """None if there is nothing to send."""

    def grade_rows(self, people: list[Person], columns: list[Column]) -> Rows:
        """One file."""


def for_import(grades: Grades, lms: Importer) -> dict[str, Rows]:
    """An LMS takes a blank as an order to erase, so no file has one.

    The main file, under "", has those with every mark. The others are in a file for each chapter.
    """
    for column in (each for each in grades.columns if not each.scale):
        grades.remarks.append(flag("weightless", chapter=column.chapter))
    people, weighted = lms.importable(grades), [each for each in grades.columns if each.scale]
    sent = {c.chapter: {p for p in people if lms.grade_cell(c, p.id) is not None} for c in weighted}
    columns = [each for each in weighted if sent[each.chapter]] or weighted
    whole = {p for p in people if columns and all(p in sent[each.chapter] for each in columns)}
    files = {"": lms.grade_rows([p for p in people if p in whole], columns)}
    for column in columns:
        if rest := [p for p in people if p in sent[column.chapter] and p not in whole]:
            files[column.chapter] = lms.grade_rows(rest, [column])
    if without := [p.id for p in people if not any(p in each for each in sent.values())]:
        grades.remarks.append(flag("no-row", students=some_of(without), lms=lms.NAME))
    if grades.drop_rules:
        grades.remarks.append(flag("lms-drops", lms=lms.NAME))
    if maxima := ", ".join(f"{each.chapter} of {each.points:g}" for each in columns):
        grades.remarks.append(flag("not-scaled", maxima=maxima, lms=lms.NAME))
    return files
