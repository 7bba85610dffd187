"""A quiz's routes. They send only what `Variant.shown` gives, and the student's own answers."""

from readback.errors import Problem
from readback.gradebook.tables import now
from readback.grading.papers import Paper
from readback.handins.policy import NotAllowed
from readback.masters.quiz import question_title
from readback.service import log
from readback.service.call import Call, Json, iso
from readback.term.quiz_times import schedule_in


def outline(call: Call, quiz: str) -> Json:
    """`state` is waiting, open or closed until they start, and then running or over."""
    schedule, sittings = schedule_in(call.now.arranged, quiz, call.student), call.service.sittings
    started = sittings.of(quiz, call.student) if call.student else None
    left = sittings.seconds_left(call.now, quiz, call.student) if started else 0
    if started:
        state = "running" if left else "over"
    elif not schedule or now() < schedule.opens:
        state = "waiting"
    else:
        state = "open" if now() < schedule.closes else "closed"
    return {
        "state": state,
        "seconds_left": left,
        "opens": schedule and iso(schedule.opens),
        "minutes": schedule and schedule.minutes,
        "opens_in": schedule and (schedule.opens - now()).total_seconds(),
        "closes_in": schedule and (schedule.closes - now()).total_seconds(),
        "has_code": bool(schedule and schedule.code),
    }


def clock(call: Call) -> Json:
    """Its `answers` are those that are on disk. What is `taken_out` counts for nobody."""
    sitting = call.service.sittings.of(call.chapter, _student(call))
    return {
        **outline(call, call.chapter),
        "answers": sitting.answers if sitting else {},
        "taken_out": sitting.taken_out if sitting else [],
    }


def paper(call: Call) -> Json:
    """The questions, for only as long as they can be answered."""
    reply, sitting = clock(call), call.service.sittings.of(call.chapter, call.student)
    asked = sitting.questions if sitting and reply["state"] == "running" else {}
    reply["questions"] = [
        {"cell": cell, "title": question_title(cell), **each.variant.shown()}
        for cell, each in asked.items()
    ]
    return reply


def start(call: Call) -> Json:
    def draw(student: str) -> Paper:
        try:
            return call.service.drawer(call.chapter)(student)
        except Problem as problem:  # It is the instructor's to read.
            log.error("No paper can be drawn for %s: %s", call.chapter, problem)
            raise NotAllowed(
                "This quiz has a fault, so it has not started. Tell your instructor."
            ) from None

    call.service.sittings.start(
        call.now, call.chapter, _student(call), call.sent("code", str), draw
    )
    return paper(call)


def answer(call: Call) -> Json:
    given = call.sent("cell", str), call.sent("answer", int, float)
    call.service.sittings.answer(call.now, call.chapter, _student(call), *given)
    return clock(call)


def finish(call: Call) -> Json:
    call.service.sittings.finish(call.now, call.chapter, _student(call))
    return clock(call)


def _student(call: Call) -> str:
    if not call.student:
        raise NotAllowed("Only students sit a quiz. You can see anybody's paper at the desk.")
    return call.service.sittings.follow_roster(call.now, call.chapter, call.caller.login)
