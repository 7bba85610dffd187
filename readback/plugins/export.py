"""`nbgrader export` with its usual columns, quoted, and with no name that runs as a formula."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from readback.files import replace_file
from readback.lms.spreadsheets import Cell, as_csv

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)


class Export(CsvExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        path = Path(self.to or "grades.csv")
        replace_file(path, as_csv([COLUMNS, *self._rows(gradebook)]))
        self.log.info("Exported grades to %s", path)

    def _rows(self, gradebook: Any) -> Iterator[Sequence[Cell]]:
        names, ids = set(map(str, self.assignment)), set(map(str, self.student))
        students = [each for each in gradebook.students if not ids or each.id in ids]
        for assignment in (a for a in gradebook.assignments if not names or a.name in names):
            handed = {each.student_id: each for each in assignment.submissions}
            for student in students:
                work = handed.get(student.id)
                score, penalty = (work.score, work.late_submission_penalty) if work else (0, 0)
                yield [
                    *(assignment.name, str(assignment.duedate or "")),
                    str(work.timestamp or "") if work else "",
                    *(student.id, student.last_name, student.first_name, student.email),
                    *(str(float(n)) for n in (score, penalty, max(0, score - penalty))),
                    str(assignment.max_score),
                ]
