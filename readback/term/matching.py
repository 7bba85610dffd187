"""Which student a part of a download belongs to. A doubtful one is never guessed."""

import re
from collections.abc import Sequence
from pathlib import Path

from readback.errors import Problem
from readback.roster.identities import letters, spellings
from readback.roster.people import Person, id_problem, squash
from readback.roster.tables import read_table
from readback.term.downloads import HandIn

RENAME = "or unzip the download and put their files in a folder named by their id"


class Unmatched(Exception):
    """Nobody, or more than one student, fits a hand-in. The message gives the remedy."""


class Matcher:
    def __init__(self, people: Sequence[Person], worksheet: dict[str, str]) -> None:
        self._by_id = {each.id.casefold(): each.id for each in people}
        self.by_lms = {each.lms_user_id: each.id for each in people if each.lms_user_id}
        self._by_email = {each.email.casefold(): each.id for each in people if each.email}
        self._worksheet = worksheet
        self._has_roster = any(each.name or each.email for each in people)
        self._by_name: dict[str, set[Person]] = {}
        for each in people:
            for name in spellings(each):
                self._by_name.setdefault(name, set()).add(each)

    def knows(self, who: str) -> bool:
        known = who.casefold() in self._by_id or who.casefold() in self._by_email
        return known or letters(who) in self._by_name

    def student(self, hand_in: HandIn) -> str:
        who, key = hand_in.who, hand_in.key
        named = self._by_name.get(letters(who), set())
        if hand_in.system == "folder":
            if found := self._by_id.get(who.casefold()) or self._by_email.get(who.casefold()):
                return found
        elif hand_in.system == "canvas" and key in self.by_lms:
            return self.by_lms[key]
        elif key.startswith("anon_"):
            raise Unmatched("Canvas hid who this is. Turn off anonymous grading and download again")
        elif hand_in.system == "moodle" and (email := self._worksheet.get(key)):
            if email not in self._by_email:
                raise Unmatched(f"{email} is not on the roster. Add them with `readback roster`")
            if named and self._by_email[email] not in {each.id for each in named}:
                raise Unmatched(
                    f"the worksheet says that this is {email}. Use this assignment's own worksheet"
                )
            return self._by_email[email]
        how = "Give Moodle's grading worksheet with --worksheet"
        if hand_in.system != "moodle":
            how = "Import Canvas's gradebook as the roster"
        if len(named) > 1:
            raise Unmatched(f"{len(named)} students have this name. {how}, {RENAME}")
        for person in named:
            if hand_in.system == "canvas" and person.lms_user_id:
                raise Unmatched(f"{person.id} has this name but another Canvas id. {how}, {RENAME}")
            return person.id
        return self._newcomer(hand_in)

    def _newcomer(self, hand_in: HandIn) -> str:
        """Without a roster, the download's own names have to do."""
        made = hand_in.who
        if hand_in.system == "canvas":
            made = f"{made}-{hand_in.key}".lstrip("-")
        elif hand_in.system == "moodle" or " " in made:
            made = re.sub(r"\W+", "-", made.casefold()).strip("-")
        if made.casefold() in self._by_id:
            return self._by_id[made.casefold()]
        if self._has_roster or id_problem(made):
            raise Unmatched(f"nobody on the roster fits. Add them with `readback roster`, {RENAME}")
        return made


def read_worksheet(path: Path) -> dict[str, str]:
    """Email addresses by participant number, which Moodle makes anew for each assignment."""
    wanted = ("identifier", "emailaddress")
    table = read_table(path, lambda cells: set(wanted) <= set(map(squash, cells)))
    if not table.header:
        raise Problem(
            f"{path} has no columns Identifier and Email address. In the Moodle assignment, "
            "choose Download grading worksheet."
        )
    rows = [dict(zip(map(squash, table.header), cells, strict=False)) for _, cells in table.rows]
    return {
        re.sub(r"\D", "", row.get(wanted[0], "")): row.get(wanted[1], "").casefold() for row in rows
    }
