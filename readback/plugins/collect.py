"""nbgrader's collection step, made safe against whatever is in the exchange.

A student chooses their folder's name, and can change its files later. So a submission belongs
to the account that owns it, and is dated by its last change. Only the exchange's owner is taken
at their word, and can hand in for somebody else.
"""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeCollect

from readback.course.folder import Course
from readback.flags import Flag, flag
from readback.gradebook.arrangements import Arrangements
from readback.gradebook.database import reading
from readback.gradebook.enrolling import enrolled
from readback.gradebook.registering import register
from readback.masters.master import Master, masters_of
from readback.naming import account_name
from readback.plugins.refusing import refusing
from readback.submissions.files import CLUTTER, MAX_FILES, Files, Refused, on_disk, read_folder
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
        everyone: dict[str, list[dict[str, Any]]] = {}
        for record in self._records():
            student = record["username"]
            wanted = self.only is None or student in self.only
            if wanted and directory.student_id in ("", "*", student):
                everyone.setdefault(student, []).append(record)
        with reading(self._course) as db:
            arranged = Arrangements(db, self._course)
        self.src_records = [self._chosen(theirs, arranged) for theirs in everyone.values()]

    def _records(self) -> Iterator[dict[str, Any]]:
        pattern = f"[!.]*+{self._course.directory.assignment_id}+*"
        return map(self._record_of, Path(self.inbound_path).glob(pattern))

    def _student(self, named: str) -> str:
        return self._students.get(named) or self._students.get(named.casefold(), named)

    def from_accounts(self) -> list[tuple[Path, str, datetime]]:
        """Each hand-in that a student's own account made, with whose it is and when it came."""
        theirs = (each for each in self._records() if "account" in each)
        return [
            (Path(self.inbound_path, e["filename"]), e["username"], e["timestamp"]) for e in theirs
        ]

    def _chosen(self, records: list[dict[str, Any]], arranged: Arrangements) -> dict[str, Any]:
        """The latest, or with `before_duedate` the latest that met the student's own deadline."""
        assignment, student = self._course.directory.assignment_id, records[0]["username"]
        due = arranged.due(assignment, student) if self.before_duedate else None
        on_time = [each for each in records if due and each["timestamp"] <= due.on_time_until]
        return max(on_time or records, key=itemgetter("timestamp"))

    def _record_of(self, folder: Path) -> dict[str, Any]:
        named, _, rest = folder.name.partition(f"+{self._course.directory.assignment_id}+")
        try:
            claimed = parse_stamp(rest.split("+")[0])
        except (ValueError, ArithmeticError):
            claimed = last_change(folder)
        record = {"filename": folder.name, "named": named, "claimed": claimed}
        try:
            uid = folder.lstat().st_uid
        except OSError:  # Its owner has just removed it.
            return {**record, "username": "", "timestamp": claimed}
        if not self.check_owner or uid == folder.parent.stat().st_uid:
            return {**record, "username": self._student(named), "timestamp": claimed}
        account = _account(uid)
        student = self._students.get(account, account)
        return {**record, "username": student, "account": account, "timestamp": last_change(folder)}

    def copy_files(self) -> None:
        course, assignment = self._course, self._course.directory.assignment_id
        if (masters := self.masters) is None:
            masters = masters_of(course, assignment)
            # generate_assignment skips a handout that `readback build` has made, and so never
            # tells the gradebook about it.
            register(course, masters)
        self.log.info("Found %d submissions of %s", len(self.src_records), assignment)
        failed: dict[str, Flag] = {}
        for record in (each for each in self.src_records if each["username"].strip(".")):
            student, when = record["username"], record["timestamp"]
            source = Path(self.inbound_path) / record["filename"]
            place = course.path("submitted", assignment, student)
            if place.exists() and not self._replaces(place, when):
                self.log.info("Nothing new to collect from %s (--update takes newer work)", student)
                continue
            receipt = {SECRET: read_receipt(source).get(SECRET, b""), TIMESTAMP: stamp(when)}
            try:
                handed, when = self._read(source, record)
                take_in(handed, receipt | {TIMESTAMP: stamp(when)}, place, masters)
            except OSError as error:
                failed[student] = note_failed_copy(error, receipt, place, masters)
                continue
            self.log.info("Collected %s from %s", assignment, student)
        if failed:
            self.log.error("%s", NotTakenIn(failed))
            raise _NotCollected(failed)

    def _read(self, source: Path, record: dict[str, Any]) -> tuple[Files | Refused, datetime]:
        when = record["timestamp"]
        try:
            handed = read_folder(source, self._course.settings.submission_mb)
        except Refused as reason:
            return reason, when
        if "account" in record:  # It may have been changed while it was read.
            when = max(when, last_change(source))
            handed.flags += _untruths(record, when)
            if self._students and record["username"] not in self._students:
                handed.flags.append(flag("unknown-account"))
        return handed, when

    def uncollected(self) -> Iterator[str]:
        """Those whose work collecting would add or replace. Nothing is written."""
        self.init_src()
        course = self._course
        for record in (each for each in self.src_records if each["username"].strip(".")):
            place = course.path("submitted", course.directory.assignment_id, record["username"])
            source = Path(self.inbound_path, record["filename"])
            if not place.exists() or (
                self._replaces(place, record["timestamp"]) and not self._holds(place, source)
            ):
                yield record["username"]

    def _holds(self, place: Path, source: Path) -> bool:
        """Whether this hand-in is the one that we have, as after a back-up is restored."""
        held, handed = (
            on_disk(read_submission(each, "", self._course.settings.submission_mb).files)
            | {TIMESTAMP: b""}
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
        for path in islice(_what_is_read(folder), 10 * MAX_FILES):  # Far more than is accepted.
            with suppress(OSError):
                times.append(path.lstat().st_ctime)
    return datetime.fromtimestamp(max(times), UTC).replace(tzinfo=None)


def _what_is_read(folder: Path) -> Iterator[Path]:
    for where, folders, files in () if folder.is_symlink() else os.walk(folder):
        folders[:] = set(folders) - CLUTTER
        yield from (Path(where, name) for name in folders + files)


def _untruths(record: dict[str, Any], when: datetime) -> list[Flag]:
    flags, clock = [], "%Y-%m-%d %H:%M"
    if record["named"] not in (record["account"], record["username"]):
        flags.append(flag("other-name", name=printable(record["named"])[:60]))
    if when - record["claimed"] > TIME_TO_COPY:
        claimed = record["claimed"].strftime(clock)
        flags.append(flag("backdated", claimed=claimed, changed=when.strftime(clock)))
    return flags
