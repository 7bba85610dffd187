"""Giving marks by hand. Nothing is written over that the marker has not seen."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import Connection, select

from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.chapters import updating, updating_within
from readback.gradebook.database import writing
from readback.gradebook.hand_marks import deciding, standing_acts
from readback.gradebook.record import ChapterRecord
from readback.gradebook.rows import insert
from readback.gradebook.rubrics import Item, Rubric
from readback.gradebook.tables import GRADE, SUBMISSION, SUBMITTED_NOTEBOOK, MarkRow, RubricRow
from readback.marking.questions import Answer, Question, Seen, answer_in
from readback.marking.questions import Clash as Clash
from readback.marking.rubric_edits import edit_in
from readback.masters.master import recent_masters
from readback.term.arrange import MAX_WORDS, one_line

MAX_COMMENT = 10_000
RUBRICS: Any = RubricRow.__table__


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
    """Put back what these answers had before their last mark, unless another has come since."""

    def act(_: Connection, record: ChapterRecord, answer: Answer) -> None:
        if not (acts := standing_acts(_rows(record, answer))):
            raise Problem("This answer has no mark to undo.")
        before, items = deciding(acts[:-1])[0], answer.question.rubric(record).items
        if before and {*before.ticks} - {each.id for each in items}:
            raise Clash("The mark before this one had an item that has left the rubric.")
        _add(record, answer, "undo", by)

    return _act_on(course, marked, act, undoing=True)


def set_rubric(
    course: Course, asked: Question, items: Sequence[Item], version: str, previewed: str = ""
) -> int:
    """Replace the rubric that had this `version`. Returns how many marks changed with it.

    With the version of a preview, it is refused unless it reaches just the marks that were shown.
    """
    with updating(course, asked.master.assignment, None) as update:
        edit = edit_in(update.record, asked, items, version)
        if previewed not in ("", edit.version):
            raise Clash("This edit now reaches other marks than those that you saw.")
        _keep(update.db, update.record, asked, edit.rubric)
    return edit.changed


def _rows(record: ChapterRecord, answer: Answer) -> list[MarkRow]:
    return record.histories[answer.held.student].marks.get(answer.question.place, [])


def _last_act(record: ChapterRecord, answer: Answer) -> int:
    """The place in its history of the act that an undo would take back, or 0."""
    acts = standing_acts(rows := _rows(record, answer))
    return rows.index(acts[-1]) + 1 if acts else 0


def _check_seen(record: ChapterRecord, answer: Answer, seen: Seen, *, undoing: bool) -> None:
    """An undo takes back one act, whatever the rubric has made of its points since."""
    if not (undoing and seen.act):
        if answer.seen != seen:
            raise Clash("This answer, its mark or its points changed while you were looking at it.")
    elif (last := _last_act(record, answer)) != seen.act:
        who = _rows(record, answer)[last - 1 if last > seen.act else -1].by
        raise Clash(f"{who or 'Somebody'} has changed that mark since.")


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
    course: Course,
    seen: Sequence[Seen],
    act: Callable[[Connection, ChapterRecord, Answer], None],
    *,
    undoing: bool = False,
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
                for answer, each in zip(answers, theirs, strict=True):
                    _check_seen(update.record, answer, each, undoing=undoing)
                for answer in answers:
                    act(db, update.record, answer)
                done += [replace(a.seen, act=_last_act(update.record, a)) for a in map(now, theirs)]
    return done
