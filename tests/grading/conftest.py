import pytest

from readback.course.folder import Course
from readback.grading.feedback import feedback_page
from readback.grading.grader import Grader
from readback.grading.marks import Marks
from readback.limits import Room
from readback.masters.master import masters_of
from readback.submissions.submission import read_submission
from tests.support.courses import new_course, submit
from tests.support.notebooks import ONE


class Bench:
    """One course with a running grader, for tests that need no gradebook."""

    def __init__(self, root, grader):
        self.root, self._grader, self._students = root, grader, 0
        (self._master,) = masters_of(Course(root), ONE)

    def grade(self, files):
        self._students += 1
        for name, content in files.items():
            folder = submit(self.root, f"s{self._students}", content, name=name)
        graded = self._grader.grade(read_submission(folder, "s", Room()), self._master)
        assert graded.outcome.basis, graded.outcome.flags
        return graded.outcome

    def page(self, outcome):
        return feedback_page(self._master, "s", outcome, Marks())


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("bench"))
    with Grader(Course(root)) as grader:
        yield Bench(root, grader)
