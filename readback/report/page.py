"""`readback report`: what a class believes, got wrong and still needs, on one page."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from readback.course.folder import Course
from readback.errors import Problem
from readback.files import replace_file
from readback.gradebook.enrolling import enrolled
from readback.gradebook.recorder import Recorder
from readback.grading.feedback import TEMPLATES, page_styles
from readback.monitor import UNWATCHED, Monitor
from readback.report.data import Facts, gather
from readback.term.standing import graded_assignments, standings


@dataclass(frozen=True)
class Report:
    """`chapters` has one entry for each notebook, and `people` each student's name by id."""

    chapters: list[Facts]
    people: dict[str, str]
    path: Path | None = None


def report(
    course: Course,
    chapter: str | int | None = None,
    *,
    to: Path | str | None = None,
    names: bool = True,
    monitor: Monitor = UNWATCHED,
) -> Report:
    """Beliefs, mistakes and marks, for one chapter or for all that are graded. No mark is changed.

    With `to`, the page is also written there. Without `names`, it tells nobody apart.
    """
    assignment, path = (
        course.assignment(chapter) if chapter else "",
        Path(to).expanduser() if to else None,
    )
    if path and (path.suffix.lower() not in (".html", ".htm") or path.is_dir()):
        raise Problem(f"{path} is not the name of a web page. End it with .html")
    with course.lock("report", monitor):
        graded = [name for name in graded_assignments(course) if assignment in ("", name)]
        if not graded:
            raise Problem(f"Nothing is graded yet. Run `readback grade {assignment or 'CHAPTER'}`.")
        with Recorder(course) as recorder:
            listed, dropped = recorder.patiently(enrolled), course.dropped
        people = {each.id: each.name for each in listed if each.id not in dropped}
        chapters = [
            gather(each, [*people], monitor) for name in graded for each in standings(course, name)
        ]
    if path:
        page = TEMPLATES.get_template("report.html").render(
            course=course.directory.course_id,
            today=datetime.now(),
            styles=page_styles("report.css"),
            chapters=chapters,
            people=people if names else {},
            names=names,
        )
        replace_file(path, page.encode("utf-8", "replace"))
    return Report(chapters, people, path)


def usual_place(course: Course, chapter: str | None, *, names: bool) -> Path:
    parts = ["report", chapter and course.assignment(chapter), "" if names else "no-names"]
    return course.root / f"{'-'.join(filter(None, parts))}.html"
