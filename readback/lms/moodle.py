"""Moodle's files: its zip of submissions, and what it takes back."""

import re

from readback.flags import flag
from readback.gradebook.people import Person, as_id
from readback.lms import folder
from readback.lms.grades import Column, Grades
from readback.lms.handins import HandIn, OwnedFile
from readback.lms.spreadsheets import Cell, Rows

NAME = "Moodle"
HOW_TO_RETURN = "In the Moodle assignment, choose Upload multiple feedback files in a zip."
OPTIONAL_ID = "idnumber"
"""A roster's column that some people may have left blank."""
_MOODLE = re.compile(r"(?P<who>.*?)_(?P<key>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")


def placed(parts: list[str]) -> OwnedFile | None:
    if found := _MOODLE.fullmatch(parts[0]):
        name = "/".join(filter(None, [found["file"], *parts[1:]]))
        return HandIn("moodle", found["who"], found["key"]), name
    return None


def new_id(hand_in: HandIn) -> str:
    return as_id(hand_in.who, between="")


return_name = folder.return_name


def feedback_files(name: str, pages: dict[str, bytes]) -> dict[str, bytes]:
    return folder.feedback_files(f"{name}_assignsubmission_file_", pages)


def importable(grades: Grades) -> list[Person]:
    """Moodle cannot place a row whose identifying cell is blank, so there must be none."""
    people = [each for each in grades.people if each.email] or grades.people
    if without := [each.id for each in grades.people if not each.email and people[0].email]:
        grades.remarks.append(flag("no-email", students=", ".join(without)))
    grades.remarks.append(flag("moodle-mapping", column=_key(people)))
    return people


def _key(people: list[Person]) -> str:
    return "Email address" if all(each.email for each in people) else "Username"


def grade_cell(column: Column, student: str) -> Cell:
    return column.score(student)


def grade_rows(people: list[Person], columns: list[Column]) -> Rows:
    return [
        [_key(people), "First name", "Last name", *(each.chapter for each in columns)],
        *(
            [p.email or p.id, p.first_name, p.last_name, *(c.score(p.id) for c in columns)]
            for p in people
        ),
    ]
