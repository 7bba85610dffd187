"""No LMS: a folder or a file for each student, and plain CSV."""

import re
from pathlib import Path

from readback.lms.handins import DATE, HandIn, Placed
from readback.lms.spreadsheets import Rows, Sheet

HOW_TO_RETURN = "They cannot fetch from the exchange, so send each their own page."
UNGRADED = "not graded yet"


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
    return re.sub(r"\W+", "-", name.casefold()).strip("-")


def return_name(hand_in: HandIn) -> str:
    return f"{hand_in.who}_{hand_in.key}"


def feedback_files(name: str, pages: dict[str, Path]) -> dict[str, bytes]:
    return {f"{name}/{each}-feedback.html": path.read_bytes() for each, path in pages.items()}


def grade_rows(sheet: Sheet) -> Rows:
    rows: Rows = [["id", "last_name", "first_name", "email", *sheet.points, "total"]]
    for p, scores in sheet.scores.items():
        waits, pairs = sheet.ungraded.get(p.id, []), zip(sheet.points, scores, strict=True)
        cells = [UNGRADED if chapter in waits else score for chapter, score in pairs]
        total = UNGRADED if waits else sum(filter(None, scores))
        rows.append([p.id, p.last_name, p.first_name, p.email, *cells, total])
    return rows
