"""nbgrader's collection step, made safe against whatever is in the exchange.

A student chooses their folder's name, and can change its files later. So a submission belongs
to the account that owns it, and is dated by its last change. Only the exchange's owner is taken
at their word, and can hand in for somebody else.
"""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import islice
from pathlib import Path

from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeCollect

from readback.course.folder import Course
from readback.files import is_clutter
from readback.flags import Flag, flag
from readback.gradebook.arrangements import Arrangements
from readback.gradebook.database import reading
from readback.gradebook.enrolling import enrolled
from readback.gradebook.registering import register
from readback.limits import FILES, Room
from readback.masters.master import Master, masters_of
from readback.naming import account_name
from readback.plugins.refusing import refusing
from readback.submissions.files import Files, Refused, on_disk, read_folder
from readback.submissions.intake import NotTakenIn, note_failed_copy, take_in
from readback.submissions.origin import read_origin
from readback.submissions.submission import (
    SECRET,
    TIMESTAMP,
    awaits_copy,
    parse_stamp,
    read_receipt,
    read_submission,
    stamp,
    time_handed_in,
)
from readback.text import printable

TIME_TO_COPY = timedelta(minutes=2)


class _NotCollected(NotTakenIn, ExchangeError):
    """nbgrader's command ends on this with status 1, and no traceback."""


@dataclass(frozen=True)
class Inbound:
    """A hand-in in the exchange. `named` and `claimed` are what its folder's name says.

    `account` is empty if that is taken at its word.
    """

    folder: Path
    named: str
    claimed: datetime
    student: str
    time: datetime
    account: str = ""


class Collect(ExchangeCollect):
    """Follows no link, gives each notebook its right name, and keeps what it replaces."""

    masters: list[Master] | None = None
    """For a caller that has read and registered them already."""
    only: Collection[str] | None = None
    """The students whose work is wanted, if not everyone's."""

    @cached_property
    def _course(self) -> Course:
        assert self.coursedir
        return Course(self.coursedir)

    @cached_property
    def _students(self) -> dict[str, str]:
        """Ids by the name of their Unix account, and by themselves in any case."""
        with reading(self._course) as db:
            ids = [each.id for each in enrolled(db)]
        return {spelt(each): each for spelt in (account_name, str.casefold, str) for each in ids}

    @cached_property
    def _room(self) -> Room:
        return self._course.room(self._course.directory.assignment_id)

    def start(self) -> None:
        with refusing(self):
            super().start()  # type: ignore[no-untyped-call]

    def init_src(self) -> None:
        """Chooses one hand-in for each student. A folder's name proves nothing, so all are read."""
        directory = self._course.directory
        inbound = Path(self.root, directory.course_id, "inbound")
        self.course_path, self.inbound_path = str(inbound.parent), str(inbound)
        if not directory.course_id or not os.access(inbound, os.R_OK | os.X_OK):
            raise ExchangeError(f"{inbound} is missing, or cannot be read. Check the course's id")
        everyone: dict[str, list[Inbound]] = {}
        for each in self._inbound():
            student = each.student
            wanted = self.only is None or student in self.only
            if wanted and student.strip(".") and directory.student_id in ("", "*", student):
                everyone.setdefault(student, []).append(each)
        with reading(self._course) as db:
            arranged = Arrangements(db, self._course, only=())
        self._chosen = [self._choose(theirs, arranged) for theirs in everyone.values()]

    def from_accounts(self) -> list[tuple[Path, str, datetime]]:
        """Each hand-in that a student's own account made, with whose it is and when it came."""
        return [(each.folder, each.student, each.time) for each in self._inbound() if each.account]

    def _choose(self, theirs: list[Inbound], arranged: Arrangements) -> Inbound:
        """The latest, or with `before_duedate` the latest that met the student's own deadline."""
        assignment = self._course.directory.assignment_id
        due = arranged.due(assignment, theirs[0].student) if self.before_duedate else None
        on_time = [each for each in theirs if due and each.time <= due.on_time_until]
        return max(on_time or theirs, key=lambda each: each.time)

    def _inbound(self) -> Iterator[Inbound]:
        between = f"+{self._course.directory.assignment_id}+"
        for folder in Path(self.inbound_path).glob(f"[!.]*{between}*"):
            named, _, rest = folder.name.partition(between)
            try:
                claimed = parse_stamp(rest.split("+")[0])
            except (ValueError, ArithmeticError):
                claimed = last_change(folder)
            try:
                uid = folder.lstat().st_uid
            except OSError:  # Its owner has just removed it.
                continue
            if not self.check_owner or uid == folder.parent.stat().st_uid:
                student = self._students.get(named) or self._students.get(named.casefold(), named)
                yield Inbound(folder, named, claimed, student, claimed)
            else:
                account = _account(uid)
                student = self._students.get(account, account)
                yield Inbound(folder, named, claimed, student, last_change(folder), account)

    def copy_files(self) -> None:
        course, assignment = self._course, self._course.directory.assignment_id
        if (masters := self.masters) is None:
            masters = masters_of(course, assignment)
            # generate_assignment skips a handout that `readback build` has made, and so never
            # tells the gradebook about it.
            register(course, masters)
        self.log.info("Found %d submissions of %s", len(self._chosen), assignment)
        failed: dict[str, Flag] = {}
        for each in self._chosen:
            student, when = each.student, each.time
            place = course.path("submitted", assignment, student)
            if place.exists() and not self._replaces(place, when):
                self.log.info("Nothing new to collect from %s (--update takes newer work)", student)
                continue
            receipt = {SECRET: read_receipt(each.folder).get(SECRET, b""), TIMESTAMP: stamp(when)}
            try:
                handed, when = self._read(each)
                take_in(handed, receipt | {TIMESTAMP: stamp(when)}, place, masters)
            except OSError as error:
                failed[student] = note_failed_copy(error, receipt, place, masters)
                continue
            self.log.info("Collected %s from %s", assignment, student)
        if failed:
            self.log.error("%s", NotTakenIn(failed))
            raise _NotCollected(failed)

    def _read(self, inbound: Inbound) -> tuple[Files | Refused, datetime]:
        when = inbound.time
        try:
            handed = read_folder(inbound.folder, self._room)
        except Refused as reason:
            return reason, when
        if inbound.account:  # It may have been changed while it was read.
            when = max(when, last_change(inbound.folder))
            handed.flags += _untruths(inbound, when)
            if self._students and inbound.student not in self._students:
                handed.flags.append(flag("unknown-account"))
        return handed, when

    def uncollected(self) -> Iterator[tuple[str, datetime]]:
        """Those whose work collecting would add or replace. Nothing is written."""
        self.init_src()
        course = self._course
        for each in self._chosen:
            place = course.path("submitted", course.directory.assignment_id, each.student)
            if not place.exists() or (
                self._replaces(place, each.time) and not self._holds(place, each.folder)
            ):
                yield each.student, each.time

    def _holds(self, place: Path, source: Path) -> bool:
        """Whether this hand-in is the one that we have, as after a back-up is restored."""
        held, handed = (
            on_disk(read_submission(each, "", self._room).files) | {TIMESTAMP: b""}
            for each in (place, source)
        )
        return bool(held.get(SECRET)) and held == handed

    def _replaces(self, place: Path, when: datetime) -> bool:
        origin = read_origin(place)
        if not origin and awaits_copy(place):
            return True
        held = origin.time if origin else time_handed_in(place)
        newer = held is None or when > held
        return bool(
            (self.update and newer) or (self.before_duedate and not origin and held != when)
        )


def _account(uid: int) -> str:
    import pwd

    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return f"uid-{uid}"


def last_change(folder: Path) -> datetime:
    """When anything in the folder last changed, by the one clock that its owner cannot set."""
    times = [0.0]
    with suppress(OSError, RecursionError):
        times.append(folder.lstat().st_ctime)
        for path in islice(_what_is_read(folder), 10 * FILES):  # Far more than is accepted.
            with suppress(OSError):
                times.append(path.lstat().st_ctime)
    return datetime.fromtimestamp(max(times), UTC).replace(tzinfo=None)


def _what_is_read(folder: Path) -> Iterator[Path]:
    for where, folders, files in () if folder.is_symlink() else os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(Path(where, name))]
        yield from (Path(where, name) for name in folders + files)


def _untruths(inbound: Inbound, when: datetime) -> Iterator[Flag]:
    if inbound.named not in (inbound.account, inbound.student):
        yield flag("other-name", name=printable(inbound.named)[:60])
    if when - inbound.claimed > TIME_TO_COPY:
        claimed, changed = (f"{each:%Y-%m-%d %H:%M}" for each in (inbound.claimed, when))
        yield flag("backdated", claimed=claimed, changed=changed)
