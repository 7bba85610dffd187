"""Marking by question. The page is loaded once, and each act replies with the next card."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from readback import api
from readback.desk.visit import File, Reply, Visit, number
from readback.gradebook.chapters import class_status
from readback.grading.feedback import feedback_page
from readback.grading.marks import Marks
from readback.marking import likeness
from readback.term.pages import outcome_of

MAX_REUSED = 40
MIN_TO_DEAL_AHEAD = 10
"""Near the end of a pile, holding a second card would leave other markers with none."""


def question_of(visit: Visit) -> api.Question:
    return api.question(visit.course, visit.chapter, visit["question"])


def seen_in(visit: Visit, question: api.Question) -> list[api.Seen]:
    pairs = (each.partition(":") for field in visit.all("seen") for each in field.split())
    if not (seen := [api.Seen(question, key, version) for key, _, version in pairs]):
        raise api.Problem("No answer is chosen.")
    return seen


def _names(visit: Visit) -> dict[str, str]:
    """Empty unless they are asked for, so that a page with names hidden holds none."""
    people = api.students(visit.course) if visit["names"] else []
    return {each.id: f"{each.name} ({each.id})" if each.name else each.id for each in people}


def mark(visit: Visit) -> str:
    sections = sorted({each.section for each in api.students(visit.course)} - {""})
    return visit.render("mark", question=question_of(visit), sections=sections)


def answers(visit: Visit) -> str:
    pile = api.pile(visit.course, question_of(visit))
    return visit.render("answers", pile=pile, names=_names(visit))


def whole(visit: Visit) -> File:
    """All of one student's work, for an answer that is in no one cell, without their id."""
    pile = api.pile(visit.course, question := question_of(visit))
    for answer in (each for each in pile.answers if each.key == visit["key"]):
        outcome = outcome_of(visit.course, question.master, answer.held.student, answer.result)
        student, master = answer.held.student, question.master
        status = class_status(visit.course, master.assignment, [student]).students[student]
        held = status.marks.get(master.name, Marks())
        marks = Marks(held.scores, waiting=held.waiting)
        page = feedback_page(question.master, "a student", outcome, marks)
        return File("work.html", page.encode("utf-8", "replace"), show=True)
    raise api.Problem("That answer is no longer there.")


def _card(visit: Visit, keys: Sequence[str] = (), clash: str = "") -> Reply:
    """These answers, or else the next that nobody has open, with those that are like it.

    A page asks for its next card ahead of time, naming those `in_hand`, which count as marked.
    """
    course, desk, question = visit.course, visit.desk, question_of(visit)
    about, skipped = (question.master.assignment, question.id), {*visit["skipped"].split()}
    with desk.lock:
        pile = api.pile(course, question)
        mine = [each for each in pile.answers if visit["section"] in ("", each.section)]
        in_hand = {*visit["in_hand"].split()}
        waiting = [each for each in mine if each.held.waiting and each.key not in in_hand]
        taken = desk.claimed(about, but=visit["tab"])
        free = [each for each in waiting if each.key not in taken and each.key not in skipped]
        if in_hand and len(free) < MIN_TO_DEAL_AHEAD:
            return {}
        by_key = {each.key: each for each in pile.answers}
        chosen = [by_key[key] for key in keys if key in by_key]
        if visit["blank"]:
            chosen = [each for each in mine if each.state == "blank"]
        among = chosen or free
        alone = visit["alone"] and not chosen
        group = likeness.group(among[0], [] if alone else among) if among else []
        shown = [each for wording in group for each in wording]
        desk.claim(visit["tab"], visit.who, about, [*in_hand, *(each.key for each in shown)])
    facts: dict[str, Any] = {"group": group, "clash": clash, "names": _names(visit)}
    facts["taken"] = Counter(taken[each.key] for each in shown or waiting if each.key in taken)
    if shown:
        first = shown[0]
        result = first.result if first.pictures or first.is_unsure else None
        outcome = outcome_of(course, question.master, first.held.student, result)
        facts["pictures"] = outcome.pictures.get(question.name, {})
        facts["around"] = outcome.around.get(question.name, [])
        others = [each for each in pile.answers if each is not first]
        facts["copies"] = likeness.copies(first, others)
        comments = (part for each in pile.answers for part in each.held.comment.split("\n\n"))
        facts["comments"] = [
            text for text, _ in Counter(filter(None, comments)).most_common(MAX_REUSED)
        ]
    counts = {"total": len(mine), "left": len(waiting)}
    counts["skipped"] = sum(each.key in skipped for each in waiting)
    counts["blank"] = sum(each.state == "blank" for each in mine)
    return {"html": visit.render("card", pile=pile, likeness=likeness, **facts, **counts)}


def deal(visit: Visit) -> Reply:
    return _card(visit, visit["keys"].split())


def save(visit: Visit) -> Reply:
    question, adjust = question_of(visit), number(visit["adjust"])
    ticks = [int(number(each) or 0) for each in visit.all("tick")]
    if not ticks and adjust is None:
        raise api.Problem("Give a mark first. For no points, press 0.")
    seen = seen_in(visit, question)
    given = api.Mark(ticks, adjust, visit["comment"], visit["rubric"])
    try:
        done = api.mark(visit.course, [(each, given) for each in seen], visit.who)
    except api.Clash as clash:
        now = {each.key: each.seen for each in api.pile(visit.course, question).answers}
        changed = [each.key for each in seen if now.get(each.key) != each]
        keys = changed[:1] or [each.key for each in seen]
        said = "Its mark or its text changed while you had it open. Here it is now."
        card = _card(visit, keys, "answer" if changed else "rubric")
        return {**card, "clash": said if changed else str(clash)}
    card = {} if visit["has_next"] else _card(visit)
    return {**card, "saved": " ".join(f"{each.key}:{each.version}" for each in done)}


def undo(visit: Visit) -> Reply:
    seen = seen_in(visit, question_of(visit))
    api.undo_marks(visit.course, seen, visit.who)
    return _card(visit, [each.key for each in seen])


def rubric(visit: Visit) -> Reply:
    rows = zip(visit.all("words"), visit.all("points"), visit.all("id"), strict=False)
    items = [
        api.Item(" ".join(words.split()), number(points) or 0, int(number(known) or 0))
        for words, points, known in rows
        if words.strip()
    ]
    changed = api.set_rubric(visit.course, question_of(visit), items, visit["rubric"])
    return {**deal(visit), "changed": changed}


def leave(visit: Visit) -> Reply:
    with visit.desk.lock:
        visit.desk.claim(visit["tab"], "", ("", ""), ())
    return {}


PAGES: dict[str, Callable[[Visit], str | File]] = {"mark": mark, "answers": answers, "whole": whole}
ACTS: dict[str, Callable[[Visit], Reply]] = {
    act.__name__: act for act in (deal, save, undo, rubric, leave)
}
