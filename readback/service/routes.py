"""What a student can ask for. No route takes a name or a time, so none can be another's."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from readback.errors import Problem
from readback.files import sha256, zipped
from readback.handins.inbox import Receipt
from readback.handins.policy import HandInPolicy, Terms
from readback.handins.results import result
from readback.service import log
from readback.service.callers import Caller
from readback.service.state import Service
from readback.submissions.submission import stamp

Json = dict[str, Any]


@dataclass(frozen=True)
class Call:
    service: Service
    now: HandInPolicy
    caller: Caller
    chapter: str
    body: bytes

    @property
    def student(self) -> str:
        return self.now.student(self.caller.login) if self.caller.is_student else ""

    @property
    def terms(self) -> Terms:
        return self.now.terms(self.chapter)

    def receipts(self, chapter: str) -> list[Receipt]:
        """Also those from before they were on the roster, which are under their login."""
        names = {self.student.casefold(), self.caller.login.casefold()} if self.student else ()
        return sorted(each for name in names for each in self.service.inbox.receipts(name, chapter))


def _iso(moment: datetime) -> str:
    return moment.replace(tzinfo=UTC).isoformat()


def _shown(call: Call, receipt: Receipt) -> Json:
    due = call.now.arranged.due(receipt.assignment, call.student)
    return {
        "id": receipt.id,
        "time": _iso(receipt.time),
        "timestamp": stamp(receipt.time).decode(),
        "late": bool(due and due.seconds_late(receipt.time)),
    }


def chapters(call: Call) -> Json:
    """Each hand-in lists its notebooks, with a hash of any feedback that has been returned."""
    inbox, found = call.service.inbox, []
    for name in inbox.released():
        handins = [
            {
                **_shown(call, receipt),
                "feedback": {
                    book: page and sha256(page.read_bytes())
                    for book, page in inbox.feedback(receipt).items()
                },
            }
            for receipt in call.receipts(name)
        ]
        found.append({"id": name, "files": [*inbox.handout(name)], "handins": handins})
    limit = max((call.now.room(name).mb for name in inbox.released()), default=0)
    return {"student": call.student, "limit_mb": limit, "chapters": found}


def handout(call: Call) -> bytes:
    files = call.service.inbox.handout(call.chapter)
    return zipped({name: path.read_bytes() for name, path in files.items()})


def status(call: Call) -> Json:
    due, receipts = call.now.arranged.due(call.chapter, call.student), call.receipts(call.chapter)
    reply: Json = {
        "is_student": call.caller.is_student,
        "due": due and _iso(due.own_deadline),
        "is_past": bool(due and due.is_past),
        "attempts": call.terms.attempts,
        "used": len(receipts),
    }
    if receipts:
        reply["receipt"] = _shown(call, receipts[-1])
        try:
            reply |= vars(result(call.now, call.service.inbox, receipts[-1]))
        except Problem as problem:  # It is the instructor's to read, and may quote a master.
            log.error("No result can be shown for %s: %s", call.chapter, problem)
            reply["state"] = "ungraded"
    return reply


def feedback(call: Call) -> Json:
    return {
        stamp(receipt.time).decode(): {
            book: page.read_text("utf-8")
            for book, page in call.service.inbox.feedback(receipt).items()
            if page
        }
        for receipt in call.receipts(call.chapter)
    }


def handin(call: Call) -> Json:
    if not call.student:
        raise Problem("You are on this course's staff, and only students hand in.")
    limit = call.now.room(call.chapter)
    taken = call.service.inbox.take(
        call.student, call.chapter, call.body, limit, call.terms.attempts
    )
    return _shown(call, taken)


def predictions(call: Call) -> Json:
    try:
        sent = [*json.loads(call.body)]
    except (ValueError, TypeError, RecursionError):
        raise Problem("Predictions are sent as a JSON list.") from None
    if call.student:
        call.service.ballot.add(call.student, call.chapter, sent)
    return {}


ROUTES: dict[tuple[str, str], Callable[[Call], Json | bytes]] = {
    **{("GET", route.__name__): route for route in (chapters, handout, status, feedback)},
    **{("POST", route.__name__): route for route in (handin, predictions)},
}
