"""The forms that set an arrangement or a policy, and the check that none overwrites unseen."""

from collections.abc import Callable

from readback import api
from readback.desk.visit import SAVED, Reply, Visit, number
from readback.gradebook.lateness import EVERY_CHAPTER, MOST


def unless_changed(act: Callable[[Visit], Reply], visit: Visit) -> Reply:
    """A form from the `arrangement` macro names the `kinds` that it sets, and what it showed."""
    if not (kinds := visit["kinds"]):
        return act(visit)
    chapter = None if visit["chapter"] in ("", EVERY_CHAPTER) else visit.chapter
    with visit.desk.arranging:
        now = visit.arranged().version(kinds.split(","), chapter, visit["student"] or None)
        if visit["seen"] != now:
            raise api.Clash(
                "Not saved, since this was changed after you opened the page. Reload it to see how."
            )
        return act(visit)


def weigh(visit: Visit) -> Reply:
    weight = number(visit["weight"])
    api.weigh(visit.course, visit.chapter, 1 if weight is None else weight, visit.who)
    return SAVED


def droplowest(visit: Visit) -> Reply:
    api.set_drop_lowest(visit.course, visit["rule"], visit.who)
    return SAVED


def latepolicy(visit: Visit) -> Reply:
    wanted: dict[str, float | None] = {
        name: number(visit[name].strip().removesuffix("%")) for name in MOST
    }
    api.set_late_policy(visit.course, visit["chapter"] or None, by=visit.who, **wanted)
    return SAVED


def latedays(visit: Visit) -> Reply:
    api.set_late_days(visit.course, visit["student"], number(visit["days"]), visit.who)
    return SAVED


def missing(visit: Visit) -> Reply:
    points, reason = number(visit["points"]), visit["reason"]
    api.mark_missing(visit.course, visit["student"], visit.chapter, points, reason, visit.who)
    return SAVED


def extend(visit: Visit) -> Reply:
    if not (chapter := visit["chapter"]):
        raise api.Problem("Choose the chapter that this extension is for.")
    api.extend(visit.course, visit["student"], chapter, visit["until"], visit.who)
    which = "every chapter" if chapter == EVERY_CHAPTER else visit.chapter
    how = "is saved" if visit["until"].strip() else "is taken back"
    return {"reload": f"The extension for {which} {how}."}


def excuse(visit: Visit) -> Reply:
    api.excuse(visit.course, visit["student"], visit.chapter, visit["reason"], visit.who)
    return SAVED


def section(visit: Visit) -> Reply:
    api.set_section(visit.course, visit["student"], visit["section"], visit.who)
    return SAVED


ACTS = {
    act.__name__: act
    for act in (weigh, droplowest, latepolicy, latedays, missing, extend, excuse, section)
}
