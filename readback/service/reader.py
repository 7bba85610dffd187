"""Reading many students' results for the board, in a process that gives way to all the others.

Within the service's own process, that work would keep hand-ins waiting for Python's lock.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from readback.course.folder import Course
from readback.errors import Problem
from readback.handins.inbox import Inbox, Receipt
from readback.handins.policy import HandInPolicy
from readback.handins.results import HandInResult, record_of, summary
from readback.sandbox.policy import python_running

Receipts = dict[str, Receipt | None]
"""Each student's last, in one chapter."""
Results = dict[str, tuple[HandInResult, object]]
"""Each with what it is `about`."""
Read = Callable[[object, str, Receipts], Results]


def about(policy: HandInPolicy, student: str, chapter: str, receipt: Receipt | None) -> object:
    """A hand-in and its terms. A result that was worked out for others must not be shown."""
    due = policy.arranged.due(chapter, student)
    return receipt, policy.shown(chapter, student), bool(due and due.is_past and not receipt)


class Reader:
    """It reads the course's settings again for each new `stamp` of the service's."""

    def __init__(self, root: Path) -> None:
        self._root, self._stamp = root, object()

    def __call__(self, stamp: object, chapter: str, receipts: Receipts) -> Results:
        if stamp != self._stamp:
            self._policy = HandInPolicy(course := Course(self._root))
            self._inbox, self._stamp = Inbox(course), stamp
        policy, found = self._policy, Results()
        record = cache(partial(record_of, policy, chapter, [*receipts]))
        for student, receipt in receipts.items():
            terms = about(policy, student, chapter, receipt)
            found[student] = summary(policy, self._inbox, student, chapter, receipt, record), terms
        return found


class ReaderProcess:
    """The same, apart. It starts when it is first needed, and again if it has ended."""

    def __init__(self, root: Path) -> None:
        self._command = python_running(__name__, str(root))
        self._process: subprocess.Popen[bytes] | None = None

    def __call__(self, stamp: object, chapter: str, receipts: Receipts) -> Results:
        if not self._process or self._process.poll() is not None:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(self._command, stdin=pipe, stdout=pipe)
        assert self._process.stdin and self._process.stdout
        pickle.dump((stamp, chapter, receipts), self._process.stdin)
        self._process.stdin.flush()
        reply: Results | str = pickle.load(self._process.stdout)
        if isinstance(reply, str):
            raise Problem(reply)
        return reply


def main() -> None:
    """It ends with the service, whose pipe then closes."""
    os.nice(5)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A course's config may print.
    read = Reader(Path(sys.argv[1]))
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        asked = pickle.load(sys.stdin.buffer)
        try:
            reply: Results | str = read(*asked)
        except Exception as error:  # A master that is being edited can raise anything.
            reply = str(error)
        pickle.dump(reply, replies)
        replies.flush()
