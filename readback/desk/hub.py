"""What only a course on a Hub has: the terms of a hand-in, and predictions in a lecture."""

from datetime import UTC, datetime

from readback import api, messages
from readback.desk.visit import SAVED, Reply, Visit, link, whole_number
from readback.handins.inbox import Inbox
from readback.handins.policy import HandInPolicy, attempts_in


def live(visit: Visit) -> str:
    return visit.render("live", **live_facts(visit))


def live_facts(visit: Visit) -> dict[str, object]:
    tallies = api.live(visit.course, visit.chapter, visit["since"])
    if not tallies:
        raise api.Problem("This chapter has no predictions.")
    at = next((at for at, each in enumerate(tallies) if each.question.id == visit["question"]), 0)
    here = {"chapter": visit.chapter, "since": visit["since"]}
    return {"tallies": tallies, "at": at, "tally": tallies[at], "here": here}


def fromnow(visit: Visit) -> Reply:
    """From this press, however long the page has been open."""
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    return {"go": link("live", chapter=visit.chapter, question=visit["question"], since=now)}


def terms(visit: Visit) -> Reply:
    days = whole_number(visit["regrade_days"]) or 0
    wanted = api.Terms(visit["shown"], attempts_in(visit["attempts"]), days)
    api.set_terms(visit.course, visit.chapter, wanted)
    return {"reload": messages.terms(wanted)}


def attempts_of(visit: Visit, student: str) -> dict[str, int] | None:
    """None unless the chapter limits them."""
    if not (most := HandInPolicy(visit.course).attempts(visit.chapter, student)):
        return None
    return {"most": most, "used": len(Inbox(visit.course).receipts(student, visit.chapter))}


def attempts(visit: Visit) -> Reply:
    count = whole_number(visit["count"]) or 0
    api.give_attempts(visit.course, visit["student"], visit.chapter, count, visit.who)
    return SAVED


def tally(visit: Visit) -> Reply:
    return {"html": visit.render("tally", **live_facts(visit))}


PAGES = {"live": live}
ACTS = {act.__name__: act for act in (terms, attempts, tally, fromnow)}
