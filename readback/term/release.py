"""`readback release`: a fresh handout, its deadline, and the exchange."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from readback.course import exchange
from readback.course.deadlines import EXAMPLE, in_zone, parse_moment, stored
from readback.course.folder import Course
from readback.errors import Problem
from readback.flags import Flag, flag
from readback.gradebook.arrangements import Arrangements, set_deadline
from readback.gradebook.chapters import show_penalties
from readback.gradebook.database import writing
from readback.gradebook.registering import register
from readback.grading.adopting import try_out
from readback.masters.build import convert, write_handout
from readback.masters.edits import refuse_broken, unreported
from readback.masters.folders import refuse_misplaced
from readback.masters.leaks import RefuseLeaks
from readback.masters.master import Master, masters_of
from readback.monitor import UNWATCHED, Monitor
from readback.reading.statements import parse_cell
from readback.remedies import advice

NO_DEADLINE = "none"


@dataclass(frozen=True)
class Released:
    """`folder` holds the handout. Without an exchange, as on Windows, that is all there is."""

    assignment: str
    folder: Path
    deadline: datetime | None
    through_exchange: bool
    flags: list[Flag]
    is_quiz: bool = False


def release(
    course: Course,
    chapter: str | int,
    due: str | date | None = None,
    *,
    monitor: Monitor = UNWATCHED,
) -> Released:
    """Make a chapter's handout and release it.

    `due` is read as `readback release --due` reads it, and "none" removes the deadline. Without
    it, the deadline stays as it is.
    """
    assignment = course.assignment(chapter)
    moment, zone = deadline_in(course, due), course.settings.timezone
    masters = masters_of(course, assignment)
    if (is_quiz := any(each.generators for each in masters)) and due is not None:
        raise Problem(
            advice(f"{assignment} is a quiz, so it has a schedule and no deadline.", "quiz")
        )
    refuse_misplaced(course, assignment)
    for master in masters:  # Before the gradebook hears of it.
        convert(course, master.path, master.handout, [RefuseLeaks])
        refuse_broken(course, master)
    with_tests = (m for m in masters if not m.chapter or any(t.own for t in m.tests))
    flags = try_out(course, [each for each in with_tests if not each.generators])
    if left_out := [repr(name) for master in masters for name in unreported(master)]:
        flags.append(flag("unreported", questions=", ".join(left_out)))

    with course.lock(f"release {assignment}", monitor):
        register(course, masters)
        folder = write_handout(course, assignment)
        if through_exchange := exchange.is_set_up(course):
            exchange.run(
                exchange.step(course, "release_assignment", assignment, force=True), "Releasing"
            )
        with writing(course) as db:
            if due is not None:
                set_deadline(db, assignment, moment and stored(moment))
            deadlines = Arrangements(db, course).deadlines
        if due is not None:
            show_penalties(course)

    now, deadline = stored(datetime.now(UTC)), deadlines[assignment]
    flags += [flag("deadline-passed")] if deadline and deadline < now else []
    still_open = [name for name, when in deadlines.items() if when and when > now]
    for other in sorted(set(still_open) & set(course.assignments()) - {assignment}):
        with suppress(Problem):  # Another chapter's fault does not undo this release.
            if shown := _given_away(masters, masters_of(course, other)):
                flags.append(flag("gives-away", exercises=", ".join(shown), chapter=other))
    moment = moment or (deadline and in_zone(deadline, zone))
    return Released(assignment, folder, moment, through_exchange, flags, is_quiz)


def deadline_in(course: Course, due: str | date | None) -> datetime | None:
    typed = str(due.replace(microsecond=0) if isinstance(due, datetime) else due)
    try:
        return (
            None if typed.lower() == NO_DEADLINE else parse_moment(typed, course.settings.timezone)
        )
    except ValueError as error:
        cause = f"The deadline {typed!r} cannot be used, as {error}."
        raise Problem(advice(cause, "deadline", example=EXAMPLE)) from None


def _given_away(masters: list[Master], others: list[Master]) -> list[str]:
    """The exercises of another chapter that this one supplies as given code."""
    cells = [parse_cell(source) for master in masters for source in master.given]
    given = {n for cell in cells for s in cell.statements if not s.is_import for n in s.binds}
    return sorted(given & {each.name for other in others for each in other.exercises})
