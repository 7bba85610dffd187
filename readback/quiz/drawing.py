"""Drawing a student's paper. The same student gets the same one, from the course's secret."""

from collections.abc import Callable

from lab.quiz import Generator, GeneratorFault
from readback.course.folder import Course
from readback.course.secret import keyed
from readback.errors import Problem
from readback.grading.papers import Asked, Paper
from readback.masters.master import Master, recent_masters
from readback.masters.quiz import OPENER
from readback.quiz.bank import generators


def quizzes_in(course: Course) -> list[str]:
    """Told by a look at each master's bytes, so that a broken chapter does not hide them."""
    sign = OPENER.partition("\n")[0].encode()
    masters = ((name, path) for name in course.assignments() for path in course.masters(name))
    return [*dict.fromkeys(name for name, path in masters if sign in path.read_bytes())]


def quiz_master(course: Course, quiz: str) -> Master:
    masters = recent_masters(course, name := course.assignment(quiz))
    if not any(each.generators for each in masters):
        raise Problem(f"{name} is not a quiz.")
    if masters[1:] or masters[0].name != name:
        raise Problem(f"A quiz's folder holds one notebook, named after it: {name}.ipynb")
    return masters[0]


def questions_of(course: Course, master: Master) -> dict[str, Generator]:
    """By cell, less those that are worth nothing."""
    known = generators(course)
    for cell in [*master.stubs, *(master.points.keys() - master.generators.keys())]:
        raise Problem(
            f"{master.path}: the cell {cell} cannot be part of a quiz. Each question is a test "
            "cell with a line such as `# generator: price-a-chat`."
        )
    wanted = {cell: name for cell, name in master.generators.items() if master.points[cell]}
    for cell in (each for each in wanted if wanted[each] not in known):
        raise Problem(
            f"{master.path}: the cell {cell} names the generator {wanted[cell]!r}, and there is "
            f"none. Choose from: {', '.join(known)}."
        )
    return {cell: known[name] for cell, name in wanted.items()}


def drawer(course: Course, quiz: str) -> Callable[[str], Paper]:
    """A function from a student's id to their paper."""
    master = quiz_master(course, quiz)
    questions = questions_of(course, master)

    def draw(student: str) -> Paper:
        seeds = {
            cell: keyed(course, "quiz", master.assignment, student, cell) for cell in questions
        }
        try:
            return {cell: Asked(e.id, e.variant(seeds[cell])) for cell, e in questions.items()}
        except GeneratorFault as fault:
            raise Problem(str(fault)) from None

    return draw
