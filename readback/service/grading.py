"""The service's grader: a process of its own, so that hand-ins are taken whatever becomes of it."""

import asyncio
import logging
import os
import sys
import time
from pathlib import Path
from threading import Thread

from readback import api
from readback.gradebook.database import keep_copy
from readback.handins.inbox import Inbox, Receipt
from readback.sandbox.policy import python_running
from readback.service import LOG_FORMAT, log

BATCH = 200
"""The course's lock is given up after so many, so that staff get their turn."""
PAUSE_SECONDS = 0.1
COPY_SECONDS = 60
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 15, 3600


async def keep_running(root: Path) -> None:
    """Start the process, and start it again whenever it ends."""
    # It has no use for the Hub's tokens. Graded code gets none of this environment either.
    env = {k: v for k, v in os.environ.items() if not k.startswith(("JUPYTERHUB_", "JPY_"))}
    while True:
        process = await asyncio.create_subprocess_exec(
            *python_running(__name__, str(root)), env=env, stdin=asyncio.subprocess.PIPE
        )
        log.error("Grading ended with %d. Hand-ins are still taken.", await process.wait())
        await asyncio.sleep(5)


class Queue:
    """Work that could not be graded keeps its place, and is tried again ever less often."""

    def __init__(self, root: Path) -> None:
        self._root, self._inbox = root, Inbox(api.Course(root))
        self._put_off: dict[Receipt, tuple[float, float]] = {}

    def grade_some(self) -> None:
        now = time.monotonic()
        ready = [each for each in self._inbox.waiting() if self._put_off.get(each, (0,))[0] <= now]
        if not (batch := [e for e in ready if e.assignment == ready[0].assignment][:BATCH]):
            return
        try:
            failed = self._grade(batch)
        except Exception as error:  # A master that is being edited can raise anything.
            log.error("%s is not being graded: %s", batch[0].assignment, error)
            failed = {each.student for each in batch}
        for receipt in batch:
            pause = self._put_off.pop(receipt, (0, FIRST_RETRY_SECONDS / 2))[1]
            if receipt.student in failed:
                pause = min(2 * pause, LAST_RETRY_SECONDS)
                self._put_off[receipt] = time.monotonic() + pause, pause
            else:
                self._inbox.done(receipt)

    def _grade(self, batch: list[Receipt]) -> set[str]:
        course, students = api.Course(self._root), {each.student for each in batch}
        summary = api.grade(course, batch[0].assignment, only=students)
        for student, why in summary.ungraded.items():
            log.warning("%s, %s: %s", summary.assignment, student, why)
        return set(summary.ungraded)


def look_after(root: Path) -> None:
    """Grade what waits, and copy the gradebook now and then for the formgrader's marks."""
    queue, copied_at = Queue(root), time.monotonic()
    while True:
        time.sleep(PAUSE_SECONDS)
        queue.grade_some()
        if time.monotonic() - copied_at >= COPY_SECONDS:
            try:
                keep_copy(api.Course(root))
            except Exception as error:  # A config that is being edited can raise anything.
                log.error("The gradebook was not copied: %s", error)
            copied_at = time.monotonic()


def _end_with_the_service() -> None:
    sys.stdin.read()
    os._exit(0)  # A run of grading can be killed anywhere.


def main() -> None:
    logging.basicConfig(format=LOG_FORMAT)
    Thread(target=_end_with_the_service, daemon=True).start()
    os.nice(5)
    look_after(Path(sys.argv[1]))
