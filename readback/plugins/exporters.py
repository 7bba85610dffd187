"""Stand-ins for the nbconvert exporters behind `nbgrader autograde` and `generate_feedback`.

An exporter is handed the file's name before anything has parsed it, which is early enough to
cope with a damaged one.
"""

import fnmatch
from pathlib import Path
from typing import Any

from nbconvert.exporters.exporter import Exporter
from nbgrader.converters import NbGraderException
from traitlets import default

from readback.course import Course
from readback.errors import Problem
from readback.gradebook.recorder import Entry, Recorder
from readback.grading.feedback import feedback_page
from readback.grading.graded_notebook import graded_notebook
from readback.grading.grader import Grader
from readback.grading.outcome import Outcome, read_outcome
from readback.masters.master import Master, version_warning
from readback.reading.notebook import read_notebook
from readback.submissions.answers import answers_in
from readback.submissions.submission import from_later_readback, read_submission


class _ForCourse(Exporter):
    def __init__(self, *, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        self._course = Course(parent.coursedir)
        self._masters: dict[Path, Master] = {}

    def _master(self, path: Path) -> Master:
        if path not in self._masters:
            self._masters[path] = Master(self._course, path)
        return self._masters[path]

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        about = resources["nbgrader"]
        path = self._course.path("source", about["assignment"]) / f"{about['notebook']}.ipynb"
        text = self._export(Path(filename), self._master(path), about["student"])
        return text, {**resources, "output_extension": self.file_extension}

    def _export(self, file: Path, master: Master, student: str) -> str:
        raise NotImplementedError


class Autograder(_ForCourse):
    @default("file_extension")
    def _file_extension_default(self) -> str:
        return ".ipynb"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        course = self._course
        names = fnmatch.filter(course.assignments(), course.directory.assignment_id)
        try:
            with Grader(course) as grader, Recorder(course) as recorder:
                warnings = [grader.confinement_warning()]
                for master in (
                    self._master(path) for name in names for path in course.masters(name)
                ):
                    recorder.register(master)
                    warnings.append(version_warning(master))
        except Problem as problem:
            self.log.error("%s", problem)
            raise NbGraderException(str(problem)) from None
        for warning in filter(None, warnings):
            self.log.warning("%s", warning)

    def _export(self, file: Path, master: Master, student: str) -> str:
        graded_before = self._course.path("autograded", master.assignment, student) / file.name
        if file.resolve() == graded_before.resolve():  # nbgrader's second pass, over our first.
            return file.read_text(encoding="utf-8")
        if later := from_later_readback(file.parent):
            raise Problem(later)
        submission = read_submission(file.parent, student, self._course.settings.submission_mb)
        with Grader(self._course) as grader, Recorder(self._course) as recorder:
            graded = grader.grade(submission, master)
            if graded.outcome.trouble:  # nbgrader keeps no result, goes on, and exits with 1.
                raise Problem(f"{student}: {graded.outcome.trouble}")
            # nbgrader has deleted the earlier result, so any hand mark may be for other work.
            entry = Entry(student, submission.timestamp, graded.outcome, frozenset(master.points))
            recorder.record(master, [entry])
        for flag in graded.outcome.flags:
            self.log.warning("%s: %s", student, flag)
        return graded_notebook(master, graded)


class Feedback(_ForCourse):
    @default("file_extension")
    def _file_extension_default(self) -> str:
        return ".html"

    def _export(self, file: Path, master: Master, student: str) -> str:
        # Stock nbgrader's outputs may show hidden tests, so of its work only the answers are used.
        outcome = read_outcome(file) or Outcome(
            answers=answers_in(read_notebook(file.read_bytes()), master).given
        )
        with Recorder(self._course) as recorder:
            return feedback_page(master, student, outcome, recorder.marks(master, student))
