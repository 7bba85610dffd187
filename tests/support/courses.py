"""Course folders, and the real commands run in them."""

import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from readback import api, messages
from readback.course.folder import Course
from readback.course.init import create
from readback.gradebook.database import writing
from readback.sandbox import landlock
from tests.support.notebooks import ONE, save
from tests.support.warm import run_warm

TIMESTAMP = "2027-01-10 10:00:00.000000 UTC"
needs_exchange = pytest.mark.skipif(
    sys.platform == "win32", reason="nbgrader has no exchange on Windows"
)
needs_confinement = pytest.mark.skipif(
    sys.platform != "linux" or landlock.version() == 0, reason="needs Linux with Landlock"
)
TIMEOUT = 1500


def run(command, cwd, *, ok=True, **options):
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=TIMEOUT,
        **options,
    )
    return _checked(done, ok)


def _checked(done, ok):
    assert not ok or done.returncode == 0, done.stdout + done.stderr
    return done


def readback(cwd, *arguments, ok=True, **options):
    """In a process of its own, which starts from cold only if there are options for `run`."""
    if not options:
        return _checked(run_warm(["readback", *arguments], cwd, TIMEOUT), ok)
    return run([sys.executable, "-X", "utf8", "-m", "readback", *arguments], cwd, ok=ok, **options)


def nbgrader(cwd, *arguments, ok=True):
    return _checked(run_warm(["nbgrader", *arguments], cwd, TIMEOUT), ok)


def open_gradebook(course):
    """The gradebook as plain nbgrader opens it."""
    directory = (course if isinstance(course, Course) else Course(course)).directory
    return Gradebook(directory.db_url, directory.course_id)


@cache
def _empty_gradebook():
    with tempfile.TemporaryDirectory() as folder:
        create(root := Path(folder) / "course")
        with writing(Course(root)):
            pass
        return (root / "gradebook.db").read_bytes()


def new_course(folder, chapter=ONE):
    """A course of one chapter. Its gradebook is a copy, which is quicker than making one."""
    create(folder)
    (folder / "gradebook.db").write_bytes(_empty_gradebook())
    for other in (folder / "source").glob("[0-9]*"):
        if other.name != chapter:
            shutil.rmtree(other)
    return folder


def configure(course, *lines):
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as file:
        file.write("\n" + "\n".join(lines) + "\n")


def make_stock(course):
    """Switch our grading plugins off, leaving nbgrader as it comes."""
    configure(course, 'c.pop("Autograde", None)', 'c.pop("GenerateFeedback", None)')
    return course


def submit(course, student, notebook, chapter=ONE, name=None):
    """Put a notebook, or some bytes, where collecting would have."""
    folder = course / "submitted" / student / chapter
    path = folder / (name or f"{chapter}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(notebook) if isinstance(notebook, bytes) else save(notebook, path)
    (folder / "timestamp.txt").write_text(TIMESTAMP)
    return folder


def grade(course, chapter=ONE, **options):
    """`readback grade`, in this process."""
    return api.grade(Course(course), chapter, **options)


def printed(summary):
    """What `readback grade` prints."""
    return "\n".join(messages.graded(summary))


def feedback(course, student, chapter=ONE):
    page = course / "feedback" / student / chapter / f"{chapter}.html"
    return page.read_text(encoding="utf-8")


def totals(course, chapter=ONE):
    return {student: sum(cells.values()) for student, cells in marks(course, chapter).items()}


def marks(course, chapter=ONE):
    """Each student's score for each graded cell, as nbgrader's gradebook has it."""
    with open_gradebook(course) as gradebook:
        return {
            submission.student_id: {
                grade.name: grade.score for each in submission.notebooks for grade in each.grades
            }
            for submission in gradebook.assignment_submissions(chapter)
        }
