"""Giving marks by hand. Nothing is written over that the marker has not seen."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count

from nbgrader.api import Gradebook

from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook import notes
from readback.gradebook.handmarks import Column, Held, explaining
from readback.gradebook.recorder import Recorder
from readback.gradebook.rubrics import MAX_ITEMS, Item, Rubric
from readback.grading.marks import FOR_EARLIER
from readback.marking.questions import Answer, Question, Seen, reader

MAX_COMMENT = 10_000
MAX_WORDS = 500


class Clash(Problem):
    """A mark, an answer or the rubric changed after the marker saw it. Nothing was written."""


@dataclass(frozen=True)
class Mark:
    """The ticked items' points and `adjust`, kept between 0 and the question's worth.

    With neither it is no mark, or takes back one that had a `reason`. `rubric` is the version that
    the ticks were made on. A `comment` of None leaves the one that is there, and `only_comment`
    leaves the mark.
    """

    ticks: Sequence[int] = ()
    adjust: float | None = None
    comment: str | None = None
    rubric: str = ""
    reason: str = ""
    only_comment: bool = False


def mark(course: Course, marks: Iterable[tuple[Seen, Mark]], by: str) -> list[Seen]:
    """Give all these marks, or none. Returns the answers as they now stand, for `undo_marks`."""
    given, now = dict(marks), datetime.now(UTC).isoformat()

    def marked(answer: Answer, rubric: Rubric) -> Held:
        new, held = given[answer.seen], answer.held
        _check(new, rubric)
        comment = held.comment if new.comment is None else new.comment.strip()
        remark = None if (held.remark or "").startswith(FOR_EARLIER) else held.remark
        if new.only_comment:
            return replace(held, comment=comment, remark=remark)
        scored = bool(new.ticks) or new.adjust is not None
        overridden = held.note.get("before") if held.note.get("reason") else None
        if overridden and not scored:
            return replace(_restored(held, rubric), comment=comment, remark=remark)
        before = {name: getattr(held, name) for name in ("score", "waiting", "comment", "remark")}
        before["note"] = {name: value for name, value in held.note.items() if name != "before"}
        note = {
            **{"ticks": sorted(set(new.ticks)), "adjust": new.adjust or 0, "reason": new.reason},
            **{"by": by, "at": now, "answer": answer.text},
            "before": overridden if overridden and new.reason else before,
        }
        score = rubric.score(new.ticks, new.adjust or 0) if scored else None
        waiting = not scored and held.automatic is None
        return replace(
            held, score=score, waiting=waiting, comment=comment, remark=remark, note=note
        )

    return _change(course, list(given), marked)


def undo_marks(course: Course, marked: Sequence[Seen]) -> list[Seen]:
    """Put back what these answers had before their last mark, unless they have changed since."""
    return _change(course, marked, lambda answer, rubric: _restored(answer.held, rubric))


def set_rubric(course: Course, asked: Question, items: Sequence[Item], version: str) -> int:
    """Replace the rubric that had this `version`. Returns how many marks changed with it."""
    if len(items) > MAX_ITEMS:
        raise Problem(f"A rubric has {MAX_ITEMS} items at the most, one for each number key.")

    def change(gradebook: Gradebook) -> int:
        (column := asked.column(gradebook)).lock()
        old, everyone = asked.rubric(column), column.read()
        if old.version != version:
            raise Clash("Somebody has changed this rubric meanwhile. Look at theirs first.")
        fresh = count(max((each.id for each in (*old.items, *items)), default=0) + 1)
        new = Rubric(old.worth, tuple(replace(each, id=each.id or next(fresh)) for each in items))
        for each in new.items:
            if not 0 < len(each.words.strip()) <= MAX_WORDS or not abs(each.points) <= new.worth:
                raise Problem(
                    f"An item needs 1 to {MAX_WORDS} characters, and points from "
                    f"-{new.worth:g} to {new.worth:g}."
                )
        used = {tick for held in everyone for tick in held.note.get("ticks", ())}
        for gone in old.ticked(used - {each.id for each in new.items}):
            raise Problem(f"“{gone.words}” is ticked on some answers. Give it 0 points instead.")
        column.keep(new)
        changed = [now for held in everyone if (now := _rescored(held, new)) != held]
        _write(gradebook, recorder, asked, column, changed)
        gradebook.db.commit()
        return len(changed)

    with Recorder(course) as recorder:
        return recorder.patiently(change)


def _check(new: Mark, rubric: Rubric) -> None:
    if new.ticks and new.rubric != rubric.version:
        raise Clash("The rubric has changed. Look at it again.")
    if unknown := set(new.ticks) - {item.id for item in rubric.items}:
        raise Problem(f"The rubric has no item {min(unknown)}.")
    points = sum(item.points for item in rubric.ticked(new.ticks)) + (new.adjust or 0)
    within = math.isfinite(points) and -1e-6 <= points <= rubric.worth + 1e-6
    if new.adjust and not within:
        raise Problem(f"That makes {points:g}. A mark is from 0 to {rubric.worth:g}.")
    for text in (new.comment or "", new.reason):
        if len(text) > MAX_COMMENT or "\0" in text:
            raise Problem(f"A comment is plain text of {MAX_COMMENT:,} characters at the most.")


def _restored(held: Held, rubric: Rubric) -> Held:
    if "before" not in held.note:
        raise Problem("Only an answer's last mark can be undone. Mark it afresh instead.")
    was = replace(held, **held.note["before"])
    waiting = held.automatic is None if was.score is None else was.waiting or held.waiting
    note = explaining(was.note, was.score, rubric.worth)
    return _rescored(replace(was, note=note, waiting=waiting), rubric)


def _rescored(held: Held, rubric: Rubric) -> Held:
    if not held.note.get("ticks"):
        return held
    return replace(held, score=rubric.score(held.note["ticks"], held.note["adjust"]))


def _change(
    course: Course, answers: Sequence[Seen], changed: Callable[[Answer, Rubric], Held]
) -> list[Seen]:
    def change(gradebook: Gradebook) -> list[Seen]:
        done = []
        for asked in sorted({seen.question for seen in answers}, key=lambda each: each.id):
            theirs = {seen.key for seen in answers if seen.question == asked}
            (column := asked.column(gradebook)).lock()
            rubric, answer = asked.rubric(column), reader(course, asked)
            found = [*map(answer, column.read(theirs))]
            if {each.seen for each in found} != {s for s in answers if s.question == asked}:
                raise Clash("This was marked, or handed in again, while you were looking at it.")
            new = [changed(each, rubric) for each in found]
            if any(held.note.get("ticks") for held in new):
                column.keep(rubric)
            _write(gradebook, recorder, asked, column, new)
            done += [answer(held).seen for held in column.read(theirs)]
        gradebook.db.commit()
        return done

    with Recorder(course) as recorder:
        return recorder.patiently(change)


def _write(
    gradebook: Gradebook, recorder: Recorder, asked: Question, column: Column, new: list[Held]
) -> None:
    for held in new:
        column.write(held)
    recorder.redo_penalties(gradebook.db, [held.book for held in new])
    notes.write(gradebook.db, "returned", {notes.About(asked.master.assignment): None})
