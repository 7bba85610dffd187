"""What only a course on a Hub has: the terms of a hand-in, and predictions in a lecture."""

from datetime import UTC, datetime

from readback import api, messages
from readback.desk.visit import Reply, Visit
from readback.handins.policy import attempts_in


def live(visit: Visit) -> str:
    return visit.render("live", **live_facts(visit))


def live_facts(visit: Visit) -> dict[str, object]:
    tallies = api.live(visit.course, visit.chapter, visit["since"])
    if not tallies:
        raise api.Problem("This chapter has no predictions.")
    at = next((at for at, each in enumerate(tallies) if each.question.id == visit["question"]), 0)
    here = {"chapter": visit.chapter, "since": visit["since"]}
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    return {"tallies": tallies, "at": at, "tally": tallies[at], "here": here, "now": now}


def terms(visit: Visit) -> Reply:
    wanted = api.Terms(visit["shown"], attempts_in(visit["attempts"]))
    api.set_terms(visit.course, visit.chapter, wanted)
    return {"reload": messages.terms(wanted)}


def tally(visit: Visit) -> Reply:
    return {"html": visit.render("tally", **live_facts(visit))}


PAGES = {"live": live}
ACTS = {"terms": terms, "tally": tally}
