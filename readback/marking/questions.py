"""The questions that a person marks, and the class's answers to one of them."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, datetime

from readback.course.folder import Course
from readback.errors import Problem
from readback.flags import NO_FLAG, UNREAD, Flag, flag_from
from readback.gradebook.chapters import read_record
from readback.gradebook.hand_marks import Held
from readback.gradebook.reconcile import reconcile
from readback.gradebook.record import ChapterRecord, History, Place
from readback.gradebook.rubrics import SCHEME, Rubric, rubric_in
from readback.gradebook.tables import ResultRow
from readback.masters.cells import grade_id
from readback.masters.master import Master, recent_masters


class Clash(Problem):
    """A mark, an answer or the rubric changed after the marker saw it. Nothing was written."""


@dataclass(frozen=True)
class Question:
    """A cell that has points. `guide` is the master's own: its model answer and mark scheme."""

    master: Master
    name: str

    @property
    def id(self) -> str:
        """The cell's id, after its notebook's name if the chapter has several."""
        return "/".join(self.place) if self.master.siblings else self.name

    @property
    def place(self) -> Place:
        return Place(self.master.name, self.name)

    @property
    def by_hand(self) -> bool:
        return all(test.name != self.name for test in self.master.tests)

    @property
    def is_task(self) -> bool:
        """Its answer may be anywhere in the work."""
        return self.name not in self.master.stubs

    @property
    def is_code(self) -> bool:
        return self.name in self.master.code_stubs

    @property
    def prompt(self) -> str:
        """The handout's text at this cell, or the nearest above it."""
        if self.name in self.master.generators:
            return "Each paper has its own variant. Whoever never had one needs your mark."
        cells = self.master.handout.cells
        at = [*map(grade_id, cells)].index(self.name) + self.is_task
        return next((str(c.source) for c in reversed(cells[:at]) if c.cell_type == "markdown"), "")

    @property
    def guide(self) -> str:
        return next((c.source for c in self.master.original.cells if grade_id(c) == self.name), "")

    @property
    def model_answer(self) -> str:
        return "" if self.is_task else SCHEME.split(self.guide)[0]

    def rubric(self, record: ChapterRecord) -> Rubric:
        """The master's, until the first tick or edit puts one in the record."""
        if kept := record.rubrics.get(self.place):
            return kept
        shipped = rubric_in(self.guide, self.master.points[self.name], code=self.is_code)
        column = record.columns.get(self.place)
        return shipped.out_of(column.worth) if column else shipped


@dataclass(frozen=True)
class Seen:
    """An answer as a marker saw it. Just after a save, `act` is that one's place in its history."""

    question: Question = field(compare=False)
    key: str
    version: str
    act: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Answer:
    """`pictures` stands for those in the answer. `result` is the one that it was found in."""

    question: Question
    held: Held
    text: str
    pictures: str = ""
    section: str = ""
    handed_in: datetime | None = None
    result: ResultRow | None = field(default=None, compare=False)
    has_history: bool = field(default=False, compare=False)

    @property
    def refusal(self) -> Flag:
        """Why the hand-in was not read at all. Empty if it was."""
        flags = self.result.flags if self.result else []
        return next((flag_from(each) for each in flags if each["kind"] in UNREAD), NO_FLAG)

    @property
    def is_unsure(self) -> bool:
        """Whether `text` is only what might be the answer."""
        flags = self.result.flags if self.result else []
        return any(
            f["kind"] == "unsure" and f["facts"]["cell"] == self.question.name for f in flags
        )

    @property
    def key(self) -> str:
        return self.held.key

    @property
    def seen(self) -> Seen:
        """Its version changes with the answer, and with a mark or comment given by any route."""
        h = self.held
        at = h.at and h.at.replace(tzinfo=UTC).isoformat()
        # Whether unread work waits depends on its other marks, which are no part of this answer.
        made = (at, h.score, h.waiting and not self.refusal, h.comment, self.text, self.pictures)
        elsewhere = self.question.is_task and self.handed_in
        digest = hashlib.sha256(ascii([made, elsewhere]).encode()).hexdigest()
        return Seen(self.question, h.key, digest[:8])

    @property
    def state(self) -> str:
        """`changed` is an answer whose mark was given to an earlier one. A blank one has 0."""
        if self.held.score is None:
            return "to mark" if self.held.waiting else "blank"
        return "changed" if self.held.waiting else "marked"


@dataclass(frozen=True)
class Pile:
    """Everyone's answer to one question, less the dropped and the excused."""

    question: Question
    rubric: Rubric
    answers: list[Answer] = field(default_factory=list)


def questions(course: Course, chapter: str | int, *, tests: bool = False) -> list[Question]:
    """Those that are marked by hand. With `tests`, the automatically graded cells too."""
    masters = recent_masters(course, course.assignment(chapter))
    every = [Question(master, name) for master in masters for name in master.points]
    return [each for each in every if tests or each.by_hand]


def question(course: Course, chapter: str | int, name: str) -> Question:
    known = {each.id: each for each in questions(course, chapter, tests=True)}
    if name not in known:
        raise Problem(f"There is no question {name!r}. Choose from: {', '.join(known) or 'none'}.")
    return known[name]


def pile(course: Course, asked: Question) -> Pile:
    """The answers as they were last graded, with their marks. Nothing is written."""
    assignment = asked.master.assignment
    reconcile(record := read_record(course, assignment, place=asked.place), new_work=False)
    answers = (
        answer_in(record, history, asked)
        for student, history in record.histories.items()
        if student not in record.arranged.left_out
        and not record.arranged.get("excuse", assignment, student)
    )
    # In the order of the keys, which says nothing of who is who.
    return Pile(asked, asked.rubric(record), sorted(filter(None, answers), key=lambda a: a.key))


def answer_in(record: ChapterRecord, history: History, asked: Question) -> Answer | None:
    """None if nothing of this student's has been graded."""
    place = asked.place
    if place not in history.grades or not (results := history.sound_results(place.notebook)):
        return None
    return Answer(
        asked,
        record.held(history, place, results),
        results[-1].answers.get(asked.name, ""),
        results[-1].pictures.get(asked.name, ""),
        record.arranged.section(history.student),
        history.submission.timestamp,
        results[-1],
        place in history.marks,
    )
