"""The report as one HTML file with nothing to load."""

from datetime import datetime
from pathlib import Path

from readback.course import Course
from readback.errors import Problem
from readback.files import replace_file
from readback.grading.feedback import TEMPLATES, page_styles
from readback.grading.gradebook import Recorder
from readback.report.facts import gather
from readback.roster.enrolling import enrolled
from readback.term.standing import graded_assignments, standings


def write_report(
    course: Course, chapter: str | None = None, to: Path | None = None, *, names: bool = True
) -> Path:
    """Of one chapter, or of all that are graded. Without `names`, nobody can be told apart."""
    assignment = course.assignment(chapter) if chapter else ""
    parts = filter(None, ["report", assignment, "" if names else "no-names"])
    to = to or course.root / f"{'-'.join(parts)}.html"
    if to.suffix.lower() not in (".html", ".htm") or to.is_dir():
        raise Problem(f"{to} is not the name of a web page. End it with .html")
    with course.lock():
        graded = [name for name in graded_assignments(course) if assignment in ("", name)]
        if not graded:
            raise Problem(f"Nothing is graded yet. Run `readback grade {assignment or 'CHAPTER'}`.")
        with Recorder(course) as recorder:
            people = {each.id: each.name for each in recorder.patiently(enrolled)}
        chapters = [gather(each, [*people]) for name in graded for each in standings(course, name)]
    page = TEMPLATES.get_template("report.html").render(
        course=course.directory.course_id,
        today=datetime.now(),
        styles=page_styles("report.css"),
        chapters=chapters,
        people=people if names else {},
        names=names,
    )
    replace_file(to, page.encode("utf-8", "replace"))
    return to
