"""Moodle's files: its zip of submissions, and what it takes back."""

import re
from pathlib import Path

from readback.flags import flag
from readback.lms import folder
from readback.lms.handins import HandIn, Placed
from readback.lms.spreadsheets import Rows, Sheet

HOW_TO_RETURN = "In the Moodle assignment, choose Upload multiple feedback files in a zip."
FOR_NAMESAKES = "Give Moodle's grading worksheet with --worksheet"
OPTIONAL_ID = "idnumber"
"""A roster's column that some people may have left blank."""
_MOODLE = re.compile(r"(?P<who>.*?)_(?P<key>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")


def placed(parts: list[str]) -> Placed | None:
    if found := _MOODLE.fullmatch(parts[0]):
        name = "/".join(filter(None, [found["file"], *parts[1:]]))
        return HandIn("moodle", found["who"], found["key"]), name
    return None


def new_id(hand_in: HandIn) -> str:
    return folder.hyphenated(hand_in.who)


def return_name(hand_in: HandIn) -> str:
    return f"{hand_in.who}_{hand_in.key}"


def feedback_files(name: str, pages: dict[str, Path]) -> dict[str, bytes]:
    return folder.feedback_files(f"{name}_assignsubmission_file_", pages)


def grade_rows(sheet: Sheet) -> Rows:
    """Moodle cannot place a row whose identifying cell is blank, so there must be none."""
    by_email = any(each.email for each in sheet.scores)
    if without := [each.id for each in sheet.scores if by_email and not each.email]:
        sheet.remarks.append(flag("no-email", students=", ".join(without)))
    key = "Email address" if by_email else "Username"
    sheet.remarks.append(flag("moodle-mapping", column=key))
    people = sheet.for_import("Moodle", [p for p in sheet.scores if p.email or not by_email])
    return [
        [key, "First name", "Last name", *sheet.points],
        *(
            [p.email if by_email else p.id, p.first_name, p.last_name, *sheet.scores[p]]
            for p in people
        ),
    ]
