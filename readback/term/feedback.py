"""`readback return`: up-to-date feedback, sent back the way that each student's work came."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from readback.course import exchange
from readback.course.folder import Course
from readback.errors import Problem
from readback.files import replace_file, zipped
from readback.flags import Flag
from readback.lms.systems import SYSTEMS
from readback.monitor import UNWATCHED, Monitor
from readback.submissions.origin import read_origin
from readback.submissions.submission import (
    SECRET,
    from_later_readback,
    read_submission,
)
from readback.term.overview import note_returned
from readback.term.pages import refresh_feedback
from readback.term.standing import Standing, remarks_on, standings

Pages = dict[str, Path]
"""One student's feedback, by notebook."""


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
        parts = standings(course, assignment, store=True)
        pages, waiting = _fresh_pages(parts, monitor)
        ungraded = {student: why for part in parts for student, why in part.waiting.items()}
        if not pages:
            raise Problem(f"Nothing is graded yet. Run `readback grade {assignment}` first.")
        for folder in (course.path("submitted", assignment, student) for student in pages):
            if later := from_later_readback(folder):
                file = folder / str(later.facts["file"])
                raise Problem(f"{file} is from a later Readback. Upgrade this one.")
        through_exchange = exchange.in_use(course)
        if through_exchange:
            exchange.run(exchange.step(course, "release_feedback", assignment), "Returning")
        names: dict[str, dict[str, str]] = {}
        fetching = []
        for student in (each for each in pages if each not in ungraded):
            origin = read_origin(course.path("submitted", assignment, student))
            if origin or not (through_exchange and _can_fetch(course, assignment, student)):
                system = origin.system if origin else "folder"
                name = origin.name if origin and system != "folder" else student
                names.setdefault(system, {})[student] = PurePosixPath(name).name
            else:
                fetching.append(student)
        bundles = []
        for system, theirs in sorted(names.items()):
            path = course.returned / f"{assignment}-{system.replace('folder', 'pages')}.zip"
            files: dict[str, bytes] = {}
            for student, name in theirs.items():
                files |= SYSTEMS[system].feedback_files(name, pages[student])
            replace_file(path, zipped(files))
            bundles.append(Bundle(system, path, list(theirs)))
        note_returned(course, assignment)
    return Returned(
        assignment, fetching, bundles, sorted(waiting), ungraded, remarks_on(assignment, parts)
    )


def _fresh_pages(parts: list[Standing], monitor: Monitor) -> tuple[dict[str, Pages], set[str]]:
    """Each student's pages, and the students who wait for a hand mark."""
    pages: dict[str, Pages] = {}
    waiting = set()
    for standing in parts:
        course, master, assignment = standing.course, standing.master, standing.master.assignment
        everyone, excluded = standing.marks | standing.earlier, course.excluded
        for student, marks in monitor.each(everyone.items(), "returning", master.name):
            page = course.path("feedback", assignment, student) / f"{master.name}.html"
            refresh_feedback(standing, student)
            if page.is_file() and student not in excluded:
                pages.setdefault(student, {})[master.name] = page
                waiting |= {student} if marks.unmarked and student in standing.marks else set()
    return pages, waiting


def _can_fetch(course: Course, assignment: str, student: str) -> bool:
    """nbgrader finds feedback by the submission's secret, for notebooks outside any subfolder."""
    folder = course.path("submitted", assignment, student)
    handed = read_submission(folder, student, course.settings.submission_mb).files
    at_top = any(name.endswith(".ipynb") and "/" not in name for name in handed)
    return at_top and bool(handed.get(SECRET))
