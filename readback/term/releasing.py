"""`readback release`: a fresh handout, its deadline, and the exchange."""

from datetime import UTC, datetime
from typing import Any

from readback.course import Course
from readback.editions.build import write_handout
from readback.errors import Problem
from readback.grading.gradebook import Recorder
from readback.grading.master import Master, masters_of
from readback.reading.statements import parse_cell
from readback.term import exchange
from readback.term.deadlines import EXAMPLE, in_words, parse_moment, stored

NO_DEADLINE = "none"


def release(course: Course, assignment: str, due: str | None = None) -> list[str]:
    """Without `due`, the deadline stays as it is. Returns what was done, in words."""
    zone = course.settings.timezone
    try:
        moment = None if due is None or due.lower() == NO_DEADLINE else parse_moment(due, zone)
    except ValueError as error:
        raise Problem(f"--due {due!r} cannot be used, as {error}. Example: {EXAMPLE}") from None
    masters = masters_of(course, assignment)

    def set_deadline(gradebook: Any) -> dict[str, datetime | None]:
        if due is not None:
            gradebook.update_or_create_assignment(assignment, duedate=moment and stored(moment))
        return {each.name: each.duedate for each in gradebook.assignments}

    with course.lock(), Recorder(course) as recorder:
        for master in masters:
            recorder.register(master)
        folder = write_handout(course, assignment)
        if exchange.AVAILABLE:
            exchange.run(
                exchange.step(course, "release_assignment", assignment, force=True), "Releasing"
            )
        deadlines = recorder.patiently(set_deadline)

    now, deadline = stored(datetime.now(UTC)), deadlines[assignment]
    done = "is released" if exchange.AVAILABLE else "is ready; nbgrader has no exchange on Windows"
    lines = [
        f"{assignment} {done}. For an LMS, upload what is in {folder}",
        f"Due {in_words(moment or deadline, zone)}." if deadline else "It has no deadline.",
    ]
    if deadline and deadline < now:
        lines.append("Warning: that deadline has passed.")
    still_open = [name for name, when in deadlines.items() if when and when > now]
    for other in set(still_open) & set(course.assignments()) - {assignment}:
        if shown := _given_away(masters, masters_of(course, other)):
            lines.append(f"Warning: it hands out {', '.join(shown)}, and {other} is not due yet.")
    return lines


def _given_away(masters: list[Master], others: list[Master]) -> list[str]:
    """The exercises of another chapter that this one supplies as given code."""
    cells = [parse_cell(source) for master in masters for source in master.given]
    given = {n for cell in cells for s in cell.statements if not s.is_import for n in s.binds}
    return sorted(given & {each.name for other in others for each in other.exercises})
