"""Who is in the class."""

from readback import api, messages
from readback.desk.visit import SAVED, Reply, Visit


def students(visit: Visit) -> str:
    return visit.render("students", people=api.students(visit.course))


def roster(visit: Visit) -> Reply:
    column, encoding = (visit[name].strip() or None for name in ("id_column", "encoding"))
    done = api.roster(visit.course, visit.upload("roster"), id_column=column, encoding=encoding)
    return {"reload": visit.in_words(*messages.enrolled(done))}


def drop(visit: Visit) -> Reply:
    (api.restore if visit["restore"] else api.drop)(visit.course, visit["student"])
    return SAVED


PAGES = {"students": students}
ACTS = {"roster": roster, "drop": drop}
