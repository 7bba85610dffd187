"""The marks on students' course pages. No request waits for the record to be read.

A page gets what was last worked out for it. One thread works out again whatever has been looked at
and may be out of date, for many students at once, and rests so that hand-ins come first.
"""

import time
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, partial
from threading import Condition, Thread

from readback.handins.inbox import Inbox, Receipt
from readback.handins.policy import HandInPolicy
from readback.handins.results import HandInResult, record_of, summary
from readback.service import log

BATCH = 200
OLDEST_SECONDS = 120
"""A change to a master, or one made in PostgreSQL by the formgrader, is noticed after this."""
REST = {True: 0.5, False: 3.0}
"""Times the work that went before, by whether a page has nothing to show meanwhile."""


@dataclass(frozen=True)
class _Entry:
    """`about` is the hand-in and its terms. With others, the `result` must not be shown."""

    result: HandInResult
    about: object
    stamp: object
    read_at: float


class Board:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox, self._changed = inbox, Condition()
        self._entries: dict[tuple[str, str], _Entry] = {}
        self._wanted: dict[tuple[bool, str], dict[str, Receipt | None]] = defaultdict(dict)
        self._policy: HandInPolicy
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
            if entry and entry.about == _about(policy, student, chapter, receipt)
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
            self._policy, self._wanted[found is None, chapter][student] = policy, receipt
            self._changed.notify()
        return found, False

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted)
                is_urgent, chapter = turn = max(self._wanted, key=lambda each: each[0])
                queue, policy = [*self._wanted.pop(turn).items()], self._policy
                if queue[BATCH:]:
                    self._wanted[turn] = dict(queue[BATCH:])
            began = time.monotonic()
            self._read(policy, chapter, dict(queue[:BATCH]))
            rest = time.monotonic() - began
            with self._changed:
                self._changed.wait_for(
                    lambda: any(u for u, _ in self._wanted), rest * REST[is_urgent]
                )
            time.sleep(rest * REST[True] if is_urgent else 0)

    def _read(
        self, policy: HandInPolicy, chapter: str, receipts: dict[str, Receipt | None]
    ) -> None:
        record, began = cache(partial(record_of, policy, chapter, [*receipts])), time.monotonic()
        try:
            for student, receipt in receipts.items():
                about = _about(policy, student, chapter, receipt)
                found = summary(policy, self._inbox, student, chapter, receipt, record)
                self._entries[student, chapter] = _Entry(found, about, policy.stamp, began)
        except Exception as error:  # A master that is being edited can raise anything.
            log.error("No marks can be shown for %s: %s", chapter, error)
            time.sleep(1)


def _about(policy: HandInPolicy, student: str, chapter: str, receipt: Receipt | None) -> object:
    due = policy.arranged.due(chapter, student)
    return receipt, policy.shown(chapter, student), bool(due and due.is_past and not receipt)
