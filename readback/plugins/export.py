"""`nbgrader export` with its usual columns, quoted, and with no name that runs as a formula."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from readback.course.folder import Course
from readback.errors import Problem
from readback.files import replace_file
from readback.lms.spreadsheets import Cell, as_csv
from readback.term.standing import remarks_on, standings, totals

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
        """Totals are worked out as `readback export` does. Waiting or excused work has none."""
        directory = getattr(self.parent, "coursedir", None)
        course = directory and Course(directory)
        names, ids = set(map(str, self.assignment)), set(map(str, self.student))
        dropped = course.dropped if course else set()
        students = [s for s in gradebook.students if s.id in ids or not (ids or s.id in dropped)]
        for assignment in (a for a in gradebook.assignments if not names or a.name in names):
            parts = standings(course, assignment.name) if course else []
            for remark in remarks_on(assignment.name, parts):
                self.log.warning("%s", remark)
            marked, handed = totals(parts), {s.student_id: s for s in assignment.submissions}
            weight = float(parts[0].weight) if parts else 1.0
            for student in students:
                work = handed.get(student.id)
                score, penalty = (work.score, work.late_submission_penalty) if work else (0, 0)
                if marks := marked.get(student.id):
                    score, penalty = sum(marks.scores.values()), marks.penalty
                numbers = (score, penalty, max(0, score - penalty))
                blank = any(
                    student.id in part.waiting or student.id in part.excused for part in parts
                )
                yield [
                    *(assignment.name, str(assignment.duedate or "")),
                    str(work.timestamp or "") if work else "",
                    *(student.id, student.last_name, student.first_name, student.email),
                    *("" if blank else str(round(weight * n, 2)) for n in numbers),
                    str(weight * assignment.max_score),
                ]
