"""nbgrader's step that releases feedback, made to reach a student who renamed their notebook."""

from itertools import product
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from readback.course.folder import Course
from readback.errors import Problem
from readback.files import replace_file
from readback.grading.outcome import read_outcome
from readback.submissions.submission import SECRET, read_receipt
from readback.term.overview import note_returned
from readback.term.pages import refresh_feedback
from readback.term.standing import remarks_on, standings


class ReleaseFeedback(ExchangeReleaseFeedback):
    """A student's nbgrader asks for a page under the name of each notebook that they handed in."""

    def copy_files(self) -> None:
        assert self.coursedir
        course, assignment = Course(self.coursedir), self.coursedir.assignment_id
        excluded = course.excluded
        students = [
            student
            for student in course.students("feedback", assignment)
            if student not in excluded and self.coursedir.student_id in ("", "*", student)
        ]
        # Marks may have changed since the pages were made. `readback return` has just made them.
        if self.parent and "exporter_class" in course.config.GenerateFeedback:
            try:
                parts = standings(course, assignment, store=True, only=self.coursedir.student_id)
            except Problem as problem:
                self.fail(str(problem))  # type: ignore[no-untyped-call]
            for standing, student in product(parts, students):
                refresh_feedback(standing, student)
            for remark in remarks_on(assignment, parts):
                self.log.warning("%s", remark)
            if self.coursedir.student_id in ("", "*"):
                note_returned(course, assignment)
        for student in students:
            self._release(course, assignment, student)

    def _release(self, course: Course, assignment: str, student: str) -> None:
        folder = course.path("feedback", assignment, student)
        secret = read_receipt(folder).get(SECRET, b"").decode("utf-8", "replace")
        pages = sorted(folder.glob("*.html"))
        theirs = {
            each.stem for each in course.path("submitted", assignment, student).glob("*.ipynb")
        }
        others = theirs - {page.stem for page in pages}
        for page in pages if secret else ():
            graded = course.path("autograded", assignment, student) / f"{page.stem}.ipynb"
            outcome = read_outcome(graded)
            own = {name for name in others if outcome and outcome.file == f"{name}.ipynb"}
            for name in {page.stem, *(others if page == pages[0] else own)}:
                hashed = notebook_hash(secret=secret, notebook_id=name)
                replace_file(released := Path(self.dest_path, f"{hashed}.html"), page.read_bytes())
                released.chmod(0o644)  # The folder cannot be listed, so the name is the key.
            self.log.info("Released feedback on %s to %s", page.stem, student)
