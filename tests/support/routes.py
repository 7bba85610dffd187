"""A course's totals as each route shows them, and what an instructor does between runs."""

import csv
import os
import re
from contextlib import contextmanager

from nbgrader.apps.api import NbGraderAPI
from nbgrader.apps.exportapp import ExportApp
from nbgrader.server_extensions.formgrader.formgrader import FormgradeExtension

from readback import api
from tests.support import notebooks
from tests.support.courses import feedback, open_gradebook
from tests.support.notebooks import ONE


@contextmanager
def inside(folder):
    before = os.getcwd()  # noqa: PTH109
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


class Formgrader:
    """The formgrader's own application. A button calls its API just as the web handler does."""

    def __init__(self, course):
        self._course, self._app = course, FormgradeExtension()
        with inside(course):
            self._app.initialize([])

    def press(self, button, *student, ok=True):
        with inside(self._course):
            self._app.load_config_file()
            done = getattr(NbGraderAPI(self._app.coursedir, parent=self._app), button)(
                ONE, *student
            )
        assert done["success"] == ok, done
        return done["log"]


def mark(course, student, points, comment=None, cell="explain"):
    """What the formgrader stores when a mark is typed."""
    with open_gradebook(course) as gradebook:
        grade = gradebook.find_grade(cell, ONE, ONE, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        if comment:
            gradebook.find_comment(cell, ONE, ONE, student).manual_comment = comment
        gradebook.db.commit()


def set_points(course, cell, points):
    master = notebooks.load(path := course / "source" / ONE / f"{ONE}.ipynb")
    notebooks.cell(master, cell).metadata.nbgrader.points = points
    notebooks.save(master, path)


def add_hidden_test(course):
    master = notebooks.load(path := course / "source" / ONE / f"{ONE}.ipynb")
    cell, end = notebooks.cell(master, "memory"), "### END HIDDEN"
    cell.source = cell.source.replace(end, f'lesson.check("memory", chat, name="Ann")\n{end}')
    notebooks.save(master, path)


def set_deadline(course, due):
    with open_gradebook(course) as opened:
        opened.update_or_create_assignment(ONE, duedate=due)


def files_in(course):
    return {p: p.is_file() and p.read_bytes() for p in course.rglob("*") if p.suffix != ".lock"}


def total_on(page):
    """None if the page says that the work is not graded yet."""
    said = re.search(r'<p class="total">(.*?)</p>', page)[1]
    return None if said == "Not graded yet" else float(said.partition(" of ")[0])


def on_page(course, student):
    return total_on(feedback(course, student))


def in_nbgraders_export(course):
    with inside(course):
        app = ExportApp()
        app.initialize(["--to", "long.csv"])
        app.start()
        app.deinit_logging()
    with (course / "long.csv").open(encoding="utf-8-sig") as file:
        rows = [each for each in csv.DictReader(file) if each["assignment"] == ONE]
    return {r["student_id"]: float(r["score"]) if r["score"] else None for r in rows}


def in_export(course, **options):
    scores = api.export(api.Course(course), 1, **options).scores
    return {student: row[ONE] and round(row[ONE], 2) for student, row in scores.items()}


def in_report(course):
    (facts,) = api.report(api.Course(course), 1).chapters
    return {s: round(m.total, 2) for s, m in facts.marks.items()} | dict.fromkeys(facts.ungraded)


def in_gradebook(course):
    with open_gradebook(course) as gradebook:
        return {
            each.student_id: round(each.score - each.late_submission_penalty, 2)
            for each in gradebook.assignment_submissions(ONE)
        }
