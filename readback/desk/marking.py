"""Marking by question. The page is loaded once, and each act replies with the next card."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from readback import api
from readback.desk.visit import File, Reply, Visit, number
from readback.gradebook.chapters import class_status
from readback.gradebook.saved_comments import paragraphs, saved_comments
from readback.grading.feedback import feedback_page
from readback.grading.marks import Marks
from readback.marking import likeness
from readback.marking.history import answer_history
from readback.marking.rubric_edits import preview_rubric
from readback.term.pages import outcome_of

MAX_REUSED = 40
MIN_TO_DEAL_AHEAD = 10
"""Near the end of a pile, holding a second card would leave other markers with none."""


def question_of(visit: Visit) -> api.Question:
    return api.question(visit.course, visit.chapter, visit["question"])


def seen_in(visit: Visit, question: api.Question) -> list[api.Seen]:
    """Each is sent as `key:version`, and one to undo as `key:version:act`."""
    parts = ([*each.split(":"), "", ""] for field in visit.all("seen") for each in field.split())
    if not (seen := [api.Seen(question, p[0], p[1], int(number(p[2]) or 0)) for p in parts]):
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


def _card(visit: Visit, keys: Sequence[str] = ()) -> Reply:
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
        if not free:  # What they have open elsewhere may be in a browser that has since died.
            own = {key for key, who in taken.items() if who == visit.who} - skipped
            free = [each for each in waiting if each.key in own]
        by_key = {each.key: each for each in pile.answers}
        chosen = [by_key[key] for key in keys if key in by_key]
        among = [each for each in mine if each.state == "blank"] if visit["blank"] else free
        if chosen:
            group = likeness.regroup(chosen)
        else:
            alone = visit["alone"] and not visit["blank"]
            group = likeness.group(among[0], [] if alone else among) if among else []
        shown = [each for wording in group for each in wording]
        desk.claim(visit["tab"], visit.who, about, [*in_hand, *(each.key for each in shown)])
    facts: dict[str, Any] = {"group": group, "names": _names(visit)}
    facts["apart"] = max(len(keys) - len(shown), 0) if chosen else 0
    facts["taken"] = Counter(taken[each.key] for each in shown or waiting if each.key in taken)
    if shown:
        first = shown[0]
        result = first.result if first.pictures or first.is_unsure else None
        outcome = outcome_of(course, question.master, first.held.student, result)
        facts["pictures"] = outcome.pictures.get(question.name, {})
        facts["around"] = outcome.around.get(question.name, [])
        has_history = len(shown) == 1 and first.has_history
        facts["events"] = has_history and answer_history(course, question, first.held.student)
        others = [each for each in pile.answers if each is not first]
        facts["copies"] = likeness.copies(first, others)
        used = paragraphs(each.held.comment for each in pile.answers).most_common()
        saved = saved_comments(course, question.master.assignment, question.place)
        facts["comments"] = [*dict.fromkeys([*(text for text, _ in used), *saved])][:MAX_REUSED]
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
        raise api.Problem("Give a mark first. For no points, choose None.")
    seen = seen_in(visit, question)
    given = api.Mark(ticks, adjust, visit["comment"], visit["rubric"])
    try:
        done = api.mark(visit.course, [(each, given) for each in seen], visit.who)
    except api.Clash as clash:
        return _refused(visit, [each.key for each in seen], clash)
    card = {} if visit["has_next"] else _card(visit)
    return {**card, "saved": " ".join(f"{each.key}:{each.version}:{each.act}" for each in done)}


def _refused(visit: Visit, keys: Sequence[str], clash: api.Clash) -> Reply:
    """The same answers as they are now. The page knows what its marker saw of them."""
    return {**_card(visit, keys), "clash": str(clash)}


def undo(visit: Visit) -> Reply:
    seen = seen_in(visit, question_of(visit))
    keys = [each.key for each in seen]
    try:
        api.undo_marks(visit.course, seen, visit.who)
    except api.Clash as clash:
        return _refused(visit, keys, clash)
    return _card(visit, keys)


def rubric(visit: Visit) -> Reply:
    """An edit that reaches any mark is first shown, and saved only as it was `previewed`."""
    course, question, items = visit.course, question_of(visit), [*_items(visit)]
    try:
        edit = preview_rubric(course, question, items, visit["rubric"])
        if edit.reached and visit["previewed"] != edit.version:
            return {"preview": visit.render("reached", edit=edit, names=_names(visit))}
        changed = api.set_rubric(course, question, items, visit["rubric"], edit.version)
    except api.Clash as clash:
        return _refused(visit, visit["keys"].split(), clash)
    return {**deal(visit), "changed": changed}


def _items(visit: Visit) -> Iterator[api.Item]:
    rows = zip(visit.all("words"), visit.all("points"), visit.all("id"), strict=False)
    for typed, points, known in rows:
        if words := " ".join(typed.split()):
            if (worth := number(points)) is None:
                raise api.Problem(f"“{words[:60]}” has no points. If it is worth none, type 0.")
            yield api.Item(words, worth, int(number(known) or 0))


def leave(visit: Visit) -> Reply:
    with visit.desk.lock:
        visit.desk.claim(visit["tab"], "", ("", ""), ())
    return {}


PAGES: dict[str, Callable[[Visit], str | File]] = {"mark": mark, "answers": answers, "whole": whole}
ACTS: dict[str, Callable[[Visit], Reply]] = {
    act.__name__: act for act in (deal, save, undo, rubric, leave)
}
