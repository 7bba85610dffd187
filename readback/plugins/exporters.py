"""Stand-ins for the nbconvert exporters behind `nbgrader autograde` and `generate_feedback`.

An exporter is handed the file's name before anything has parsed it, which is early enough to
cope with a damaged one.
"""

import fnmatch
import shutil
from pathlib import Path
from typing import Any

from nbconvert.exporters.exporter import Exporter, FilenameExtension

from readback.course.folder import HIDDEN, SOLUTION, TOOLS_FOLDERS, Course
from readback.errors import Problem
from readback.files import replace_file
from readback.gradebook.chapters import catch_up, caught_up, updating
from readback.gradebook.database import check
from readback.gradebook.enrolling import students
from readback.gradebook.registering import register
from readback.gradebook.results import add_result, flag_if_worse
from readback.grading.graded_notebook import graded_notebook
from readback.grading.grader import Grader
from readback.masters.master import Master, recent_masters, version_warning
from readback.plugins.refusing import refusing
from readback.submissions.arrival import arrival_of
from readback.submissions.intake import earlier_place
from readback.submissions.spelling import respell
from readback.submissions.submission import from_later_readback, read_submission, time_handed_in
from readback.term.pages import page_to_keep


class _ForCourse(Exporter):
    def __init__(self, *, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        self._course = Course(parent.coursedir)
        self._converter = parent
        with refusing(self):
            check(self._course)
            self._prepare()

    def _prepare(self) -> None:
        raise NotImplementedError

    def _to_convert(self, step: str) -> list[tuple[str, str]]:
        """The assignments and students that nbgrader has chosen. The dropped are taken out."""
        course, chosen = self._course, self._converter.assignments
        dropped = {each.id for each in students(course) if each.dropped}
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

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        about = resources["nbgrader"]
        masters = {each.name: each for each in recent_masters(self._course, about["assignment"])}
        text = self._export(Path(filename), masters[about["notebook"]], about["student"])
        return text, {**resources, "output_extension": self.file_extension}

    def _export(self, file: Path, master: Master, student: str) -> str:
        raise NotImplementedError


class Autograder(_ForCourse):
    file_extension = FilenameExtension(".ipynb")

    def _prepare(self) -> None:
        course = self._course
        names = fnmatch.filter(course.assignments(), course.directory.assignment_id)
        with Grader(course) as grader:
            warnings = [grader.confinement_warning()]
        for name in names:
            register(course, masters := recent_masters(course, name))
            warnings += map(version_warning, masters)
        self._respell(names, [each.id for each in students(course)])
        for name, student in self._to_convert("submitted"):
            self._keep_earlier(name, student)
        for warning in filter(None, warnings):
            self.log.warning("%s", warning)

    def _respell(self, names: list[str], known: list[str]) -> None:
        if moved := {k: v for name in names for k, v in respell(self._course, name, known).items()}:
            directory = self._converter.coursedir
            directory.student_id = moved.get(directory.student_id, directory.student_id)
            self._converter.init_notebooks()

    def _keep_earlier(self, name: str, student: str) -> None:
        """nbgrader deletes the earlier result before it asks for the new one."""
        handed, graded = (self._course.path(s, name, student) for s in ("submitted", "autograded"))
        if self._converter.force or time_handed_in(handed) != time_handed_in(graded):
            status = catch_up(self._course, name, [student])[student]
            for notebook, result in status.results.items():
                path = graded / f"{notebook}.ipynb"
                if status.attempt and result.work != status.attempt.digest and path.exists():
                    replace_file(earlier_place(graded) / path.name, path.read_bytes())

    def _export(self, file: Path, master: Master, student: str) -> str:
        graded_before = self._course.path("autograded", master.assignment, student) / file.name
        if file.resolve() == graded_before.resolve():  # nbgrader's second pass, over our first.
            return file.read_text(encoding="utf-8")
        for name in (SOLUTION, HIDDEN, *TOOLS_FOLDERS):  # Or nbgrader copies them into feedback/.
            shutil.rmtree(graded_before.parent / name, ignore_errors=True)
        if later := from_later_readback(file.parent):
            raise Problem(later)
        submission = read_submission(file.parent, student, master.room)
        with Grader(self._course) as grader:
            graded = grader.grade(submission, master)
        with updating(self._course, master.assignment, [student]) as update:
            history, outcome, notebook = update.record.histories[student], graded.outcome, ""
            if not outcome.trouble:
                flag_if_worse(outcome, next(reversed(history.sound_results(master.name)), None))
                notebook = graded_notebook(master, graded)
                replace_file(graded_before, notebook.encode())
            work = arrival_of(submission)
            add_result(update.record, history, master.name, work, outcome, notebook.encode())
        if outcome.trouble:  # nbgrader keeps no result, goes on, and exits with 1.
            raise Problem(f"{student}: {outcome.trouble}")
        for flag in update.statuses[student].flags:
            self.log.warning("%s: %s", student, flag)
        return notebook


class Feedback(_ForCourse):
    file_extension = FilenameExtension(".html")

    def _prepare(self) -> None:
        self._converter.force = True  # A page that is there already may have an old total.
        only = self._course.directory.student_id
        names = {name for name, _ in self._to_convert("autograded")}
        self._statuses = {name: caught_up(self._course, name, only).students for name in names}

    def _export(self, file: Path, master: Master, student: str) -> str:
        return page_to_keep(self._course, master, self._statuses[master.assignment][student])
