"""What a student can ask for. No route takes a name or a time, so none can be another's."""

import json
from collections.abc import Callable

from readback.files import sha256, zipped
from readback.handins.costs import confirm
from readback.handins.inbox import Offer
from readback.handins.policy import NotAllowed
from readback.service.call import Call, Json
from readback.service.page import page, regrade, status
from readback.service.sitting import answer, clock, finish, paper, start
from readback.submissions.submission import stamp


def chapters(call: Call) -> Json:
    """Each hand-in lists its notebooks, with a hash of any feedback that has been returned."""
    inbox, found = call.service.inbox, []
    for name in inbox.released():
        handins = [
            {
                **call.shown(receipt),
                "feedback": {
                    book: returned and sha256(returned.read_bytes())
                    for book, returned in inbox.feedback(receipt).items()
                },
            }
            for receipt in call.receipts.get(name, [])
        ]
        found.append({"id": name, "files": [*inbox.handout(name)], "handins": handins})
    limit = max((call.now.room(name).mb for name in inbox.released()), default=0)
    return {"student": call.student, "limit_mb": limit, "chapters": found}


def handout(call: Call) -> bytes:
    files = call.service.inbox.handout(call.chapter)
    return zipped({name: path.read_bytes() for name, path in files.items()})


def feedback(call: Call) -> Json:
    return {
        stamp(receipt.time).decode(): {
            book: returned.read_text("utf-8")
            for book, returned in call.service.inbox.feedback(receipt).items()
            if returned
        }
        for receipt in call.receipts.get(call.chapter, [])
    }


def handin(call: Call) -> Json:
    """Work that would cost something is refused, until it comes with the `key` to that cost."""
    policy, student, chapter, inbox = call.now, call.student, call.chapter, call.service.inbox
    if not student:
        raise NotAllowed("You are on this course's staff, and only students hand in.")
    if inbox.handout_of(chapter).is_quiz:
        raise NotAllowed("A quiz hands itself in when your time is over.")
    earlier = call.receipts.get(chapter, [])

    def confirmed(offer: Offer) -> None:
        last = (
            call.service.board.look(policy, student, chapter, earlier[-1])[0] if earlier else None
        )
        is_returned = bool(earlier) and any(inbox.feedback(earlier[-1]).values())
        confirm(policy, offer, last.score if last else None, is_returned, call.query.get("key", ""))

    limits = policy.room(chapter), policy.attempts(chapter, student)
    notebook = call.query.get("notebook", "")
    taken = inbox.take(student, chapter, call.body, *limits, notebook=notebook, confirm=confirmed)
    return {**call.shown(taken), "is_new": taken not in earlier}


def predictions(call: Call) -> Json:
    try:
        sent = [*json.loads(call.body)]
    except (ValueError, TypeError, RecursionError):
        raise NotAllowed("Predictions are sent as a JSON list.") from None
    if call.student:
        call.service.ballot.add(call.student, call.chapter, sent)
    return {}


ROUTES: dict[tuple[str, str], Callable[[Call], Json | bytes]] = {
    **{
        ("GET", route.__name__): route
        for route in (chapters, handout, feedback, page, status, paper, clock)
    },
    **{
        ("POST", route.__name__): route
        for route in (handin, predictions, regrade, start, answer, finish)
    },
}
