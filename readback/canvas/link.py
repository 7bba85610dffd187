"""What a course, a chapter and a student are in Canvas."""

from typing import TYPE_CHECKING

from readback.canvas.access import Token, address_in, keep_token, lend_token, token_for
from readback.canvas.records import Assignment
from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.enrolling import students
from readback.gradebook.identities import letters
from readback.monitor import UNWATCHED, Monitor
from readback.naming import some_of
from readback.text import printable

if TYPE_CHECKING:
    from readback.canvas.client import Canvas


def connect(course: Course, monitor: Monitor, token: Token | None = None) -> "Canvas":
    from readback.canvas.client import Canvas

    address = address_in(course.settings.canvas_course)
    return Canvas(address, token or token_for(address.site), monitor)


def canvas_token(course: Course, token: str, *, keep: bool = True) -> str:
    """Try a token, and keep it in the system's keyring, or else only until this process ends.

    Returns the course's name in Canvas.
    """
    with connect(course, UNWATCHED, given := Token(token).tidied()) as canvas:
        name = canvas.name()
    (keep_token if keep else lend_token)(canvas.address.site, given)
    return printable(name)


def canvas_forget_token(course: Course) -> None:
    """Forget a token that was given with `keep=False`."""
    lend_token(address_in(course.settings.canvas_course).site, Token(""))


def assignment_for(course: Course, canvas: "Canvas", chapter: str) -> Assignment:
    """The one that the settings name, or else the only one with the chapter's id in its name."""
    try:
        chosen = {course.assignment(c): n for c, n in course.settings.canvas_assignments.items()}
    except Problem as problem:
        raise Problem(f"c.Readback.canvas_assignments: {problem}") from None
    every = canvas.assignments()
    if chapter in chosen:
        found = [each for each in every if str(each.id) == str(chosen[chapter]).strip()]
        lack = "no assignment with the number in the settings"
    else:
        near = [each for each in every if letters(chapter) in letters(each.name)]
        found = [each for each in near if letters(chapter) == letters(each.name)] or near
        lack = f"{'several assignments' if found else 'no assignment'} named for {chapter}"
    if len(found) != 1:
        choice = some_of([f"{each.id} ({each.name})" for each in found or every]) or "none"
        raise Problem(
            f"Canvas has {lack}. Call one {chapter}, or set c.Readback.canvas_assignments = "
            f'{{"{chapter}": NUMBER}}. It has: {choice}.'
        )
    return found[0]


def students_by_user(course: Course) -> dict[str, str]:
    return {each.lms_user_id: each.id for each in students(course) if each.lms_user_id}
