"""An instructor's program, written against the first release. `program.json` is what it gave.

Each act gets a fresh copy of the course, with `inputs` beside it. Do not bring it up to date.
"""

import re
import zipfile

from readback.grading.master import masters_of
from readback.grading.run import grade_class
from readback.grading.summary import Summary
from readback.roster.enrolling import enrol, import_roster
from readback.roster.people import Person
from readback.term.exporting import export, grade_sheet
from readback.term.importing import import_download
from readback.term.releasing import release
from readback.term.returning import return_feedback

from readback.course import Course
from readback.report.page import write_report

ONE = "01-no-memory"


def roster(course, inputs):
    return [
        *import_roster(course, inputs / "late-enrolments.csv"),
        *enrol(course, [Person("made-up-kit", "Kit", "Fir")]),
    ]


def releasing(course, inputs):
    return [
        *release(course, ONE),
        *release(course, ONE, "2099-03-01 23:59 Europe/Oslo"),
        *release(course, "02-roles", due="none"),
    ]


def importing(course, inputs):
    summary = Summary(ONE)
    import_download(course, masters_of(course, ONE), inputs / "canvas.zip", None, summary)
    return [summary.flags, summary.warnings, course.students("submitted", ONE)]


def grading(course, inputs):
    summary = grade_class(course, ONE, force=True, download=inputs / "canvas.zip")
    return {
        "lines": str(summary).splitlines(),
        "totals": {student: round(total, 6) for student, total in summary.totals.items()},
        "flags": summary.flags,
        "late": sorted(summary.late),
        "waiting": sorted(summary.waiting),
        "missing": summary.missing,
    }


def returning(course, inputs):
    lines = return_feedback(course, ONE)
    totals = {
        page.parts[-3]: re.search(r"[\d.]+ of [\d.]+ points", page.read_text("utf-8"))[0]
        for page in course.root.glob(f"feedback/*/{ONE}/{ONE}.html")
    }
    zipped = {}
    for path in course.returned.glob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            zipped[path.name] = archive.namelist()
    return [lines, totals, zipped]


def reporting(course, inputs):
    return [str(write_report(course)), str(write_report(course, "1", names=False))]


def exporting(course, inputs):
    said = []
    for form, chapters, zeros in (
        ("csv", (), False),
        ("canvas", ["1"], True),
        ("moodle", [ONE, "4"], True),
    ):
        to = course.root / f"{form}.csv"
        said += [export(course, form, to, chapters, zeros=zeros), to.read_text("utf-8-sig")]
    sheet = grade_sheet(course, [ONE], zeros=True)
    return [*said, sheet.points, sheet.remarks, [person.id for person in sheet.scores]]


ACTS = (roster, releasing, importing, grading, returning, reporting, exporting)


def run(act, folder):
    """What the act returns, with the folder's own place left out of every sentence."""

    def placeless(value):
        if isinstance(value, dict):
            return {key: placeless(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(placeless, value))
        return value.replace(str(folder), "…") if isinstance(value, str) else value

    return placeless(act(Course(folder / "course"), folder / "inputs"))
