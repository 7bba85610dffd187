"""What the service keeps in memory. All of it can be read again from the course."""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from threading import Lock

from readback.course import exchange
from readback.course.folder import Course
from readback.errors import Problem
from readback.handins.inbox import Inbox
from readback.handins.live import Ballot
from readback.handins.policy import HandInPolicy
from readback.plugins.collect import Collect
from readback.service import log

FRESH_SECONDS = 2.0
PATIENCE_SECONDS = 0.4


def _policy(course: Course) -> HandInPolicy:
    policy = HandInPolicy(course)
    course.patience = 1  # A student's panel must not hold up the threads that take hand-ins.
    return policy


class Service:
    def __init__(self, root: Path) -> None:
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
