"""The marks on students' course pages. No request waits for the record to be read.

A page gets what was last worked out for it. Whatever has been looked at and may be out of date is
worked out again, for many students at once. What no page can show yet goes first.
"""

import time
from collections import defaultdict
from dataclasses import dataclass
from threading import Condition, Thread

from readback.handins.inbox import Inbox, Receipt
from readback.handins.policy import HandInPolicy
from readback.handins.results import HandInResult
from readback.service import log
from readback.service.reader import Read, Receipts, about

BATCH = 200
OLDEST_SECONDS = 120
"""A change to a master, or one made in PostgreSQL by the formgrader, is noticed after this."""
REST = 2
"""After it has brought pages up to date, it rests for so many times as long."""


@dataclass(frozen=True)
class _Entry:
    result: HandInResult
    about: object
    stamp: object
    read_at: float


class Board:
    def __init__(self, inbox: Inbox, read: Read) -> None:
        self._inbox, self._read, self._changed = inbox, read, Condition()
        self._entries: dict[tuple[str, str], _Entry] = {}
        self._wanted: dict[tuple[bool, str], Receipts] = defaultdict(dict)
        self._stamp: object = None
        Thread(target=self._work, daemon=True).start()

    def look(
        self, policy: HandInPolicy, student: str, chapter: str, receipt: Receipt | None
    ) -> tuple[HandInResult | None, bool]:
        """The result, if one is known, and whether it is up to date."""
        if not (student and (receipt or chapter in policy.with_work)):
            return HandInResult("none"), True
        entry = self._entries.get((student, chapter))
        found = (
            entry.result
            if entry and entry.about == about(policy, student, chapter, receipt)
            else None
        )
        if receipt and (not found or found.state == "grading"):
            is_shown = policy.shown(chapter, student) != "receipt"
            if is_shown and self._inbox.is_waiting(receipt):
                return HandInResult("grading"), False
            found = None
        is_recent = entry and time.monotonic() - entry.read_at < OLDEST_SECONDS
        if found and entry and is_recent and entry.stamp == policy.stamp:
            return found, True
        with self._changed:
            self._stamp, self._wanted[found is None, chapter][student] = policy.stamp, receipt
            self._changed.notify()
        return found, False

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted)
                is_urgent, chapter = turn = max(self._wanted, key=lambda each: each[0])
                queue, stamp = [*self._wanted.pop(turn).items()], self._stamp
                if queue[BATCH:]:
                    self._wanted[turn] = dict(queue[BATCH:])
            began = time.monotonic()
            try:
                for student, found in self._read(stamp, chapter, dict(queue[:BATCH])).items():
                    self._entries[student, chapter] = _Entry(*found, stamp, began)
            except Exception as error:
                log.error("No marks can be shown for %s: %s", chapter, error)
                time.sleep(1)
            rest = 0 if is_urgent else REST * (time.monotonic() - began)
            with self._changed:
                self._changed.wait_for(lambda: any(each[0] for each in self._wanted), rest)
