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

from readback.course.folder import Course
from readback.errors import Problem
from readback.gradebook.enrolling import enrolled
from readback.gradebook.recorder import Entry, Recorder
from readback.grading.feedback import feedback_page
from readback.grading.graded_notebook import graded_notebook
from readback.grading.grader import Grader
from readback.grading.outcome import read_outcome
from readback.masters.master import Master, version_warning
from readback.submissions.origin import ORIGIN
from readback.submissions.spelling import respell
from readback.submissions.submission import from_later_readback, read_submission, time_handed_in
from readback.term.pages import answers_alone
from readback.term.regrading import compare, set_aside, shelve
from readback.term.standing import flags_of, standings


class _ForCourse(Exporter):
    def __init__(self, *, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        self._course = Course(parent.coursedir)
        self._masters: dict[Path, Master] = {}
        self._converter = parent

    def _to_convert(self, step: str) -> list[tuple[str, str]]:
        """The assignments and students that nbgrader has chosen. The dropped are taken out."""
        course, chosen, dropped = self._course, self._converter.assignments, self._course.dropped
        folders, found = {Path(folder): folder for folder in chosen}, []
        for name in course.assignments():
            for student in course.students(step, name):
                if folder := folders.get(course.path(step, name, student)):
                    if student in dropped:
                        self.log.warning("Skipping %s, who has been dropped", student)
                        del chosen[folder]
                    else:
                        found.append((name, student))
        return found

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
                self._respell(names, [each.id for each in recorder.patiently(enrolled)])
            for name, student in self._to_convert("submitted"):
                self._set_aside(name, student)
        except Problem as problem:
            self.log.error("%s", problem)
            raise NbGraderException(str(problem)) from None
        for warning in filter(None, warnings):
            self.log.warning("%s", warning)

    def _respell(self, names: list[str], known: list[str]) -> None:
        if moved := {k: v for name in names for k, v in respell(self._course, name, known).items()}:
            directory = self._converter.coursedir
            directory.student_id = moved.get(directory.student_id, directory.student_id)
            self._converter.init_notebooks()

    def _set_aside(self, name: str, student: str) -> None:
        """nbgrader deletes the earlier result before it asks for the new one."""
        handed, graded = (self._course.path(s, name, student) for s in ("submitted", "autograded"))
        if self._converter.force or time_handed_in(handed) != time_handed_in(graded):
            for path in self._course.masters(name):
                set_aside(graded / path.name)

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
            changed = compare(graded_before, graded.outcome, master)
            imported = ORIGIN in submission.files
            entry = Entry(student, submission.timestamp, graded.outcome, changed, imported)
            (marks,) = recorder.record(master, [entry])
        shelve(graded_before, graded.outcome)
        for flag in flags_of(graded.outcome, marks, timed=bool(submission.timestamp or imported)):
            self.log.warning("%s: %s", student, flag)
        return graded_notebook(master, graded)


class Feedback(_ForCourse):
    @default("file_extension")
    def _file_extension_default(self) -> str:
        return ".html"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._converter.force = True  # A page that is there already may have an old total.
        only = self._course.directory.student_id
        try:
            self._standings = {
                each.master.path: each
                for name in {name for name, _ in self._to_convert("autograded")}
                for each in standings(self._course, name, store=True, only=only)
            }
        except Problem as problem:
            self.log.error("%s", problem)
            raise NbGraderException(str(problem)) from None
        self._masters = {path: each.master for path, each in self._standings.items()}

    def _export(self, file: Path, master: Master, student: str) -> str:
        outcome = read_outcome(file) or answers_alone(file, master)
        return feedback_page(
            master, student, outcome, self._standings[master.path].shown_to(student)
        )
