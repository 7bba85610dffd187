"""The queue of regrade requests, each beside its answer, its rubric and its history."""

from typing import Any

from readback import api
from readback.desk.marking import question_of, seen_in
from readback.desk.visit import Reply, Visit, number, whole_number
from readback.gradebook.chapters import class_status
from readback.gradebook.tables import RequestRow
from readback.handins.regrades import MOST_CHARACTERS
from readback.marking.history import events
from readback.marking.questions import answer_in

ANSWERED_SHOWN = 50


def in_the_class(course: api.Course) -> list[RequestRow]:
    every = api.regrade_requests(course)
    dropped = {each.id for each in api.students(course) if each.dropped} if every else ()
    return [each for each in every if each.student not in dropped]


def regrades(visit: Visit) -> str:
    """The one that the address names, or else the one that has waited longest."""
    every = in_the_class(visit.course)
    waiting = [each for each in every if each.reply is None]
    named = (each for each in waiting if str(each.id) == visit["request"])
    chosen = next(named, waiting[0] if waiting else None)
    answered = sorted((e for e in every if e.replied_at), key=lambda each: str(each.replied_at))
    return visit.render(
        "regrades",
        waiting=waiting,
        answered=answered[::-1][:ANSWERED_SHOWN],
        chosen=chosen,
        about=chosen and _about(visit, chosen),
        most=MOST_CHARACTERS,
    )


def _about(visit: Visit, request: RequestRow) -> dict[str, Any]:
    """Empty if the part is no longer in the chapter."""
    has_master = request.assignment in visit.course.assignments()
    asked = api.questions(visit.course, request.assignment, tests=True) if has_master else []
    record = class_status(visit.course, request.assignment, [request.student]).record
    history = record.histories[request.student]
    for question in (each for each in asked if each.place == (request.notebook, request.cell)):
        if answer := answer_in(record, history, question):
            rubric, past = question.rubric(record), events(record, history, question.place)
            return {"answer": answer, "rubric": rubric, "events": past}
    return {}


def reply(visit: Visit) -> Reply:
    change = None
    if visit["seen"]:
        change = seen_in(visit, question_of(visit))[0], number(visit["score"])
    request = whole_number(visit["request"]) or 0
    if api.answer_regrade(visit.course, request, visit["reply"], change, visit.who):
        return {"reload": "The student now has your reply, and their feedback as it stands."}
    return {"reload": "The student now has your reply. Their latest work is yet to be returned."}


PAGES = {"regrades": regrades}
ACTS = {"reply": reply}
