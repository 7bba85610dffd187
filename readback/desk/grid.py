"""The page of the whole class. Its address says how it is sorted and filtered."""

import math
from collections.abc import Callable
from typing import Any

from readback import api
from readback.desk.visit import Reply, Visit

ROWS = 100
"""On one page, since a browser is slow to lay out a large table."""


def page(visit: Visit) -> str:
    """At once, with all that the record holds. Its script then asks for `lookforwork`."""
    return visit.render("class", **_facts(visit, api.grid(visit.course, look_for_work=False)))


def lookforwork(visit: Visit) -> Reply:
    return {"html": visit.render("grid", **_facts(visit, api.grid(visit.course)))}


def _facts(visit: Visit, grid: api.Grid) -> dict[str, Any]:
    view = {name: visit[name] for name in ("section", "behind", "sort", "down")}
    rows = [each for each in grid.rows if view["section"] in ("", each.student.section)]
    behind = [each for each in rows if each.behind]
    rows = _sorted(behind if view["behind"] else rows, view["sort"], down=bool(view["down"]))
    pages = max(math.ceil(len(rows) / ROWS), 1)
    at = min(max(int(typed) if (typed := visit["at"][:6]).isdecimal() else 1, 1), pages)
    return {
        "grid": grid,
        "view": view,
        "sections": sorted({each.student.section for each in grid.rows} - {""}),
        "has_bank": any(each.late_days_left is not None for each in grid.rows),
        "behind": len(behind),
        "count": len(rows),
        "rows": rows[(at - 1) * ROWS : at * ROWS],
        "at": at,
        "pages": pages,
    }


def _sorted(rows: list[api.GridRow], by: str, *, down: bool) -> list[api.GridRow]:
    """Those with nothing in that column come last either way."""

    def name(row: api.GridRow) -> tuple[str, ...]:
        who = row.student
        return tuple(map(str.casefold, (who.last_name or who.name or who.id, who.name, who.id)))

    def mark(row: api.GridRow) -> float | None:
        cell = row.cells.get(by.removeprefix("in:"))
        return cell.score.points if cell and cell.score else None

    keys: dict[str, Callable[[api.GridRow], Any]] = {
        "": name,
        "section": lambda row: row.student.section or None,
        "total": lambda row: row.total.share,
        "days": lambda row: row.late_days_left,
    }
    key, rows = keys.get(by, mark), sorted(rows, key=name)
    having = sorted((each for each in rows if key(each) is not None), key=key, reverse=down)
    return having + [each for each in rows if key(each) is None]
