"""One request to the service, as a route sees it."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from readback.handins.inbox import Receipt
from readback.handins.policy import HandInPolicy, NotAllowed
from readback.service.callers import Caller
from readback.service.state import Service
from readback.submissions.submission import stamp

Json = dict[str, Any]


@dataclass(frozen=True)
class Call:
    """`query` has the rest of what follows the question mark."""

    service: Service
    now: HandInPolicy
    caller: Caller
    chapter: str
    body: bytes
    query: dict[str, str]

    @cached_property
    def student(self) -> str:
        """Empty for staff."""
        return self.now.student(self.caller.login) if self.caller.is_student else ""

    @cached_property
    def receipts(self) -> dict[str, list[Receipt]]:
        """By chapter. Also those from before they were on the roster, under their login."""
        return self.service.inbox.all_receipts(
            [self.student, self.caller.login] if self.student else []
        )

    def shown(self, receipt: Receipt) -> Json:
        due = self.now.arranged.due(receipt.assignment, self.student)
        return {
            "id": receipt.id,
            "time": iso(receipt.time),
            "timestamp": stamp(receipt.time).decode(),
            "late": bool(due and due.seconds_late(receipt.time)),
        }

    def sent(self, name: str, *kinds: type) -> Any:
        """A field of the body, which is a JSON object."""
        try:
            if type(value := json.loads(self.body)[name]) in kinds:
                return value
        except (ValueError, TypeError, KeyError, RecursionError):
            pass
        raise NotAllowed(f"The request has no {name!r} that can be used.")


def iso(moment: datetime | None) -> str | None:
    return moment.replace(tzinfo=UTC).isoformat() if moment else None
