"""`readback return`: up-to-date feedback, sent back the way that each student's work came."""

import glob
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from readback.course import exchange
from readback.course.folder import Course
from readback.errors import Problem
from readback.files import replace_file, zipped
from readback.flags import Flag
from readback.gradebook.chapters import ClassStatus, caught_up, note_delivered
from readback.gradebook.database import marks_elsewhere
from readback.gradebook.status import Status, remarks_on
from readback.lms.systems import SYSTEMS
from readback.monitor import UNWATCHED, Monitor
from readback.remedies import advice
from readback.submissions.origin import read_origin
from readback.submissions.submission import own_notebooks
from readback.term.pages import write_pages
from readback.term.quiz_times import refuse_open_quiz
from readback.term.so_far import terms_so_far


@dataclass(frozen=True)
class Bundle:
    """A zip of feedback to upload. `system` is canvas, moodle or folder."""

    system: str
    path: Path
    students: list[str]


@dataclass(frozen=True)
class Returned:
    """`fetching` can fetch theirs from the exchange. `waiting` have answers not marked yet.

    `ungraded` has the reason for each student whose latest work waits to be graded.
    """

    assignment: str
    fetching: list[str]
    bundles: list[Bundle]
    waiting: list[str]
    ungraded: dict[str, Flag] = field(default_factory=dict)
    flags: list[Flag] = field(default_factory=list)


def return_feedback(
    course: Course, chapter: str | int, *, monitor: Monitor = UNWATCHED
) -> Returned:
    """Write feedback afresh, with hand marks and comments, and send it back the way work came."""
    assignment = course.assignment(chapter)
    with course.lock(f"return {assignment}", monitor):
        everyone = caught_up(course, assignment)
        if not (written := fresh_pages(course, everyone, monitor)):
            raise Problem(advice("Nothing is graded yet.", "grade", chapter=assignment))
        fetching = []
        if exchange.in_use(course):
            exchange.run(exchange.step(course, "release_feedback", assignment), "Returning")
            fetching = note_released(course, written)
        by_zip = [each for each in written if not (each.outdated or each.student in fetching)]
        bundles = _bundles(course, everyone, by_zip)
        note_delivered(course, "zip", by_zip)
    statuses = everyone.students
    return Returned(
        assignment,
        fetching,
        bundles,
        [each.student for each in written if each.state == "to mark"],
        {student: statuses[student].ungraded for student in everyone.having("ungraded")},
        [*marks_elsewhere(course), *remarks_on(assignment, statuses.values())],
    )


def return_to(course: Course, assignment: str, student: str) -> None:
    """The same for one student, through the exchange. The caller holds the course's lock."""
    written = fresh_pages(course, caught_up(course, assignment, glob.escape(student)))
    exchange.run(exchange.step(course, "release_feedback", assignment, student), "Returning")
    note_released(course, written)


def fresh_pages(
    course: Course, everyone: ClassStatus, monitor: Monitor = UNWATCHED
) -> list[Status]:
    """Write the pages in feedback/ again. Returns the statuses of those who have one."""
    refuse_open_quiz(everyone)
    graded = [each for each in everyone.students.values() if each.marks and not each.left_out]
    for status in monitor.each(graded, "returning", everyone.record.assignment):
        write_pages(course, everyone.masters, status)
    return [each for each in graded if _pages(course, everyone, each)]


def note_released(course: Course, statuses: list[Status]) -> list[str]:
    """Once their pages are in the exchange. Returns those who can fetch a mark from it."""
    fetching = [each for each in statuses if _can_fetch(course, each)]
    note_delivered(course, "exchange", fetching)
    return [each.student for each in fetching if not each.outdated]


def _can_fetch(course: Course, status: Status) -> bool:
    """nbgrader finds feedback by the submission's secret, for notebooks outside any subfolder."""
    if not (status.attempt and status.attempt.source == "exchange"):
        return False
    folder = course.path("submitted", status.assignment, status.student)
    return not folder.exists() or bool(own_notebooks(folder))


def _pages(course: Course, everyone: ClassStatus, status: Status) -> dict[str, Path]:
    folder = course.path("feedback", status.assignment, status.student)
    pages = {master.name: folder / f"{master.name}.html" for master in everyone.masters}
    return {name: page for name, page in pages.items() if page.is_file()}


def _bundles(course: Course, everyone: ClassStatus, statuses: list[Status]) -> list[Bundle]:
    assignment, by_system = everyone.record.assignment, dict[str, dict[str, dict[str, bytes]]]()
    terms = terms_so_far(everyone.record.arranged, assignment, [each.student for each in statuses])
    for status in statuses:
        ending = f"{terms.get(status.student, '')}</main>".encode("utf-8", "replace")
        pages = {
            name: ending.join(page.read_bytes().rsplit(b"</main>", 1))
            for name, page in _pages(course, everyone, status).items()
        }
        origin = read_origin(course.path("submitted", assignment, status.student))
        system = origin.system if origin else "folder"
        name = PurePosixPath(origin.name if origin and system != "folder" else status.student).name
        files = SYSTEMS[system].feedback_files(name, pages)
        by_system.setdefault(system, {})[status.student] = files
    bundles = []
    for system, theirs in sorted(by_system.items()):
        path = course.returned / f"{assignment}-{system.replace('folder', 'pages')}.zip"
        replace_file(
            path, zipped({n: page for each in theirs.values() for n, page in each.items()})
        )
        bundles.append(Bundle(system, path, [*theirs]))
    return bundles
