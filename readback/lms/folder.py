"""No LMS: a folder or a file for each student, and plain CSV."""

import re

from readback.gradebook.people import as_id
from readback.lms.grades import Grades
from readback.lms.handins import DATE, HandIn, OwnedFile
from readback.lms.spreadsheets import Cell, Rows

HOW_TO_RETURN = "Send each their own page from it."
WORDS = {"ungraded": "not graded yet", "to mark": "not marked yet", "excused": "excused"}
EXTRAS = ("out_of", "section", "to_mark", "dropped", "late_days", "missing_work")


def placed(parts: list[str], assignment: str) -> OwnedFile | None:
    first, *rest = parts
    if rest:
        if rest[0] == assignment and rest[1:]:
            rest = rest[1:]
        elif rest[1:] and re.fullmatch(r"\d\d-[a-z-]+", rest[0]):
            return None
        return HandIn("folder", first), "/".join(rest)
    stem = re.sub(r"(\.answers)?\.\w+$", "", first)
    who = re.sub(DATE, "", stem.replace(assignment, "")).strip(" _-")
    return HandIn("folder", who or stem), first


def new_id(hand_in: HandIn) -> str:
    return as_id(hand_in.who, between="") if " " in hand_in.who else hand_in.who


def return_name(hand_in: HandIn) -> str:
    return f"{hand_in.who}_{hand_in.key}"


def feedback_files(name: str, pages: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{name}/{each}-feedback.html": page for each, page in pages.items()}


def grade_rows(grades: Grades) -> Rows:
    """Each column after `total` is there only if it tells something of somebody."""
    waiting = grades.chapters_by_student("to mark")
    whole = sum(column.points for column in grades.columns)
    rows: Rows = []
    extras: list[dict[str, Cell]] = []
    for p in grades.people:
        statuses = [column.statuses[p.id] for column in grades.columns]
        scores = [(column.score(p.id), column.statuses[p.id].state) for column in grades.columns]
        cells: list[Cell] = [
            WORDS.get(state) if score is None else score for score, state in scores
        ]
        lacking = [each for each in cells if each in (WORDS["ungraded"], WORDS["to mark"])]
        total = grades.total(p.id)
        last = lacking[0] if lacking else total.points
        rows.append([p.id, p.last_name, p.first_name, p.email, *cells, last])
        given = (f"{s.assignment}: {s.missing_mark.reason}" for s in statuses if s.missing_mark)
        extras.append(
            {
                "out_of": None if lacking else total.out_of,
                "section": p.section,
                "to_mark": " ".join(waiting.get(p.id, ())),
                "dropped": "" if lacking else " ".join(total.dropped),
                "late_days": sum(each.late_days for each in statuses),
                "missing_work": "; ".join(given),
            }
        )
    usual: dict[str, tuple[Cell, ...]] = {"out_of": (None, whole)}
    more = [n for n in EXTRAS if any(each[n] not in usual.get(n, ("", 0)) for each in extras)]
    chapters = [column.chapter for column in grades.columns]
    return [
        ["id", "last_name", "first_name", "email", *chapters, "total", *more],
        *([*row, *map(facts.get, more)] for row, facts in zip(rows, extras, strict=True)),
    ]
