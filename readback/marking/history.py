"""The history of one answer: who gave it what, and when."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from readback.course.folder import Course
from readback.gradebook.chapters import read_record
from readback.gradebook.hand_marks import deciding, score_of
from readback.gradebook.reconcile import reconcile
from readback.gradebook.record import ChapterRecord, History, Place
from readback.gradebook.tables import MarkRow, ResultRow
from readback.marking.questions import Question


@dataclass(frozen=True)
class Event:
    """`kind` is graded, mark, comment, override, withdrawn (an override was) or undo.

    `score` is what the answer had afterwards, out of today's `worth` and by today's rubric.
    `comment` is None unless this event changed it. For `graded`, `at` is when the work came. An act
    with no `by` came through nbgrader, which does not say when.
    """

    kind: str
    score: float | None
    worth: float
    at: datetime | None = None
    by: str | None = None
    ticks: tuple[str, ...] = ()
    reason: str = ""
    comment: str | None = None


def answer_history(course: Course, asked: Question, student: str) -> list[Event]:
    """For any cell that has points, oldest first. Nothing is written."""
    record = read_record(course, asked.master.assignment, [student], asked.place)
    reconcile(record, new_work=False)
    return events(record, record.histories[student], asked.place)


def events(record: ChapterRecord, history: History, place: Place) -> list[Event]:
    if place not in record.columns:
        return []
    results, rows = history.sound_results(place.notebook), history.marks.get(place, [])
    worth, rubric = record.columns[place].worth, record.rubrics.get(place)
    came = {each.id: each.time for each in history.attempts}
    found: list[Event] = []
    acts: list[MarkRow] = []
    last: tuple[object, ...] = ()
    automatic, said = None, ""
    for row in _in_order(results, rows):
        if row not in rows:
            automatic = row.scores.get(place.cell)
            if last != (last := (automatic, row.subjects.get(place.cell), row.attempt)):
                found.append(Event("graded", automatic, worth, came.get(row.attempt)))
            continue
        acts.append(row)
        mark, comment = deciding(acts)
        score = score_of(mark, worth, rubric) if mark else automatic
        kind = "withdrawn" if row.kind == "override" and row.points is None else row.kind
        ticks = tuple(item.words for item in rubric.ticked(row.ticks)) if rubric else ()
        event = Event(kind, score, worth, None if row.by is None else row.at, row.by, ticks)
        now = (comment.comment or "") if comment else ""
        found.append(replace(event, reason=row.reason, comment=None if now == said else now))
        said = now
    return found


def _in_order(results: list[ResultRow], marks: list[MarkRow]) -> list[Any]:
    """Each mark comes after the result that its giver saw."""
    first = results[0].id if results else 0
    placed: list[tuple[tuple[int, int], Any]] = [((each.id, 0), each) for each in results]
    placed += [((each.result or first, each.id), each) for each in marks]
    return [row for _, row in sorted(placed, key=lambda pair: pair[0])]
