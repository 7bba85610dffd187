"""Extensions, excuses, weights, sections and overridden marks, which hold on every route."""

from datetime import UTC, datetime, timedelta

from nbgrader.api import Gradebook

from lab._lesson.formats import Data
from readback.course.deadlines import EXAMPLE
from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook import notes
from readback.gradebook.enrolling import enrolled
from readback.gradebook.lateness import EVERY_CHAPTER, parse_extension
from readback.gradebook.notes import About, Kind
from readback.gradebook.people import MAX_FIELD
from readback.gradebook.recorder import Recorder
from readback.marking.marks import MAX_WORDS, Mark, mark
from readback.marking.questions import Seen

MAX_WEIGHT = 100


def extend(course: Course, student: str, chapter: str | int, until: str, by: str = "") -> None:
    """`until` is "2 days" or a deadline of their own, and nothing withdraws the extension.

    `chapter` may be "*", for all. This goes before an extension in nbgrader_config.py.
    """
    assignment = EVERY_CHAPTER if chapter == EVERY_CHAPTER else course.assignment(chapter)
    note: Data | None = None
    if until := until.strip():
        try:
            granted = parse_extension(until, course.settings.timezone)
        except ValueError as error:
            how = f'Write "2 days", "36 hours" or {EXAMPLE}.'
            raise Problem(f"{until[:60]!r} cannot be used, as {error}. {how}") from None
        if isinstance(granted, timedelta):
            note = {"typed": until, "seconds": granted.total_seconds()}
        else:
            names = course.assignments() if assignment == EVERY_CHAPTER else [assignment]
            with Recorder(course) as recorder:
                deadlines = [*filter(None, map(recorder.deadline, names))]
            if deadlines and granted <= min(deadlines):
                raise Problem(f"{until} is not after the class's deadline, so it extends nothing.")
            note = {"typed": until, "until": granted.isoformat()}
    _set(course, "extension", About(assignment, student=student), note, by)


def excuse(course: Course, student: str, chapter: str | int, reason: str, by: str = "") -> None:
    """The chapter no longer counts for or against this student. No reason takes the excuse back."""
    note = {"reason": _short(reason, MAX_WORDS)} if reason.strip() else None
    _set(course, "excuse", About(course.assignment(chapter), student=student), note, by)


def weigh(course: Course, chapter: str | int, weight: float, by: str = "") -> None:
    """Exports multiply the chapter's marks and points by `weight`."""
    if not 0 <= weight <= MAX_WEIGHT:
        raise Problem(f"A weight is a number from 0 to {MAX_WEIGHT}.")
    note = None if weight == 1 else {"weight": weight}
    _set(course, "weight", About(course.assignment(chapter)), note, by)


def set_section(course: Course, student: str, section: str, by: str = "") -> None:
    note = {"name": _short(section, MAX_FIELD)} if section.strip() else None
    _set(course, "section", About(student=student), note, by)


def override(course: Course, seen: Seen, score: float | None, reason: str, by: str = "") -> None:
    """Set any cell's mark, for a reason that the student is shown. None takes that back."""
    if score is not None and not reason.strip():
        raise Problem("Give a reason for the new mark. The student will see it.")
    mark(course, [(seen, Mark(adjust=score, reason=_short(reason, MAX_WORDS)))], by)


def _short(text: str, most: int) -> str:
    if len(text := " ".join(text.split())) > most:
        raise Problem(f"{text[:30]!r}… is longer than {most} characters.")
    return text


def _set(course: Course, kind: Kind, about: About, note: Data | None, by: str) -> None:
    def change(gradebook: Gradebook) -> None:
        if kind != "weight" and about.student not in {each.id for each in enrolled(gradebook)}:
            raise Problem(f"There is no student {about.student!r}. Give the id that exports show.")
        had = notes.read(gradebook.db, kind, **about._asdict())
        signed = note and {**note, "by": by, "at": datetime.now(UTC).isoformat()}
        notes.write(gradebook.db, kind, {about: signed})
        every = about.assignment == EVERY_CHAPTER
        changed = course.assignments() if every else [about.assignment]
        notes.write(gradebook.db, "returned", {About(name): None for name in changed})
        if kind == "extension" and (note or had):
            recorder.redo_extensions(gradebook.db, about.student, changed)
        gradebook.db.commit()

    with Recorder(course) as recorder:
        recorder.patiently(change)
