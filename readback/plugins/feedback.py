"""nbgrader's step that releases feedback, made to reach a student who renamed their notebook."""

from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from readback.course.folder import Course
from readback.files import replace_file
from readback.gradebook.arrangements import Arrangements
from readback.gradebook.chapters import caught_up
from readback.gradebook.database import reading
from readback.gradebook.status import remarks_on
from readback.grading.outcome import read_outcome
from readback.plugins.refusing import refusing
from readback.submissions.submission import SECRET, read_receipt
from readback.term.feedback import fresh_pages, note_released


class ReleaseFeedback(ExchangeReleaseFeedback):
    """A student's nbgrader asks for a page under the name of each notebook that they handed in."""

    def copy_files(self) -> None:
        assert self.coursedir
        course, assignment = Course(self.coursedir), self.coursedir.assignment_id
        only, written = self.coursedir.student_id, []
        with refusing(self):
            if self.parent:  # `readback return` has made the pages, and notes who gets them.
                everyone = caught_up(course, assignment, only)
                written = fresh_pages(course, everyone)
                for remark in remarks_on(assignment, everyone.students.values()):
                    self.log.warning("%s", remark)
            with reading(course) as db:
                left_out = Arrangements(db, course).left_out
            for student in course.students("feedback", assignment):
                if student not in left_out and only in ("", "*", student):
                    self._release(course, assignment, student)
            note_released(course, written)

    def _release(self, course: Course, assignment: str, student: str) -> None:
        folder = course.path("feedback", assignment, student)
        secret = read_receipt(folder).get(SECRET, b"").decode("utf-8", "replace")
        pages = sorted(folder.glob("*.html"))
        theirs = course.path("submitted", assignment, student).glob("*.ipynb")
        others = {each.stem for each in theirs} - {page.stem for page in pages}
        for page in pages if secret else ():
            graded = course.path("autograded", assignment, student) / f"{page.stem}.ipynb"
            outcome = read_outcome(graded)
            own = {name for name in others if outcome and outcome.file == f"{name}.ipynb"}
            for name in {page.stem, *(others if page == pages[0] else own)}:
                hashed = notebook_hash(secret=secret, notebook_id=name)
                replace_file(released := Path(self.dest_path, f"{hashed}.html"), page.read_bytes())
                released.chmod(0o644)  # The folder cannot be listed, so the name is the key.
            self.log.info("Released feedback on %s to %s", page.stem, student)
