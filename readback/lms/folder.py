"""No LMS: a folder or a file for each student, and plain CSV."""

import re
from pathlib import Path

from readback.gradebook.people import as_id
from readback.lms.handins import DATE, HandIn, Placed
from readback.lms.spreadsheets import Cell, Rows, Sheet

HOW_TO_RETURN = "They cannot fetch from the exchange, so send each their own page."
UNGRADED, EXCUSED = "not graded yet", "excused"


def placed(parts: list[str], assignment: str) -> Placed | None:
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
    return hyphenated(hand_in.who) if " " in hand_in.who else hand_in.who


def hyphenated(name: str) -> str:
    return as_id(name, between="")


def return_name(hand_in: HandIn) -> str:
    return f"{hand_in.who}_{hand_in.key}"


def feedback_files(name: str, pages: dict[str, Path]) -> dict[str, bytes]:
    return {f"{name}/{each}-feedback.html": path.read_bytes() for each, path in pages.items()}


def grade_rows(sheet: Sheet) -> Rows:
    """`out_of` is there only if somebody is excused, and `section` only if somebody has one."""
    more = ["out_of"] * bool(sheet.excused) + ["section"] * bool(sheet.sections)
    rows: Rows = [["id", "last_name", "first_name", "email", *sheet.points, "total", *more]]
    for p, scores in sheet.scores.items():
        cells = sheet.row(p, excused=EXCUSED, ungraded=UNGRADED)
        total = UNGRADED if UNGRADED in cells else sum(filter(None, scores))
        counted = sheet.points.keys() - sheet.excused.get(p.id, [])
        facts: dict[str, Cell] = {"section": sheet.sections.get(p.id, "")}
        facts["out_of"] = sum(sheet.points[chapter] for chapter in counted)
        rows.append(
            [p.id, p.last_name, p.first_name, p.email, *cells, total, *map(facts.get, more)]
        )
    return rows
