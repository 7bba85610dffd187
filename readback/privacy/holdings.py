"""Every place in which a course holds something on one student."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from readback.course import exchange
from readback.course.folder import Course
from readback.course.scratch import in_scratch
from readback.files import files_below
from readback.gradebook.database import reading
from readback.handins.inbox import ABANDONED_SECONDS
from readback.privacy.layout import HALF_TAKEN, plain
from readback.privacy.rows import has_remains, others_words
from readback.privacy.subject import Subject
from readback.privacy.traces import UNSORTED, Trace, in_downloads, surest, trace
from readback.text import printable


@dataclass(frozen=True)
class Holding:
    """`path` is None for a gradebook on a server. It goes `whole`, or only `what` goes from it."""

    path: Path | None
    what: str
    whole: bool


@dataclass(frozen=True)
class Holdings:
    """`out_of_reach` has a sentence for each thing that a person must see to."""

    student: str
    name: str
    places: list[Holding]
    out_of_reach: list[str]


@dataclass(frozen=True)
class Found:
    """`path` is as in a course, and `place` is where that is on disk."""

    path: str
    place: Path
    trace: Trace
    is_own: bool = False


def student_holdings(course: Course, student: str) -> Holdings:
    """What `erase_student` would remove, and what it could not. Nothing is written."""
    subject = Subject(course, student)
    return summary(subject, [*search(subject)])


def search(subject: Subject) -> Iterator[Found]:
    """All but the gradebook that is in use."""
    file = subject.course.database_file
    in_use = {Path(f"{file.resolve()}{end}") for end in ("", "-journal", "-wal", "-shm") if file}
    walked = [*subject.layout.walk()]
    named = in_downloads(subject, {path: partial(_content, place) for path, place, _ in walked})
    for path, place, owner in walked:
        with suppress(FileNotFoundError):
            if owner and subject.is_called(owner):
                yield Found(path, place, _own(place), is_own=True)
            elif HALF_TAKEN.match(plain(path)) and _may_be_arriving(place):
                why = "may be a hand-in that is just arriving. Erase again in ten minutes"
                yield Found(path, place, Trace(left={"": why}))
            elif owner in (None, *UNSORTED) and place not in in_use:
                found = surest(_trace_on_disk(subject, path, place), named.get(path))
                yield Found(path, place, found)
    for place in in_scratch(subject.course.root) if subject.rows else ():
        yield Found("", place, Trace("a desk's temporary copy, which may be anybody's"))


def _content(place: Path) -> bytes:
    with suppress(OSError):  # Its trace says why it cannot be read.
        return place.read_bytes()
    return b""


def _may_be_arriving(place: Path) -> bool:
    return time.time() - place.stat().st_mtime < ABANDONED_SECONDS


def _trace_on_disk(subject: Subject, path: str, place: Path) -> Trace:
    try:
        return trace(subject, path, place.stat().st_size, place.read_bytes)
    except PermissionError:
        return Trace(left={"": "may not be read by this account"})


def _own(place: Path) -> Trace:
    def parts() -> Iterator[tuple[str, bytes]]:
        for file in [place] if place.is_file() or place.is_symlink() else files_below(place, ()):
            if file.is_file() and not file.is_symlink():
                yield file.as_posix().removeprefix(place.as_posix()), file.read_bytes()

    left = {"": f"is a link. What it leads to, {place.resolve()}, stays"}
    return Trace("theirs", parts=parts, left=left if place.is_symlink() else {})


def summary(subject: Subject, found: list[Found]) -> Holdings:
    course, file = subject.course, subject.course.database_file
    places = [Holding(e.place, e.trace.what, not e.trace.rest) for e in found if e.trace.what]
    if subject.rows:
        places.append(Holding(file, f"{sum(map(len, subject.rows.values())):,} rows", False))
    elif file and file.exists() and has_remains(file.read_bytes(), subject.id):
        places.append(Holding(file, "what is left of deleted rows", False))
    left = [
        printable(f"{shown(course, each.place)}{ending} {why}.")
        for each in found
        for ending, why in each.trace.left.items()
    ]
    return Holdings(subject.id, subject.name, places, [*left, *_elsewhere(subject)])


def shown(course: Course, place: Path) -> str:
    root = course.root.resolve()
    return str(place.resolve().relative_to(root) if place.resolve().is_relative_to(root) else place)


def _elsewhere(subject: Subject) -> Iterator[str]:
    course = subject.course
    with reading(course) as db:
        if any(subject.mention.search(each.encode()) for each in others_words(db, subject.id)):
            yield "A comment, reason or mark on another student's work names them."
    if course.database_file is None:
        yield "The database server's free pages, logs and back-ups."
    if any((each / ".git").exists() for each in (course.root, *course.root.resolve().parents)):
        yield "The history of the git repository that this course is in."
    if exchange.in_use(course):
        yield "On a Hub: their account and home folder, and its roster, passwords and logs."
    yield f"Your LMS{', ' + site if (site := course.settings.canvas_course) else ''}."
    yield "Back-ups, downloads and exports outside this course's folder."
    yield "Uploads to a desk that another account runs, until it is stopped."
    yield "What other students wrote about them."
