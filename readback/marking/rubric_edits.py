"""An edit of a rubric, and the marks that it would reach."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.chapters import read_record
from readback.gradebook.hand_marks import deciding, standing_acts
from readback.gradebook.reconcile import reconcile
from readback.gradebook.record import ChapterRecord
from readback.gradebook.results import digest_of
from readback.gradebook.rubrics import MAX_ITEMS, Item, Rubric
from readback.marking.questions import Answer, Clash, Question, answer_in
from readback.term.arrange import MAX_WORDS


@dataclass(frozen=True)
class RubricEdit:
    """`reached` has each answer on which a changed item is ticked, with the mark it would have."""

    rubric: Rubric
    reached: list[tuple[Answer, float]]

    @property
    def changed(self) -> int:
        return sum(answer.held.score != score for answer, score in self.reached)

    @property
    def version(self) -> str:
        """Stands for all of this, so that an edit is saved only as it was previewed."""
        marks = [(answer.key, answer.seen.version) for answer, _ in self.reached]
        return digest_of([self.rubric.version, marks])[:16]


def preview_rubric(
    course: Course, asked: Question, items: Sequence[Item], version: str
) -> RubricEdit:
    """What `set_rubric` would do. Nothing is written."""
    record = read_record(course, asked.master.assignment, place=asked.place)
    reconcile(record, new_work=False)
    return edit_in(record, asked, items, version)


def edit_in(
    record: ChapterRecord, asked: Question, items: Sequence[Item], version: str
) -> RubricEdit:
    if len(items) > MAX_ITEMS:
        raise Problem(f"A rubric has {MAX_ITEMS} items at the most, one for each number key.")
    if (old := asked.rubric(record)).version != version:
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
    marks = (deciding([r for r in standing_acts(rows) if r.kind == "mark"])[0] for rows in every)
    used = {tick for given in marks if given for tick in given.ticks}
    for gone in old.ticked(used - {each.id for each in new.items}):
        raise Problem(f"“{gone.words}” is ticked on some answers. Give it 0 points instead.")
    altered = {id for id, *_ in _as_shown(old) - _as_shown(new)}
    answers = (answer_in(record, history, asked) for history in record.histories.values())
    reached = [each for each in answers if each and altered.intersection(each.held.ticks)]
    reached.sort(key=lambda each: each.key)
    return RubricEdit(new, [(a, new.score(a.held.ticks, a.held.adjust or 0)) for a in reached])


def _as_shown(rubric: Rubric) -> set[tuple[int, str, float]]:
    return {(each.id, each.words, round(each.points, 6)) for each in rubric.items}
