"""nbgrader's collection step, made safe against whatever is in the exchange."""

import logging
import os
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import parse_utc

from readback.course import Course
from readback.errors import Problem
from readback.grading.gradebook import Recorder
from readback.grading.master import masters_of
from readback.submissions.files import Files, Refused, read_folder
from readback.submissions.intake import take_in
from readback.submissions.submission import SECRET, TIMESTAMP, Submission, read_receipt, stamp


class Collect(ExchangeCollect):
    """Follows no link, gives each notebook its right name, and keeps what it replaces."""

    def _path_to_record(self, path: str) -> dict[str, Any]:
        assert self.coursedir
        name = Path(path).name
        student, _, rest = name.partition(f"+{self.coursedir.assignment_id}+")
        try:
            timestamp = parse_utc(rest.split("+")[0])
        except (ValueError, OverflowError):
            timestamp = datetime.fromtimestamp(os.lstat(path).st_ctime, UTC).replace(tzinfo=None)
        return {"username": student, "filename": name, "timestamp": timestamp}

    def copy_files(self) -> None:
        assert self.coursedir
        course, assignment = Course(self.coursedir), self.coursedir.assignment_id
        masters = masters_of(course, assignment)
        # generate_assignment skips a handout that `readback build` has made, and so never
        # tells the gradebook about it.
        with Recorder(course) as recorder:
            for master in masters:
                recorder.register(master)
        self.log.info("Found %d submissions of %s", len(self.src_records), assignment)
        for record in self.src_records:
            student, when = record["username"], record["timestamp"]
            source = Path(self.inbound_path) / record["filename"]
            place = course.path("submitted", assignment, student)
            if place.exists() and not self._replaces(
                Submission(student, read_receipt(place), []), when
            ):
                self.log.info("Nothing new to collect from %s (--update takes newer work)", student)
                continue
            handed: Files | Refused
            try:
                handed = read_folder(source, course.settings.submission_mb)
                handed.flags += self._owner_flags(source, student)
            except Refused as reason:
                handed = reason
            receipt = {SECRET: read_receipt(source).get(SECRET, b"")}
            receipt[TIMESTAMP] = stamp(when)
            try:
                take_in(handed, receipt, place, masters)
            except OSError as error:
                take_in(
                    Refused(f"it could not be copied ({error.strerror})"), receipt, place, masters
                )
            self.log.info("Collected %s from %s", assignment, student)

    def _replaces(self, held: Submission, when: datetime) -> bool:
        newer = held.timestamp is None or when > held.timestamp
        return bool((self.update and newer) or (self.before_duedate and held.timestamp != when))

    def _owner_flags(self, source: Path, student: str) -> list[str]:
        try:
            owner = source.owner()
        except (KeyError, NotImplementedError):
            owner = "an unknown account"
        if not self.check_owner or owner == student:
            return []
        self.log.warning("%s is in the name of %s, but %s handed it in", source, student, owner)
        return [f"This was handed in from the account of {owner}."]


def collect_new(course: Course, assignment: str) -> None:
    """`nbgrader collect --update`, if anything has been released through an exchange."""
    if sys.platform == "win32":
        return
    directory = CourseDirectory(config=course.config, assignment_id=assignment)
    quiet = logging.Logger("readback.collect", logging.ERROR)
    factory = ExchangeFactory(config=course.config)
    collect: Any = factory.collect(
        coursedir=directory, config=course.config, log=quiet, update=True
    )
    on_disk = isinstance(collect, ExchangeCollect)
    if on_disk and not Path(collect.root, directory.course_id, "inbound").is_dir():
        return
    try:
        collect.start()
    except ExchangeError as error:
        raise Problem(f"Collecting failed: {error}. Check the exchange's permissions.") from None
