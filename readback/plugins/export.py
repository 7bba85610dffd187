"""`nbgrader export` with its usual columns, quoted, and with no name that runs as a formula."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from readback.course.folder import Course
from readback.errors import Problem
from readback.files import replace_file
from readback.gradebook.chapters import class_status
from readback.gradebook.database import check
from readback.gradebook.status import remarks_on
from readback.lms.grades import Column
from readback.lms.spreadsheets import Cell, as_csv

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)


class Export(CsvExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        path = Path(self.to or "grades.csv")
        try:
            rows = list(self._rows(gradebook))
        except Problem as problem:
            raise SystemExit(str(problem)) from None
        replace_file(path, as_csv([COLUMNS, *rows]))
        self.log.info("Exported grades to %s", path)

    def _rows(self, gradebook: Any) -> Iterator[Sequence[Cell]]:
        """As `readback export --zeros` has them. Waiting or excused work has no total."""
        course = Course(self.parent.coursedir if self.parent else Path.cwd())
        check(course)
        names, ids = set(map(str, self.assignment)), set(map(str, self.student))
        for assignment in (a for a in gradebook.assignments if a.name in names or not names):
            everyone = class_status(course, assignment.name)
            for remark in remarks_on(assignment.name, everyone.students.values()):
                self.log.warning("%s", remark)
            weight = everyone.record.arranged.weight(assignment.name)
            points, due = weight * everyone.points, str(assignment.duedate or "")
            column = Column(assignment.name, everyone.students, points, weight, zeros=True)
            for student in gradebook.students:
                status = everyone.students[student.id]
                if student.id in ids or not (ids or status.dropped):
                    score, penalty = column.score(student.id), weight * status.penalty
                    numbers = [] if score is None else [score + penalty, penalty, score]
                    yield [
                        *(assignment.name, due, str(status.handed_in or "")),
                        *(student.id, student.last_name, student.first_name, student.email),
                        *([str(float(round(n, 2))) for n in numbers] or ["", "", ""]),
                        str(points),
                    ]
