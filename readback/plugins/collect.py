"""nbgrader's collection step."""

from nbgrader.exchange.default import ExchangeCollect
from nbgrader.preprocessors import SaveCells

from readback.course import Course
from readback.editions.build import convert, read_master
from readback.editions.handout import BEFORE_SAVING


class Collect(ExchangeCollect):
    def copy_files(self) -> None:
        # generate_assignment skips a handout that `readback build` has made, and so never
        # tells the gradebook about it.
        assert self.coursedir
        course, name = Course(self.coursedir), self.coursedir.assignment_id
        with course.gradebook() as gradebook:
            known = gradebook.update_or_create_assignment(name).notebooks
        for path in [] if known else course.masters(name):
            convert(course, path, read_master(path), [*BEFORE_SAVING, SaveCells])
        super().copy_files()  # type: ignore[no-untyped-call]
