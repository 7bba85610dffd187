"""`readback canvas pull`: each new attempt into submitted/, with the time that Canvas gave it.

A submission's own time says how far its student has been pulled. Files wait on disk until the run
ends, so a group's are downloaded once, and a killed run's are not downloaded again.
"""

import re
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from readback.canvas.dues import deductions, take_deductions, take_dues
from readback.canvas.link import assignment_for, connect, students_by_user
from readback.canvas.records import CanvasAttempt, Refusal, Work
from readback.canvas.roster import enrol_from
from readback.course.folder import Course
from readback.files import replace_file
from readback.flags import Flag, flag
from readback.gradebook.arrangements import Arrangements
from readback.gradebook.database import reading, writing
from readback.limits import Room
from readback.masters.master import Master, masters_of
from readback.monitor import UNWATCHED, Monitor
from readback.submissions.files import Files, Refused, unpack_zips
from readback.submissions.intake import take_in
from readback.submissions.origin import ORIGIN, Origin, read_origin
from readback.submissions.submission import (
    SECRET,
    TIMESTAMP,
    awaits_copy,
    from_later_readback,
    stamp,
    time_handed_in,
)
from readback.text import printable

if TYPE_CHECKING:
    from readback.canvas.client import Canvas


@dataclass
class Pulled:
    """`name` is the assignment's in Canvas. `new` has how many attempts came for each student.

    `deadline` is Canvas's for the class, and `deadline_before` what the chapter had until now.
    `own_deadlines` differ from the class's; None is no deadline. `enrolled` were not on the roster
    before. `failed` have newer work in Canvas that could not be taken.
    """

    assignment: str
    name: str
    deadline: datetime | None = None
    deadline_before: datetime | None = None
    own_deadlines: dict[str, datetime | None] = field(default_factory=dict)
    enrolled: list[str] = field(default_factory=list)
    new: dict[str, int] = field(default_factory=dict)
    unchanged: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    flags: dict[str, list[Flag]] = field(default_factory=dict)


def canvas_pull(course: Course, chapter: str | int, *, monitor: Monitor = UNWATCHED) -> Pulled:
    """Bring new attempts and everyone's due date from Canvas. The latest attempt counts."""
    assignment = course.assignment(chapter)
    with course.lock(f"canvas pull {assignment}", monitor), connect(course, monitor) as canvas:
        masters, target = masters_of(course, assignment), assignment_for(course, canvas, assignment)
        pulled, by_user = Pulled(assignment, target.name), canvas.works(target)
        if by_user.keys() - students_by_user(course).keys():
            pulled.enrolled = enrol_from(course, canvas).new
        students = students_by_user(course)
        works = {students[user]: work for user, work in by_user.items() if user in students}
        dues = take_dues(course, assignment, works)
        pulled.deadline_before, pulled.deadline, pulled.own_deadlines = dues
        with suppress(Refusal):  # Only those who may give marks can ask. A push asks again.
            taken = deductions(assignment, works, canvas.late_deduction())
            with writing(course) as db:
                take_deductions(db, assignment, works, taken)
        with reading(course) as db:
            excluded = Arrangements(db, course).left_out
        run = _Run(course, canvas, masters, course.path("submitted", assignment, ".canvas"), pulled)
        for student in monitor.each(sorted(works.keys() - excluded), "pulling", assignment):
            run.pull(student, works[student])
        shutil.rmtree(run.downloads, ignore_errors=True)
    return pulled


def unpulled(folder: Path, work: Work) -> list[CanvasAttempt]:
    """The attempts that are later than the work in `folder`.

    Work with no time, such as a file that was emailed, dates from its import. Canvas's own zip
    does not, so that a pull brings its time.
    """
    held, lacking, origin = time_handed_in(folder), awaits_copy(folder), read_origin(folder)
    if origin and origin.system != "canvas" and not (held or lacking):
        held = origin.time
    return [a for a in work.attempts if not held or a.time > held or (lacking and a.time == held)]


@dataclass(frozen=True)
class _Run:
    course: Course
    canvas: "Canvas"
    masters: Sequence[Master]
    downloads: Path
    pulled: Pulled

    def pull(self, student: str, work: Work) -> None:
        pulled, flags = self.pulled, [flag("canvas-no-files")] if work.ends_without_files else []
        folder = self.course.path("submitted", pulled.assignment, student)
        if later := from_later_readback(folder):
            flags.append(later)
        elif attempts := unpulled(folder, work):
            for attempt in attempts:
                flags += self._take(folder, work, attempt)
            if awaits_copy(folder):
                pulled.failed.append(student)
            else:
                pulled.new[student] = len(attempts)
        elif work.attempts:
            pulled.unchanged.append(student)
            if time_handed_in(folder) != work.attempts[-1].time:
                flags.append(flag("canvas-older"))
        elif not folder.exists():
            pulled.missing.append(student)
        if flags:
            pulled.flags[student] = flags

    def _take(self, folder: Path, work: Work, attempt: CanvasAttempt) -> list[Flag]:
        """Work that Canvas does not give waits, and costs nothing."""
        handed: Files | Refused
        flags = []
        try:
            handed = self._files(attempt)
        except Refused as reason:
            handed = reason
        except Refusal as refusal:
            flags = [flag("canvas-download", attempt=attempt.number, reason=str(refusal))]
            handed = Files(Room(), flags=[flag("not-copied", reason="Canvas did not give it")])
        # As Canvas's own zip names it, so that `readback return` and `grade --from` know the work.
        first = min(attempt.files, key=lambda file: not file.name.lower().endswith(".ipynb"))
        name = f"student_{work.user}_{first.id}_{_plain(first.name)}"
        receipt = {
            TIMESTAMP: stamp(attempt.time),
            SECRET: secrets.token_hex(32).encode(),  # The same files again are another attempt.
            ORIGIN: Origin("canvas", name, False, attempt.time.isoformat()).stored(),
        }
        take_in(handed, receipt, folder, self.masters)
        return flags

    def _files(self, attempt: CanvasAttempt) -> Files:
        """Raises Refused, before downloading any, if they are too large."""
        files = Files(self.masters[0].room)
        for file in attempt.files:
            files.make_room(file.size)
        for file in attempt.files:
            if not (path := self.downloads / str(file.id)).exists():
                replace_file(path, self.canvas.download(file))
            name = _plain(file.name)
            while name in files.contents or not name.strip("."):
                name = f"another {name}"
            files.contents[name] = path.read_bytes()
        unpack_zips(files)
        return files


def _plain(name: str) -> str:
    """Canvas allows any name, a path included."""
    return (
        re.sub(r'[/\\:*?"<>|]', "_", printable(name, "_")).encode()[-200:].decode(errors="ignore")
    )
