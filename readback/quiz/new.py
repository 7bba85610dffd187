"""`readback quiz new`, and taking a question out: the acts that write a quiz's master."""

import random
import re
from collections.abc import Sequence
from itertools import cycle, islice, zip_longest
from pathlib import Path

from nbformat import NotebookNode, v4

from lab.quiz import BEFORE_AND_AFTER, Generator
from readback.course.folder import Course
from readback.errors import Problem
from readback.files import notebook_bytes, replace_file
from readback.gradebook.chapters import chapters_with_work
from readback.gradebook.registering import register
from readback.masters.build import read_master
from readback.masters.cells import grade_id
from readback.masters.quiz import FIRST_WEEK, LAST_WEEK, OPENER, quiz_title
from readback.monitor import UNWATCHED, Monitor
from readback.naming import chapter_named, suits_windows
from readback.quiz.bank import generators
from readback.quiz.drawing import quiz_master
from readback.term.arrange import weigh
from readback.term.grade import grade

USUAL_QUESTIONS, MOST_QUESTIONS = 10, 50
RULES = (
    "Your paper is your own: other students get other numbers and other chats. Each answer is "
    "saved as you give it, and you can change it until your time is over. If you lose this page, "
    "open the quiz again from the course page. The clock keeps running."
)


def new_quiz(course: Course, name: str, chapters: str = "", questions: int | None = None) -> Path:
    """A master in source/, with questions spread evenly over `chapters`, such as "1-5,8".

    With no chapters, the names first-week and last-week give the two parallel quizzes.
    """
    if not (re.fullmatch(r"[a-z][a-z0-9-]{0,39}", name) and suits_windows(name)):
        raise Problem(
            f"{name[:50]!r} cannot name a quiz. Begin with a letter, and use up to 40 lower-case "
            "letters, digits and hyphens, as in midterm."
        )
    if (folder := course.path("source", name)).exists() or name in chapters_with_work(course):
        raise Problem(f"The course has {name} already. Choose another name.")
    known = generators(course)
    if name in (FIRST_WEEK, LAST_WEEK) and not (chapters or questions):
        chosen = [known[each] for each in BEFORE_AND_AFTER]
    else:
        chosen = _spread([*known.values()], chapters, questions, random.Random(name))
    replace_file(path := folder / f"{name}.ipynb", notebook_bytes(_master(name, chosen)))
    if name == FIRST_WEEK:
        weigh(course, name, 0)
    return path


def _spread(
    known: list[Generator], typed: str, count: int | None, dice: random.Random
) -> list[Generator]:
    count = USUAL_QUESTIONS if count is None else count
    if not 1 <= count <= MOST_QUESTIONS:
        raise Problem(f"A quiz has from 1 to {MOST_QUESTIONS} questions.")
    chapters = _chapters_in(typed, sorted({each.chapter for each in known}))
    dice.shuffle(known)
    piles = [[e for e in known if e.chapter == c] for c in dice.sample(chapters, len(chapters))]
    in_turn = [each for layer in zip_longest(*piles) for each in layer if each]
    return sorted(islice(cycle(in_turn), count), key=lambda each: each.chapter)


def _chapters_in(typed: str, known: list[str]) -> list[str]:
    found: list[str] = []
    for part in re.sub(r"\s*[-–]\s*", "-", typed).replace(",", " ").split():
        span = re.fullmatch(r"(\d\d?)-(\d\d?)", part)
        names = [*map(str, range(int(span[1]), int(span[2]) + 1))] if span else [part]
        found += [chapter_named(each, known) for each in names or [part]]
    if not found:
        raise Problem("Say which chapters the quiz is about, as in 1-5 or 1,3,8.")
    return sorted({*found})


def _master(name: str, chosen: Sequence[Generator]) -> NotebookNode:
    cells = [
        v4.new_markdown_cell(f"# {quiz_title(name)}\n\n{RULES}", id="title"),
        v4.new_code_cell(OPENER, id="paper", metadata={"editable": False, "deletable": False}),
    ]
    for number, each in enumerate(chosen, 1):
        role = {"grade": True, "locked": True, "solution": False, "task": False, "points": 1}
        about = {"nbgrader": {**role, "grade_id": f"q{number}", "schema_version": 3}}
        source = f"# generator: {each.id}\n# {each.title} ({each.chapter})"
        cells.append(v4.new_code_cell(source, id=f"q{number}", metadata=about))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook: NotebookNode = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    return notebook


def take_out(
    course: Course,
    quiz: str,
    question: str | int,
    *,
    back: bool = False,
    monitor: Monitor = UNWATCHED,
) -> None:
    """Make a question worth nothing, or with `back` what it was, and mark everyone again."""
    master = quiz_master(course, quiz)
    name = f"q{question}" if str(question).isdigit() else str(question)
    if name not in master.generators:
        raise Problem(
            f"There is no question {question!r}. Choose from: {', '.join(master.generators)}."
        )
    if not (back or any(points for cell, points in master.points.items() if cell != name)):
        raise Problem(
            "That is the quiz's last question. To leave the quiz out, give it a weight of 0."
        )
    with course.lock(f"grade {master.assignment}", monitor):
        before, notebook = master.path.read_bytes(), read_master(master.path)
        about = next(cell.metadata for cell in notebook.cells if grade_id(cell) == name)
        if back:
            about.nbgrader.points = about.nbgrader.points or about.pop("points_before", 1)
        elif about.nbgrader.points:
            about.points_before, about.nbgrader.points = about.nbgrader.points, 0
        replace_file(master.path, notebook_bytes(notebook))
        if master.assignment not in chapters_with_work(course):
            return
        try:
            register(course, [quiz_master(course, quiz)])
        except Problem:  # A master that the gradebook refuses would leave everyone with no mark.
            replace_file(master.path, before)
            raise
    grade(course, master.assignment, monitor=monitor)
