"""No LMS: a folder or a file for each student, and plain CSV."""

import re
from pathlib import Path

from readback.gradebook.people import as_id
from readback.lms.grades import Grades
from readback.lms.handins import DATE, HandIn, OwnedFile
from readback.lms.spreadsheets import Cell, Rows

HOW_TO_RETURN = "They cannot fetch from the exchange, so send each their own page."
WORDS = {"ungraded": "not graded yet", "to mark": "not marked yet", "excused": "excused"}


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


def feedback_files(name: str, pages: dict[str, Path]) -> dict[str, bytes]:
    return {f"{name}/{each}-feedback.html": path.read_bytes() for each, path in pages.items()}


def grade_rows(grades: Grades) -> Rows:
    """The last three columns are there only if somebody is excused, has a section, or waits."""
    waiting, excused = map(grades.chapters_by_student, ("to mark", "excused"))
    wanted = {
        "out_of": excused,
        "section": any(p.section for p in grades.people),
        "to_mark": waiting,
    }
    more, chapters = [name for name in wanted if wanted[name]], [c.chapter for c in grades.columns]
    rows: Rows = [["id", "last_name", "first_name", "email", *chapters, "total", *more]]
    for p in grades.people:
        scores = [(column.score(p.id), column.statuses[p.id].state) for column in grades.columns]
        cells: list[Cell] = [
            WORDS.get(state) if score is None else score for score, state in scores
        ]
        lacking = (each for each in cells if each in (WORDS["ungraded"], WORDS["to mark"]))
        total = next(lacking, sum(score or 0 for score, _ in scores))
        counted = [c for c in grades.columns if c.chapter not in excused.get(p.id, ())]
        facts: dict[str, Cell] = {
            "out_of": sum(column.points for column in counted),
            "section": p.section,
            "to_mark": " ".join(waiting.get(p.id, ())),
        }
        rows.append(
            [p.id, p.last_name, p.first_name, p.email, *cells, total, *map(facts.get, more)]
        )
    return rows
