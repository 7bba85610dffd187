"""Which student a part of a download belongs to. A doubtful one is never guessed."""

from collections.abc import Sequence

from readback.flags import Flag, flag
from readback.gradebook.identities import letters, spellings
from readback.gradebook.people import Person, id_problem
from readback.lms import canvas
from readback.lms.handins import HandIn
from readback.lms.languages import is_participant
from readback.lms.systems import SYSTEMS
from readback.lms.worksheets import REVEAL, Participant

RENAME = "You can unzip the download, and put their files in a folder named by their id"
_FOR_GROUPS = "For a group's work, put a copy in a folder for each member, named by their id"


class Unmatched(Exception):
    """Nobody, or more than one student, fits a hand-in. The message says what to do."""

    def __init__(self, reason: str, remedy: str = "") -> None:
        super().__init__(reason)
        self.flag = flag("unmatched", reason=reason, **({"remedy": remedy} if remedy else {}))


class Matcher:
    def __init__(self, people: Sequence[Person], worksheet: dict[str, Participant]) -> None:
        self._by_id = {each.id.casefold(): each for each in people}
        self.by_lms = {each.lms_user_id: each.id for each in people if each.lms_user_id}
        self._by_email = {each.email.casefold(): each for each in people if each.email}
        self._participants = worksheet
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
        if hand_in.system == "folder":
            if found := self._by_id.get(who.casefold()) or self._by_email.get(who.casefold()):
                return found.id
        elif hand_in.system == "moodle":
            if key in self._participants:
                return self._listed(hand_in, self._participants[key])
            if is_participant(who):
                raise Unmatched(f"Moodle hid who this is. {REVEAL}", "worksheet")
        elif key in self.by_lms:
            return self.by_lms[key]
        elif canvas.is_anonymous(hand_in):
            raise Unmatched("Canvas hid who this is. Turn off anonymous grading and download again")
        elif canvas.is_test_student(who):
            raise Unmatched("this is Canvas's test student")
        return self._named(hand_in)

    def doubts(self, hand_in: HandIn, student: str) -> list[Flag]:
        """Canvas gives a group's files the group's name, and the id of one of its members."""
        person, who = self._by_id.get(student.casefold(), Person()), letters(hand_in.who)
        theirs = all(letters(part) in who for part in (person.first_name, person.last_name))
        return [] if theirs or hand_in.system != "canvas" else [flag("group", name=hand_in.who)]

    def _listed(self, hand_in: HandIn, listed: Participant) -> str:
        """A group's number, or one from another assignment, may be somebody's here by chance."""
        person = self._by_email.get(listed.email) or self._by_id.get(listed.id.casefold())
        hidden = is_participant(hand_in.who) or letters(hand_in.who) == letters(listed.word)
        names = ({letters(listed.name)} | spellings(person or Person())) - {""}
        # Before Moodle 4.1, each member's copy had the group's name in front of their own.
        tails = hand_in.who.split("-")
        endings = {letters("".join(tails[at:])) for at in range(len(tails))}
        if not hidden and not names & endings:
            raise Unmatched(
                f"the worksheet says that this number is {listed.email or listed.name}. Use this "
                f"assignment's own worksheet. {_FOR_GROUPS}"
            )
        if person:
            return person.id
        if listed.email and self._by_email:
            raise Unmatched(f"{listed.email} is not on the roster", "enrol")
        if hidden and not listed.email and letters(listed.name) not in self._by_name:
            raise Unmatched(
                f"the worksheet names nobody on the roster for this number. {REVEAL}", "worksheet"
            )
        return self._named(HandIn("moodle", listed.name or hand_in.who, hand_in.key))

    def _named(self, hand_in: HandIn) -> str:
        named = self._by_name.get(letters(hand_in.who), set())
        how, remedy = f"{canvas.FOR_NAMESAKES}. {RENAME}", ""
        if hand_in.system == "moodle":
            how, remedy = RENAME, "worksheet"
        if len(named) > 1:
            raise Unmatched(f"{len(named)} students have this name. {how}", remedy)
        for person in named:
            if hand_in.system == "canvas" and person.lms_user_id:
                raise Unmatched(f"{person.id} has this name but another Canvas id. {how}")
            return person.id
        return self._newcomer(hand_in)

    def _newcomer(self, hand_in: HandIn) -> str:
        """Without a roster, the download's own names have to do."""
        made = SYSTEMS[hand_in.system].new_id(hand_in)
        if made.casefold() in self._by_id:
            return self._by_id[made.casefold()].id
        if self._has_roster or id_problem(made):
            raise Unmatched(f"nobody on the roster fits. {RENAME}", "enrol")
        return made
