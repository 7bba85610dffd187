"""Sitting a quiz on a Hub. Each start and answer is on disk before the student is told so.

Whether a sitting is over is worked out from the quiz's schedule. Once it is, its paper is handed in
like any other work.
"""

import secrets
import time
import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from threading import Lock

from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.tables import now
from readback.grading import papers
from readback.grading.papers import Paper
from readback.grading.sitting import FOLDER, Sitting, append, read_sitting
from readback.handins.inbox import Inbox, Receipt, flush
from readback.handins.policy import HandInPolicy, NotAllowed
from readback.quiz.drawing import quiz_master
from readback.submissions.submission import SECRET
from readback.term.quiz_times import schedule_in, time_left

MOST_ANSWERS = 2000
MOST_WRONG_CODES = 10
"""From one student in a minute."""


class Sittings:
    """Safe to use from several threads. Only one process should keep a course's sittings."""

    def __init__(self, inbox: Inbox) -> None:
        self._inbox, self._folder = inbox, inbox.folder / FOLDER
        self._locks: dict[str, Lock] = defaultdict(Lock)
        self._wrong_codes: dict[str, deque[float]] = defaultdict(
            lambda: deque(maxlen=MOST_WRONG_CODES)
        )
        self._handed_in: set[tuple[Path, int, int]] = set()

    def _path(self, quiz: str, student: str) -> Path:
        return self._folder / quiz / f"{student}.jsonl"

    def of(self, quiz: str, student: str) -> Sitting | None:
        return read_sitting(self._path(quiz, student))

    def seconds_left(self, policy: HandInPolicy, quiz: str, student: str) -> float:
        """More time reopens a sitting that ran out, but not once its answers are returned."""
        sitting = self.of(quiz, student)
        left = time_left(policy.arranged, quiz, student, sitting) if sitting else 0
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
            append(path, now(), {"questions": papers.stored(draw(student))})
            for folder in path.parents[:3]:
                flush(folder)

    def _check_code(self, student: str, typed: str, code: str) -> None:
        wrong = self._wrong_codes[student]
        if len(wrong) == MOST_WRONG_CODES and time.monotonic() - wrong[0] < 60:
            raise NotAllowed(f"That is {MOST_WRONG_CODES} wrong codes. Wait for a minute.")
        if code and _words(typed) != _words(code):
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
                append(self._path(quiz, student), now(), {"cell": cell, "answer": answer})

    def finish(self, policy: HandInPolicy, quiz: str, student: str) -> None:
        with self._locks[student]:
            if self.seconds_left(policy, quiz, student):
                append(self._path(quiz, student), now(), {"finished": True})

    def follow_roster(self, policy: HandInPolicy, quiz: str, login: str) -> str:
        """Their id. A sitting that they began before they were on the roster moves to it."""
        student = policy.ids.get(login) or policy.ids.get(login.casefold()) or login
        old, new = self._path(quiz, login), self._path(quiz, student)
        if student != login and old.parent == new.parent and old.exists():
            with self._locks[login], self._locks[student]:
                if old.exists() and not new.exists():
                    old.rename(new)
                    flush(new.parent)
        return student

    def look_after(self, policy: HandInPolicy) -> None:
        """Hand in the sittings that are over, and tell the others what is taken out."""
        running = defaultdict(list)
        for found in self._folder.glob("*/*.jsonl"):
            quiz = found.parent.name
            path = self._path(quiz, student := self.follow_roster(policy, quiz, found.stem))
            with self._locks[student], suppress(FileNotFoundError):
                looks = path, (about := path.stat()).st_size, about.st_mtime_ns
                if looks in self._handed_in:
                    continue
                if self.seconds_left(policy, quiz, student):
                    running[quiz].append(student)
                    continue
                if sitting := read_sitting(path):
                    self._hand_in(policy.course, quiz, student, sitting)
                self._handed_in.add(looks)
        for quiz, students in running.items():
            with suppress(Problem):  # While the master is broken, their papers stay as they are.
                self._take_out(quiz, students, quiz_master(policy.course, quiz).points)

    def _take_out(self, quiz: str, students: list[str], points: Mapping[str, float]) -> None:
        for student in students:
            with self._locks[student]:
                if (sitting := self.of(quiz, student)) and not sitting.finished:
                    out = [cell for cell in sitting.questions if not points.get(cell)]
                    if out != sitting.taken_out:
                        append(self._path(quiz, student), now(), {"taken_out": out})

    def _hand_in(self, course: Course, quiz: str, student: str, sitting: Sitting) -> None:
        """Unless the last hand-in is the same. What was saved before a return must still count."""
        earlier = self._inbox.receipts(student, quiz)[-1:]
        if self._is_returned(quiz, student) and sitting.answered < earlier[0].time:
            return
        work = {f"{quiz}.ipynb": papers.as_notebook(course, quiz, sitting.paper)}
        if [work] != [*map(self._inbox.work, earlier)]:
            receipt = Receipt(now(), student, quiz, secrets.token_hex(4))
            self._inbox.store(receipt, work | {SECRET: secrets.token_hex(32).encode()}, queue=True)


def _words(code: str) -> list[str]:
    """Keyboards have several ways to type one accent or digit."""
    return unicodedata.normalize("NFKC", code).casefold().split()
