"""Sitting a quiz on a Hub. Each start and answer is on disk before the student is told so.

A sitting is a file that is only appended to. Whether it is over is worked out from the quiz's
schedule, and once it is, its paper is handed in like any other work.

Each line says when it was written, in `at`. The first has the `questions`, an answer has its `cell`
and `answer`, and the last may be `finished`.
"""

import json
import os
import secrets
import time
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from threading import Lock

from lab._lesson.formats import Data, Format
from readback.course import exchange
from readback.course.folder import Course
from readback.errors import refusing_newer
from readback.gradebook.tables import now
from readback.grading import papers
from readback.grading.papers import Paper
from readback.handins.inbox import Inbox, Receipt, flush
from readback.handins.policy import HandInPolicy, NotAllowed
from readback.quiz.timing import Schedule, schedule_in
from readback.submissions.submission import SECRET

FORMAT = Format("sitting")
FOLDER = "sittings"
MOST_ANSWERS = 2000
MOST_WRONG_CODES = 10
"""From one student in a minute."""


@dataclass
class Sitting:
    """`saves` counts the answers that were given, and `answered` is when the last was."""

    started: datetime
    questions: Paper
    answers: dict[str, float] = field(default_factory=dict)
    saves: int = 0
    answered: datetime = datetime.min
    finished: datetime | None = None

    @property
    def paper(self) -> Paper:
        return papers.answered(self.questions, self.answers)

    def seconds_left(self, schedule: Schedule | None) -> float:
        if self.finished or not schedule:
            return 0
        return max((schedule.end_of(self.started) - now()).total_seconds(), 0)


def sittings_of(course: Course, quiz: str) -> dict[str, Sitting]:
    """By student, of all who have started."""
    place = exchange.folder(course)
    paths = sorted((place / FOLDER / quiz).glob("*.jsonl")) if place else []
    return {path.stem: each for path in paths if (each := _read(path))}


def _read(path: Path) -> Sitting | None:
    with suppress(FileNotFoundError):
        return _parsed(path, (about := path.stat()).st_size, about.st_mtime_ns)
    return None


@lru_cache(maxsize=2000)
def _parsed(path: Path, *_looks: int) -> Sitting | None:
    """A line that a crash has cut short was never confirmed, and is passed over."""
    sitting = None
    for line in path.read_bytes().splitlines():
        with suppress(ValueError), refusing_newer(path):
            event = FORMAT.read(json.loads(line))
            at = datetime.fromisoformat(event["at"])
            if "questions" in event:
                sitting = sitting or Sitting(at, papers.paper_from(event["questions"]))
            elif sitting and "cell" in event:
                sitting.answers[event["cell"]] = event["answer"]
                sitting.saves, sitting.answered = sitting.saves + 1, at
            elif sitting:
                sitting.finished = at
    return sitting


class Sittings:
    """Safe to use from several threads. Only one process should keep a course's sittings."""

    def __init__(self, inbox: Inbox) -> None:
        self._inbox, self._folder = inbox, inbox.folder / FOLDER
        self._locks: dict[str, Lock] = defaultdict(Lock)
        self._wrong_codes: dict[str, deque[float]] = defaultdict(
            lambda: deque(maxlen=MOST_WRONG_CODES)
        )
        self._handed_in: set[tuple[Path, int]] = set()

    def _path(self, quiz: str, student: str) -> Path:
        return self._folder / quiz / f"{student}.jsonl"

    def of(self, quiz: str, student: str) -> Sitting | None:
        return _read(self._path(quiz, student))

    def seconds_left(self, policy: HandInPolicy, quiz: str, student: str) -> float:
        """More time reopens a sitting that ran out, but not once its answers are returned."""
        sitting = self.of(quiz, student)
        left = sitting.seconds_left(schedule_in(policy.arranged, quiz, student)) if sitting else 0
        return 0 if left and self._is_returned(quiz, student) else left

    def _is_returned(self, quiz: str, student: str) -> bool:
        receipts = self._inbox.receipts(student, quiz)
        return any(page for each in receipts for page in self._inbox.feedback(each).values())

    def start(
        self, policy: HandInPolicy, quiz: str, student: str, code: str, draw: Callable[[str], Paper]
    ) -> None:
        """Starting again changes nothing."""
        with self._locks[student]:
            if self.of(quiz, student):
                return
            schedule = schedule_in(policy.arranged, quiz, student)
            if not schedule or now() < schedule.opens:
                raise NotAllowed("This quiz is not open yet.")
            if now() >= schedule.closes:
                raise NotAllowed("This quiz has closed.")
            self._check_code(student, code, schedule.code)
            path = self._path(quiz, student)
            path.parent.mkdir(parents=True, exist_ok=True)
            _append(path, {"questions": papers.stored(draw(student))})
            for folder in path.parents[:3]:
                flush(folder)

    def _check_code(self, student: str, typed: str, code: str) -> None:
        wrong = self._wrong_codes[student]
        if len(wrong) == MOST_WRONG_CODES and time.monotonic() - wrong[0] < 60:
            raise NotAllowed(f"That is {MOST_WRONG_CODES} wrong codes. Wait for a minute.")
        if code and typed.casefold().split() != code.casefold().split():
            wrong.append(time.monotonic())
            raise NotAllowed("That is not the room code. Ask whoever supervises the quiz.")

    def answer(
        self, policy: HandInPolicy, quiz: str, student: str, cell: str, answer: float
    ) -> None:
        with self._locks[student]:
            sitting = self.of(quiz, student)
            if not (sitting and self.seconds_left(policy, quiz, student)):
                raise NotAllowed(
                    "Your quiz is over." if sitting else "You have not started this quiz."
                )
            if cell not in sitting.questions or not sitting.questions[cell].variant.accepts(answer):
                raise NotAllowed("That is not an answer to a question on your paper.")
            if sitting.answers.get(cell) != answer:
                if sitting.saves >= MOST_ANSWERS:
                    raise NotAllowed(
                        f"You have changed your answers {MOST_ANSWERS:,} times, which is the limit."
                    )
                _append(self._path(quiz, student), {"cell": cell, "answer": answer})

    def finish(self, policy: HandInPolicy, quiz: str, student: str) -> None:
        with self._locks[student]:
            if self.seconds_left(policy, quiz, student):
                _append(self._path(quiz, student), {"finished": True})

    def hand_in_finished(self, policy: HandInPolicy) -> None:
        """Every sitting that is over, unless its last hand-in holds the same answers."""
        for path in self._folder.glob("*/*.jsonl"):
            quiz, student = path.parent.name, path.stem
            with self._locks[student], suppress(FileNotFoundError):
                looks = path, path.stat().st_size
                if looks in self._handed_in or self.seconds_left(policy, quiz, student):
                    continue
                if sitting := _read(path):
                    self._hand_in(policy.course, quiz, student, sitting)
                self._handed_in.add(looks)

    def _hand_in(self, course: Course, quiz: str, student: str, sitting: Sitting) -> None:
        """A return ends a sitting that was reopened, and what was saved since must still count."""
        earlier = self._inbox.receipts(student, quiz)[-1:]
        if self._is_returned(quiz, student) and sitting.answered < earlier[0].time:
            return
        work = {f"{quiz}.ipynb": papers.as_notebook(course, quiz, sitting.paper)}
        if [work] != [*map(self._inbox.work, earlier)]:
            receipt = Receipt(now(), student, quiz, secrets.token_hex(4))
            self._inbox.store(receipt, work | {SECRET: secrets.token_hex(32).encode()}, queue=True)


def _append(path: Path, event: Data) -> None:
    """A line begins with its break, so that one cut short does not spoil the next."""
    with path.open("a", encoding="ascii") as file:
        file.write("\n" + json.dumps(FORMAT.stamp({"at": now().isoformat(), **event})))
        file.flush()
        os.fsync(file.fileno())
