"""`readback quiz export`: a quiz's questions as a file for an LMS."""

from pathlib import Path

from readback.course import exchange
from readback.course.folder import Course
from readback.course.secret import keyed
from readback.errors import Problem
from readback.files import replace_file
from readback.quiz.drawing import questions_of, quiz_master
from readback.quiz.export import SUFFIXES, exported
from readback.submissions.intake import keep_earlier

USUAL_VARIANTS = 30


def export_quiz(
    course: Course,
    quiz: str,
    form: str,
    variants: int = USUAL_VARIANTS,
    to: Path | str | None = None,
) -> Path:
    """`form` is canvas or moodle. The file holds the keys. Another that was there is put away."""
    master = quiz_master(course, quiz)
    questions = [(each, master.points[cell]) for cell, each in questions_of(course, master).items()]
    seed = keyed(course, "export", master.assignment)
    content = exported(master.title, questions, variants, seed, form)
    path = (
        Path(to).expanduser() if to else course.root / f"{master.assignment}-{form}{SUFFIXES[form]}"
    )
    if path.suffix.lower() != SUFFIXES[form] or path.is_dir():
        raise Problem(f"{path} is not a name for this file. End it with {SUFFIXES[form]}")
    refuse_handed_out(course, path)
    keep_earlier(path, content)
    replace_file(path, content)
    return path


def refuse_handed_out(course: Course, path: Path) -> None:
    """As the place for a file that holds keys."""
    places = [course.path("source", "."), course.path("release", "."), exchange.folder(course)]
    if any(each and path.resolve().is_relative_to(each.resolve()) for each in places):
        raise Problem(f"Students could get {path}, and it holds the keys. Choose another folder.")
