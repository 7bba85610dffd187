"""The questions that a person marks, and the class's answers to one of them."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from nbgrader.api import Gradebook

from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook import notes
from readback.gradebook.handmarks import Column, Held
from readback.gradebook.recorder import Recorder
from readback.gradebook.rubrics import SCHEME, Rubric, rubric_in
from readback.grading.outcome import Outcome, read_outcome
from readback.masters.master import Master, grade_id, masters_of
from readback.term.pages import answers_alone

MISSING = "missing"


@dataclass(frozen=True)
class Question:
    """A cell that has points. `guide` is the master's own: its model answer and mark scheme."""

    master: Master
    name: str

    @property
    def id(self) -> str:
        """The cell's id, after its notebook's name if the chapter has several."""
        return f"{self.master.name}/" * bool(self.master.siblings) + self.name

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
        cells = self.master.handout.cells
        at = [*map(grade_id, cells)].index(self.name) + self.is_task
        return next((str(c.source) for c in reversed(cells[:at]) if c.cell_type == "markdown"), "")

    @property
    def guide(self) -> str:
        return next((c.source for c in self.master.original.cells if grade_id(c) == self.name), "")

    @property
    def model_answer(self) -> str:
        return "" if self.is_task else SCHEME.split(self.guide)[0]

    def column(self, gradebook: Gradebook) -> Column:
        return Column(gradebook.db, self.master.assignment, self.master.name, self.name)

    def rubric(self, column: Column | None = None) -> Rubric:
        shipped = rubric_in(self.guide, self.master.points[self.name], code=self.is_code)
        return column.rubric(shipped) if column else shipped


@dataclass(frozen=True)
class Seen:
    """An answer as a marker saw it."""

    question: Question
    key: str
    version: str


@dataclass(frozen=True)
class Answer:
    """`pictures` stands for those in the answer, and is MISSING if the graded notebook is."""

    question: Question
    held: Held
    text: str
    pictures: str = ""
    section: str = ""

    @property
    def key(self) -> str:
        return self.held.key

    @property
    def seen(self) -> Seen:
        """Its version changes with the answer, and with a mark or comment given by any route."""
        h = self.held
        made = (h.note.get("at"), h.score, h.waiting, h.comment, self.text, self.pictures)
        elsewhere = self.question.is_task and h.handed_in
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
    assignment = course.assignment(chapter)
    changed = [(path, path.stat().st_mtime_ns) for path in course.masters(assignment)]
    return [each for each in _questions(course, assignment, *changed) if tests or each.by_hand]


@lru_cache(maxsize=64)
def _questions(course: Course, assignment: str, *_: object) -> list[Question]:
    return [Question(each, name) for each in masters_of(course, assignment) for name in each.points]


def question(course: Course, chapter: str | int, name: str) -> Question:
    known = {each.id: each for each in questions(course, chapter, tests=True)}
    if name not in known:
        raise Problem(f"There is no question {name!r}. Choose from: {', '.join(known) or 'none'}.")
    return known[name]


def pile(course: Course, asked: Question) -> Pile:
    """The answers as they were last graded, with their marks. Nothing is written."""
    if not course.has_gradebook:
        return Pile(asked, asked.rubric())

    def read(gradebook: Gradebook) -> Pile:
        column, sections = asked.column(gradebook), notes.sections(gradebook.db)
        out = course.excluded | notes.excused(gradebook.db, asked.master.assignment)
        answer = reader(course, asked)
        kept = (held for held in column.read() if held.student not in out)
        answers = [answer(held, sections.get(held.student, "")) for held in kept]
        return Pile(asked, asked.rubric(column), answers)

    with Recorder(course) as recorder:
        return recorder.patiently(read)


def reader(course: Course, asked: Question) -> Callable[..., Answer]:
    """Adds a student's text to their mark. A file is read once until it changes."""
    pattern = str(graded_file(course, asked, "\0"))

    def answer(held: Held, section: str = "") -> Answer:
        path = pattern.replace("\0", held.student)
        try:
            stat = os.stat(path)  # noqa: PTH116  (A Path costs several times as much.)
        except FileNotFoundError:
            return Answer(asked, held, "", MISSING, section)
        theirs = _answers(asked.master, path, stat.st_mtime_ns, stat.st_ino)
        return Answer(asked, held, *theirs.get(asked.name, ("", "")), section)

    return answer


@lru_cache(maxsize=30_000)
def _answers(master: Master, path: str, *_: int) -> dict[str, tuple[str, str]]:
    outcome = outcome_in(Path(path), master)
    drawn = {name: repr(each).encode() for name, each in outcome.pictures.items() if each}
    digests = {name: hashlib.sha256(each).hexdigest() for name, each in drawn.items()}
    by_hand = master.points.keys() & master.stubs.keys()
    return {name: (outcome.answers.get(name, ""), digests.get(name, "")) for name in by_hand}


def graded_file(course: Course, asked: Question, student: str) -> Path:
    return course.path("autograded", asked.master.assignment, student) / asked.master.file


def outcome_in(graded: Path, master: Master) -> Outcome:
    return read_outcome(graded) or (answers_alone(graded, master) if graded.exists() else Outcome())


def marked_text(course: Course, answer: Answer) -> str | None:
    """What an answer said when it got the mark that it has, if that is known to differ."""
    if not answer.held.waiting or answer.held.score is None:
        return None
    asked = answer.question
    folder = graded_file(course, asked, answer.held.student).parent
    shelf = (folder.parent / ".earlier" / folder.name).glob(f"[0-9]*/{asked.master.file}")
    newest_first = sorted(shelf, key=lambda path: -int(path.parent.name))
    shelved = (outcome_in(path, asked.master).answers.get(asked.name, "") for path in newest_first)
    texts = [answer.held.note["answer"]] if answer.held.note else shelved
    return next((text for text in texts if text != answer.text), None)
