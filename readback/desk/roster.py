"""Who is in the class."""

import os
from collections.abc import Sequence
from pathlib import Path

from readback import api, messages
from readback.desk.visit import SAVED, Reply, Visit
from readback.gradebook.enrolling import Student
from readback.hub.layout import VARIABLE, read_hub


def students(visit: Visit) -> str:
    people = api.students(visit.course)
    return visit.render("students", people=people, obstacles=_obstacles(people))


def _obstacles(people: Sequence[Student]) -> list[str]:
    """What keeps people from logging in, if this desk is on a Hub of `hub setup`'s."""
    if not (root := os.environ.get(VARIABLE)):
        return []
    from readback.hub.members import obstacles  # It loads only on Unix.

    hub = read_hub(Path(root), staffs_copy=True)
    return obstacles(hub, [each for each in people if not each.dropped])


def roster(visit: Visit) -> Reply:
    column, encoding = (visit[name].strip() or None for name in ("id_column", "encoding"))
    done = api.roster(visit.course, visit.upload("roster"), id_column=column, encoding=encoding)
    return {"reload": visit.in_words(*messages.enrolled(done))}


def drop(visit: Visit) -> Reply:
    (api.restore if visit["restore"] else api.drop)(visit.course, visit["student"])
    return SAVED


PAGES = {"students": students}
ACTS = {"roster": roster, "drop": drop}
