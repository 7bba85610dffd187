"""What a student's course page is sent: their chapters, their marks and their regrade requests."""

from dataclasses import asdict

from readback.errors import Problem
from readback.gradebook.late_days import late_days_left
from readback.gradebook.record import Place
from readback.gradebook.tables import RequestRow
from readback.gradebook.totals import Score, add_up
from readback.handins import regrades
from readback.handins.policy import NotAllowed
from readback.handins.results import HandInResult, result
from readback.handins.work import Handout
from readback.service import log, sitting
from readback.service.call import Call, Json, iso
from readback.service.pace import Need


def page(call: Call) -> Json:
    """`again` is the seconds after which to ask again. There is a `total` once all is known."""
    policy, student, service = call.now, call.student, call.service
    handouts, cards, scores, is_settled = service.inbox.handouts(), [], dict[str, Score](), True
    for name in sorted({*handouts, *(policy.with_work if student else ())}):
        last = next(reversed(call.receipts.get(name, [])), None)
        found, is_current = service.board.look(policy, student, name, last)
        is_settled &= is_current
        if found and found.score:
            scores[name] = found.score
        if name in handouts or (found and found.score):
            cards.append(_card(call, name, handouts.get(name), found))
    total = add_up(scores, policy.arranged.drop_rules)
    is_known = student and all(each["state"] != "reading" for each in cards)
    need: Need = "nothing" if is_settled else "an update"
    if any(each["state"] in ("reading", "grading") for each in cards):
        need = "a mark"
    bank = policy.arranged.late_days(student) if student else 0
    return {
        "student": student,
        "chapters": cards,
        "total": asdict(total) if is_known else None,
        "late_days": {"all": bank, "left": late_days_left(policy.arranged, student)}
        if bank
        else None,
        "again": service.pace.again(call.caller.login, need),
    }


def _card(call: Call, name: str, handout: Handout | None, found: HandInResult | None) -> Json:
    """One with no `notebooks` has marks, and was not released through the Hub."""
    arranged, student = call.now.arranged, call.student
    asked = call.now.requests.get((student, name), [])
    card = {
        "id": name,
        "title": handout.title if handout else name,
        "notebooks": [*handout.notebooks] if handout else [],
        **_terms(call, name),
        **_marks(found),
        "weight": arranged.weight(name),
        "excused": bool(arranged.get("excuse", name, student)),
        "asked": len(asked),
        "answered": sum(each.reply is not None for each in asked),
    }
    if handout and handout.is_quiz:
        card["quiz"] = sitting.outline(call, name)
    return card


def _terms(call: Call, name: str) -> Json:
    due, receipts = call.now.arranged.due(name, call.student), call.receipts.get(name, [])
    return {
        "due": due and iso(due.own_deadline),
        "is_past": bool(due and due.is_past),
        "attempts": call.now.attempts(name, call.student),
        "used": len(receipts),
        **({"receipt": call.shown(receipts[-1])} if receipts else {}),
    }


def _marks(found: HandInResult | None) -> Json:
    return asdict(found) if found else {"state": "reading"}


def status(call: Call) -> Json:
    """One chapter in full, with its pages of feedback. Unlike `page`, this reads the record."""
    reply = _terms(call, call.chapter)
    if not (receipts := call.receipts.get(call.chapter)):
        return reply
    try:
        reply |= _marks(found := result(call.now, call.service.inbox, receipts[-1]))
        if (
            found.state in ("returned", "changed")
            or (call.student, call.chapter) in call.now.requests
        ):
            reply["regrades"] = _regrades(call)
    except Problem as problem:  # It is the instructor's to read, and may quote a master.
        log.error("No result can be shown for %s: %s", call.chapter, problem)
        reply.setdefault("state", "ungraded")
    return reply


def _regrades(call: Call) -> Json:
    course, whose = call.now.course, {"student": call.student, "assignment": call.chapter}
    chance = regrades.chance(course, **whose)
    return {
        "parts": [
            {
                **each.place._asdict(),
                "title": each.title,
                "points": each.points,
                "worth": each.worth,
            }
            for each in chance.parts
        ],
        "until": iso(chance.until),
        "left": chance.left,
        "closed": chance.closed,
        "most_characters": regrades.MOST_CHARACTERS,
        "requests": [
            _request(e, chance.titles) for e in regrades.regrade_requests(course, **whose)
        ],
    }


def _request(row: RequestRow, titles: dict[Place, str]) -> Json:
    facts = {name: getattr(row, name) for name in ("id", "points", "reason", "reply", "given")}
    return {
        **facts,
        "title": titles.get(Place(row.notebook, row.cell), row.cell),
        "at": iso(row.at),
    }


def regrade(call: Call) -> Json:
    if not call.receipts.get(call.chapter):
        raise NotAllowed("You have handed in nothing here, so there is no mark to ask about.")
    place = Place(call.sent("notebook", str), call.sent("cell", str))
    try:
        regrades.ask_regrade(
            call.now.course, call.student, call.chapter, place, call.sent("reason", str)
        )
    except NotAllowed:
        raise
    except Problem as problem:
        log.error("A regrade request was not taken: %s", problem)
        raise NotAllowed("The course is busy, and did not take it. Send it again soon.") from None
    return {}
