"""Giving marks by hand. Nothing is written over that the marker has not seen."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count
from typing import Any

from sqlalchemy import Connection, select

from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.chapters import updating, updating_within
from readback.gradebook.database import writing
from readback.gradebook.hand_marks import deciding, standing_acts
from readback.gradebook.record import ChapterRecord
from readback.gradebook.rows import insert
from readback.gradebook.rubrics import MAX_ITEMS, Item, Rubric
from readback.gradebook.tables import GRADE, SUBMISSION, SUBMITTED_NOTEBOOK, RubricRow
from readback.marking.questions import Answer, Question, Seen, answer_in
from readback.masters.master import recent_masters
from readback.term.arrange import MAX_WORDS, one_line

MAX_COMMENT = 10_000
RUBRICS: Any = RubricRow.__table__


class Clash(Problem):
    """A mark, an answer or the rubric changed after the marker saw it. Nothing was written."""


@dataclass(frozen=True)
class Mark:
    """The ticked items' points and `adjust`, kept between 0 and the question's worth.

    With neither, the mark stays as it is. A `comment` of None leaves the one that is there.
    `rubric` is the version that the marker saw.
    """

    ticks: Sequence[int] = ()
    adjust: float | None = None
    comment: str | None = None
    rubric: str = ""


def mark(course: Course, marks: Iterable[tuple[Seen, Mark]], by: str) -> list[Seen]:
    """Give all these marks, or none. Returns the answers as they now stand, for `undo_marks`."""
    given = dict(marks)

    def act(db: Connection, record: ChapterRecord, answer: Answer) -> None:
        new, held, asked = given[answer.seen], answer.held, answer.question
        _check(new, rubric := asked.rubric(record))
        comment = held.comment if new.comment is None else new.comment.lstrip("\r\n").rstrip()
        if not new.ticks and new.adjust is None:
            _add(record, answer, "comment", by, comment=comment)
        elif (
            held.reason and not new.ticks and round(new.adjust or 0, 4) == round(held.score or 0, 4)
        ):
            _add(
                record,
                answer,
                "override",
                by,
                points=held.score,
                reason=held.reason,
                comment=comment,
            )
        else:
            if new.ticks and asked.place not in record.rubrics:
                _keep(db, record, asked, rubric)
            ticks, points = sorted(set(new.ticks)), new.adjust
            points = points if ticks else rubric.score((), points or 0)
            _add(record, answer, "mark", by, ticks=ticks, points=points, comment=comment)

    return _act_on(course, [*given], act)


def override(course: Course, seen: Seen, score: float | None, reason: str, by: str = "") -> None:
    """Set any cell's mark, for a reason that the student is shown. None takes that back."""
    if score is not None and not reason.strip():
        raise Problem("Give a reason for the new mark. The student will see it.")

    def act(_: Connection, record: ChapterRecord, answer: Answer) -> None:
        _check(Mark(adjust=score), answer.question.rubric(record))
        _add(record, answer, "override", by, points=score, reason=one_line(reason, MAX_WORDS))

    _act_on(course, [seen], act)


def undo_marks(course: Course, marked: Sequence[Seen], by: str = "") -> list[Seen]:
    """Put back what these answers had before their last mark, unless they have changed since."""

    def act(_: Connection, record: ChapterRecord, answer: Answer) -> None:
        rows = record.histories[answer.held.student].marks.get(answer.question.place, [])
        if not standing_acts(rows):
            raise Problem("This answer has no mark to undo.")
        _add(record, answer, "undo", by)

    return _act_on(course, marked, act)


def set_rubric(course: Course, asked: Question, items: Sequence[Item], version: str) -> int:
    """Replace the rubric that had this `version`. Returns how many marks changed with it."""
    if len(items) > MAX_ITEMS:
        raise Problem(f"A rubric has {MAX_ITEMS} items at the most, one for each number key.")
    with updating(course, asked.master.assignment, None) as update:
        record, old = update.record, asked.rubric(update.record)
        if old.version != version:
            raise Clash("Somebody has changed this rubric meanwhile. Look at theirs first.")
        every = [history.marks.get(asked.place, []) for history in record.histories.values()]
        ever = {tick for rows in every for row in rows for tick in row.ticks}
        fresh = count(max([0, *ever, *(each.id for each in (*old.items, *items))]) + 1)
        new = Rubric(old.worth, tuple(replace(each, id=each.id or next(fresh)) for each in items))
        for each in new.items:
            if not 0 < len(each.words.strip()) <= MAX_WORDS or not abs(each.points) <= new.worth:
                raise Problem(
                    f"An item needs 1 to {MAX_WORDS} characters, and points from "
                    f"-{new.worth:g} to {new.worth:g}."
                )
        marks = (
            deciding([r for r in standing_acts(rows) if r.kind == "mark"])[0] for rows in every
        )
        used = {tick for given in marks if given for tick in given.ticks}
        for gone in old.ticked(used - {each.id for each in new.items}):
            raise Problem(f"“{gone.words}” is ticked on some answers. Give it 0 points instead.")
        before = _scores(record, asked)
        _keep(update.db, record, asked, new)
        return sum(was != now for was, now in zip(before, _scores(record, asked), strict=True))


def _scores(record: ChapterRecord, asked: Question) -> list[float | None]:
    answers = (answer_in(record, history, asked) for history in record.histories.values())
    return [each.held.score for each in answers if each]


def _keep(db: Connection, record: ChapterRecord, asked: Question, rubric: Rubric) -> None:
    where = {"assignment": record.assignment, "notebook": asked.master.name, "cell": asked.name}
    db.execute(RUBRICS.delete().filter_by(**where))
    insert(db, [RubricRow(worth=rubric.worth, items=[*map(asdict, rubric.items)], **where)])
    record.rubrics[asked.place] = rubric


def _check(new: Mark, rubric: Rubric) -> None:
    if (new.ticks or new.rubric) and new.rubric != rubric.version:
        raise Clash("The rubric has changed. Look at it again.")
    if unknown := set(new.ticks) - {item.id for item in rubric.items}:
        raise Problem(f"The rubric has no item {min(unknown)}.")
    points = sum(item.points for item in rubric.ticked(new.ticks)) + (new.adjust or 0)
    within = math.isfinite(points) and -1e-6 <= points <= rubric.worth + 1e-6
    if new.adjust and not within:
        raise Problem(f"That makes {points:g}. A mark is from 0 to {rubric.worth:g}.")
    if len(new.comment or "") > MAX_COMMENT or "\0" in (new.comment or ""):
        raise Problem(f"A comment is plain text of {MAX_COMMENT:,} characters at the most.")


def _add(record: ChapterRecord, answer: Answer, kind: str, by: str, **facts: Any) -> None:
    history = record.histories[answer.held.student]
    record.add_mark(history, answer.question.place, kind, by=by, **facts)


def _act_on(
    course: Course, seen: Sequence[Seen], act: Callable[[Connection, ChapterRecord, Answer], None]
) -> list[Seen]:
    done: list[Seen] = []
    chapters = {
        name: recent_masters(course, name) for name in {s.question.master.assignment for s in seen}
    }
    with writing(course) as db:
        query = select(GRADE.c.id, SUBMISSION.c.student_id).where(
            GRADE.c.id.in_(s.key for s in seen)
        )
        query = query.select_from(GRADE.join(SUBMITTED_NOTEBOOK).join(SUBMISSION))
        whose: dict[str, str] = dict(db.execute(query).all())
        for name, masters in chapters.items():
            theirs = [
                each for each in dict.fromkeys(seen) if each.question.master.assignment == name
            ]
            with updating_within(db, course, name, {*whose.values()}, masters) as update:

                def now(each: Seen, record: ChapterRecord = update.record) -> Answer:
                    history = record.histories.get(whose.get(each.key, ""))
                    if not (history and (answer := answer_in(record, history, each.question))):
                        raise Clash("That answer is no longer there.")
                    return answer

                answers = [*map(now, theirs)]
                if [each.seen for each in answers] != theirs:
                    raise Clash(
                        "This answer, its mark or its points changed while you were looking at it."
                    )
                for answer in answers:
                    act(db, update.record, answer)
                done += [now(each).seen for each in theirs]
    return done
