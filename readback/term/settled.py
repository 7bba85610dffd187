"""Who needs nothing from a run of grading, told without reading their files."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from time import time_ns

from lab._lesson.formats import Format, NewerFormat
from readback.course.folder import Course
from readback.files import replace_file
from readback.grading.marks import Marks
from readback.masters.master import Master
from readback.submissions.files import CLUTTER, MAX_FILES

FORMAT = Format("list of settled work")
SECOND = 10**9


class Settled:
    """A hash for each student of their marks, and of how their three folders looked.

    It only saves time: whoever does not match has their files read and compared as ever. `basis`
    stands for everything that is the same for the whole class.
    """

    def __init__(self, course: Course, master: Master, basis: str) -> None:
        steps = ("submitted", "autograded", "feedback")
        self._places = {step: str(course.path(step, master.assignment, "\0")) for step in steps}
        self._basis = hashlib.sha256(basis.encode()).hexdigest()
        self._path = (
            course.path("autograded", master.assignment, ".settled") / f"{master.name}.json"
        )
        self._before: dict[str, str] = {}
        self._now: dict[str, str] = {}
        with suppress(OSError, ValueError, KeyError, TypeError, RecursionError, NewerFormat):
            self._before = {**FORMAT.read(json.loads(self._path.read_bytes()))["students"]}

    def __bool__(self) -> bool:
        return bool(self._before)

    def work_of(self, student: str) -> str:
        """How their hand-in looks. Ask before reading it. Empty if looks cannot be trusted."""
        return _looks(self._folder("submitted", student), still=True)

    def holds(self, student: str, marks: Marks) -> bool:
        known = self._before.get(student)
        if known and known == self._hash(student, self.work_of(student), marks):
            self._now[student] = known
        return student in self._now

    def add(self, student: str, work: str, marks: Marks) -> None:
        """Once their graded notebook and feedback are written, with these marks."""
        if known := self._hash(student, work, marks):
            self._now[student] = known

    def save(self) -> None:
        if self._now != self._before:
            with suppress(OSError):
                replace_file(self._path, json.dumps(FORMAT.stamp({"students": self._now})).encode())

    def _folder(self, step: str, student: str) -> str:
        return self._places[step].replace("\0", student)

    def _hash(self, student: str, work: str, marks: Marks) -> str:
        looks = [work, *(_looks(self._folder(s, student)) for s in ("autograded", "feedback"))]
        facts = [sorted(each) if isinstance(each, set) else each for each in vars(marks).values()]
        text = ascii([self._basis, looks, facts])
        return hashlib.sha256(text.encode()).hexdigest()[:32] if all(looks) else ""


def _looks(folder: str, *, still: bool = False) -> str:
    """The name, size and times of everything in a folder.

    A second change within one tick of the disk's clock would not show. So with `still`, a folder
    that has only just changed has no looks.
    """
    now = time_ns()
    found: list[str] = []
    try:
        for name, about in _entries(folder):
            changed = about.st_mtime_ns if os.name == "nt" else about.st_ctime_ns
            tick = SECOND // 20 if changed % (SECOND // 100) else 2 * SECOND
            if len(found) > MAX_FILES or (still and now - changed < tick):
                return ""
            found.append(f"{name} {about.st_ino} {about.st_size} {about.st_mtime_ns} {changed}")
    except OSError:
        return ""
    return "\0".join(sorted(found))


def _entries(top: str) -> Iterator[tuple[str, os.stat_result]]:
    yield top, os.lstat(top)
    folders = [top]
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                yield entry.path, entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False) and entry.name not in CLUTTER:
                    folders.append(entry.path)
