"""Which student a part of a download belongs to. A doubtful one is never guessed."""

from collections.abc import Sequence

from readback.gradebook.identities import letters, spellings
from readback.gradebook.people import Person, id_problem
from readback.lms import canvas, moodle
from readback.lms.handins import HandIn
from readback.lms.systems import SYSTEMS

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
        elif canvas.is_anonymous(hand_in):
            raise Unmatched("Canvas hid who this is. Turn off anonymous grading and download again")
        elif hand_in.system == "moodle" and (email := self._worksheet.get(key)):
            if email not in self._by_email:
                raise Unmatched(f"{email} is not on the roster. Add them with `readback roster`")
            if named and self._by_email[email] not in {each.id for each in named}:
                raise Unmatched(
                    f"the worksheet says that this is {email}. Use this assignment's own worksheet"
                )
            return self._by_email[email]
        how = moodle.FOR_NAMESAKES if hand_in.system == "moodle" else canvas.FOR_NAMESAKES
        if len(named) > 1:
            raise Unmatched(f"{len(named)} students have this name. {how}, {RENAME}")
        for person in named:
            if hand_in.system == "canvas" and person.lms_user_id:
                raise Unmatched(f"{person.id} has this name but another Canvas id. {how}, {RENAME}")
            return person.id
        return self._newcomer(hand_in)

    def _newcomer(self, hand_in: HandIn) -> str:
        """Without a roster, the download's own names have to do."""
        made = SYSTEMS[hand_in.system].new_id(hand_in)
        if made.casefold() in self._by_id:
            return self._by_id[made.casefold()]
        if self._has_roster or id_problem(made):
            raise Unmatched(f"nobody on the roster fits. Add them with `readback roster`, {RENAME}")
        return made
