"""What the service keeps in memory. All of it can be read again from the course."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from threading import Lock

from readback.course import exchange
from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.tables import now
from readback.grading.papers import Paper
from readback.handins.inbox import Inbox
from readback.handins.live import Ballot
from readback.handins.policy import HandInPolicy
from readback.handins.sittings import Sittings
from readback.plugins.collect import Collect
from readback.quiz.drawing import drawer
from readback.service import log
from readback.service.board import Board
from readback.service.pace import Pace
from readback.service.reader import Read, Reader
from readback.term.quiz_times import schedule_in

FRESH_SECONDS = 2.0
PATIENCE_SECONDS = 0.4


def _policy(course: Course) -> HandInPolicy:
    policy = HandInPolicy(course)
    course.patience = 1  # A student's panel must not hold up the threads that take hand-ins.
    return policy


class Service:
    def __init__(self, root: Path, read: Read | None = None) -> None:
        self.root = root
        course = Course(root)
        collect = exchange.step(course, "collect", "*")
        if not (course.directory.course_id and isinstance(collect, Collect)):
            raise Problem(
                "The service needs a course id and Readback's own exchange. In nbgrader_config.py, "
                "set c.CourseDirectory.course_id and take out any ExchangeFactory.collect line."
            )
        self.inbox = Inbox(course)
        self.ballot = Ballot(course, self.inbox)
        self.board, self.pace, self.sittings = (
            Board(self.inbox, read or Reader(root)),
            Pace(),
            Sittings(self.inbox),
        )
        self._drawers: dict[str, Callable[[str], Paper]] = {}
        self._now, self._read_at = _policy(course), time.monotonic()
        self._reader, self._lock = ThreadPoolExecutor(1), Lock()
        self._reading: Future[None] | None = None

    @property
    def now(self) -> HandInPolicy:
        """While the gradebook is busy or the settings are broken, the last that could be read."""
        with self._lock:
            begun, idle = None, not self._reading or self._reading.done()
            if idle and time.monotonic() - self._read_at > FRESH_SECONDS:
                begun = self._reading = self._reader.submit(self._read)
        if begun:
            wait([begun], PATIENCE_SECONDS)
        return self._now

    def _read(self) -> None:
        try:
            self._now = _policy(Course(self.root))
        except Exception as error:
            log.error("Hand-ins are taken on the terms that were last read. %s", error)
        self._read_at = time.monotonic()

    def drawer(self, quiz: str) -> Callable[[str], Paper]:
        return self._drawers.get(quiz) or drawer(self._now.course, quiz)

    def watch_quizzes(self) -> None:
        """Look after the sittings, and have the open quizzes' generators loaded."""
        while True:
            time.sleep(1)
            try:
                if quizzes := [name for name, e in self.inbox.handouts().items() if e.is_quiz]:
                    self.sittings.look_after(policy := self.now)
                    self._drawers = dict(_drawers(policy, quizzes))
            except Exception as error:
                log.error("Finished quizzes are not being handed in: %s", error)
                time.sleep(10)


def _drawers(
    policy: HandInPolicy, quizzes: list[str]
) -> Iterator[tuple[str, Callable[[str], Paper]]]:
    for quiz in quizzes:
        schedule = schedule_in(policy.arranged, quiz)
        if schedule and schedule.opens - timedelta(minutes=1) < now() < schedule.closes:
            with suppress(Problem):  # Whoever starts it is told.
                yield quiz, drawer(policy.course, quiz)
