"""`readback grade --from`: a download into submitted/, each part under the right student."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from readback.course import Course
from readback.errors import Problem
from readback.grading.gradebook import Recorder
from readback.grading.master import Master
from readback.progress import with_bar
from readback.roster.enrolling import enrol, enrolled
from readback.roster.people import Person, id_problem, squash
from readback.roster.tables import read_table
from readback.submissions.files import Files, Refused
from readback.submissions.intake import take_in
from readback.submissions.origin import ORIGIN, Origin
from readback.submissions.submission import SECRET, TIMESTAMP
from readback.term.deadlines import stored
from readback.term.downloads import HandIn, by_person, opened

RENAME = "or unzip the download and put their files in a folder named by their id"


class Unmatched(Exception):
    """Nobody, or more than one student, fits a hand-in. The message gives the remedy."""


def import_download(
    course: Course, masters: Sequence[Master], path: Path, worksheet: Path | None = None
) -> dict[str, str]:
    """Returns, by what the download called it, why anything was left out."""
    assignment = masters[0].assignment
    if course.path("submitted", assignment).resolve().is_relative_to(path.resolve()):
        raise Problem(f"{path} holds the course's own submissions. Leave out --from.")
    with Recorder(course) as recorder:
        people = recorder.patiently(enrolled)
    matcher = _Matcher(people, _read_worksheet(worksheet) if worksheet else {})
    left_out = {}
    with opened(path) as entries:
        matched = []
        for hand_in in by_person(entries, matcher.by_id, assignment):
            try:
                matched.append((matcher.student(hand_in), hand_in))
            except Unmatched as reason:
                left_out[hand_in.label] = f"Not graded: {reason}."
        if not matched and not left_out:
            raise Problem(f"{path} has no work for {assignment} in it.")
        times, newcomers = Counter(student for student, _ in matched), []
        for student, hand_in in with_bar(matched, "Importing"):
            if times[student] > 1:
                left_out[hand_in.label] = (
                    f"Not graded: {times[student]} hand-ins fit {student}. Remove the others, "
                    f"{RENAME}."
                )
                continue
            _take(course, masters, student, hand_in)
            if hand_in.system == "canvas" and not matcher.by_lms.get(hand_in.key):
                newcomers.append(Person(student, lms_user_id=hand_in.key))
    enrol(course, newcomers)
    return left_out


def _take(course: Course, masters: Sequence[Master], student: str, hand_in: HandIn) -> None:
    handed: Files | Refused
    receipt = {TIMESTAMP: b"", SECRET: b""}  # No LMS puts the time of handing in into its zip.
    try:
        handed = hand_in.files(course.settings.submission_mb)
        if hand_in.system == "folder":
            receipt = {name: handed.contents.get(name, b"")[:200] for name in receipt}
    except Refused as reason:
        handed = reason
    names = sorted((each.path.name for each in hand_in.entries.values()), key=_not_a_notebook)
    name = names[0] if hand_in.system == "canvas" else f"{hand_in.who}_{hand_in.key}"
    origin = Origin(hand_in.system, name, hand_in.late, stored(datetime.now(UTC)).isoformat())
    place = course.path("submitted", masters[0].assignment, student)
    take_in(handed, {**receipt, ORIGIN: origin.stored()}, place, masters)


def _not_a_notebook(name: str) -> bool:
    return not name.lower().endswith(".ipynb")


def _letters(name: str) -> str:
    """A name as it survives in a file name: no case, accents, spaces or punctuation."""
    return squash("".join(c for c in unicodedata.normalize("NFKD", name) if c.isalnum()))


class _Matcher:
    def __init__(self, people: Sequence[Person], worksheet: dict[str, str]) -> None:
        self.by_id = {each.id.casefold(): each.id for each in people}
        self.by_lms = {each.lms_user_id: each.id for each in people if each.lms_user_id}
        self._by_email = {each.email.casefold(): each.id for each in people if each.email}
        self._worksheet = worksheet
        self._has_roster = any(each.name or each.email for each in people)
        self._by_name: dict[str, set[Person]] = {}
        for each in people:
            for name in (each.name, f"{each.last_name} {each.first_name}"):
                self._by_name.setdefault(_letters(name), set()).add(each)
        self._by_name.pop("", None)

    def student(self, hand_in: HandIn) -> str:
        who, key = hand_in.who, hand_in.key
        if hand_in.system == "folder":
            if found := self.by_id.get(who.casefold()) or self._by_email.get(who.casefold()):
                return found
        elif hand_in.system == "canvas" and key in self.by_lms:
            return self.by_lms[key]
        elif key.startswith("anon_"):
            raise Unmatched("Canvas hid who this is. Turn off anonymous grading and download again")
        elif hand_in.system == "moodle" and (email := self._worksheet.get(key)):
            if email not in self._by_email:
                raise Unmatched(f"{email} is not on the roster. Add them with `readback roster`")
            return self._by_email[email]
        named = self._by_name.get(_letters(who), set())
        if hand_in.system == "canvas":  # Someone with another Canvas id is a namesake.
            named = {each for each in named if not each.lms_user_id}
        if len(named) == 1:
            return next(iter(named)).id
        if named:
            how = "Give Moodle's grading worksheet with --worksheet"
            if hand_in.system != "moodle":
                how = "Import Canvas's gradebook as the roster"
            raise Unmatched(f"{len(named)} students have this name. {how}, {RENAME}")
        return self._newcomer(hand_in)

    def _newcomer(self, hand_in: HandIn) -> str:
        """Without a roster, the download's own names have to do."""
        made = hand_in.who
        if hand_in.system == "canvas":
            made = f"{made}-{hand_in.key}".lstrip("-")
        elif hand_in.system == "moodle" or " " in made:
            made = re.sub(r"\W+", "-", made.casefold()).strip("-")
        if made.casefold() in self.by_id:
            return self.by_id[made.casefold()]
        if self._has_roster or id_problem(made):
            raise Unmatched(f"nobody on the roster fits. Add them with `readback roster`, {RENAME}")
        return made


def _read_worksheet(path: Path) -> dict[str, str]:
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
